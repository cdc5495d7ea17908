"""Declaring settings: each one once, with its default, unit, range and description.

A group of settings is a frozen dataclass whose fields are `setting(...)` or further groups. File
checks, ROS parameters and the reference page are all derived from these declarations.
"""

import dataclasses
import difflib
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, TypeVar

from rm_common.errors import InputError

Value = TypeVar("Value", bool, int, float, str)
Group = TypeVar("Group")
Values = Mapping[str, Any]  # the settings that someone has given, by dotted name
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


@dataclasses.dataclass(frozen=True)
class Declaration:
    default: bool | int | float | str
    unit: str
    description: str
    limits: tuple[float, float] | None
    choices: tuple[str, ...] | None
    live: bool  # whether a running node takes a new value

    def parse(self, name: str, text: str) -> Any:
        """The checked value of a setting as a user typed it."""
        kind = type(self.default)
        try:
            value = {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
        except (KeyError, ValueError):
            raise InputError(f"{name} must be {_KINDS[kind]}, not {text!r}") from None
        self.check(name, value)
        return value

    def check(self, name: str, value: Any) -> None:
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            span = f"{self.limits[0]:g} to {self.limits[1]:g} {self.unit}".rstrip()
            raise InputError(f"{name} is {value}, outside its range of {span}")
        if self.choices and value not in self.choices:
            raise InputError(f"{name} is {value!r}, not one of {', '.join(self.choices)}")


def setting(
    default: Value,
    unit: str,
    description: str,
    limits: tuple[float, float] | None = None,
    choices: Sequence[str] = (),
    live: bool = True,
) -> Value:
    """A dataclass field. Numbers take inclusive `limits`, and text may take `choices`."""
    declaration = Declaration(default, unit, description, limits, tuple(choices) or None, live)
    return dataclasses.field(default=default, metadata={"declaration": declaration})


def declarations(group: Any) -> dict[str, Declaration]:
    """Every setting of a group, by dotted name."""
    return dict(_walk(group, ""))


def value_of(group: Any, name: str) -> Any:
    """A setting or an inner group, by dotted name."""
    return reduce(getattr, name.split("."), group)


def with_values(group: Group, values: Mapping[str, Any]) -> Group:
    """A copy of the group with checked values, by dotted name, in place of its own."""
    changes = {name: value for name, value in values.items() if "." not in name}
    for head in {name.partition(".")[0] for name in values if "." in name}:
        inner = {
            name.removeprefix(f"{head}."): value
            for name, value in values.items()
            if name.startswith(f"{head}.")
        }
        changes[head] = with_values(getattr(group, head), inner)
    return dataclasses.replace(group, **changes)  # type: ignore[type-var]


def follow(values: Mapping[str, Any], leader: str, follower: str, *names: str) -> dict[str, Any]:
    """Two groups have these settings. Unless the follower was given one, it takes the leader's."""
    if any(values.get(f"{follower}.{name}") for name in names):
        return dict(values)
    given = (name for name in names if f"{leader}.{name}" in values)
    return {**values, **{f"{follower}.{name}": values[f"{leader}.{name}"] for name in given}}


def parse_setting(name: str, text: str, declared: Mapping[str, Declaration]) -> Any:
    if name not in declared:
        raise unknown("setting", name, declared)
    return declared[name].parse(name, text)


def parse_number(name: str, text: str, low: float, high: float) -> float:
    """For a number that a user has typed, and that is no setting."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {text!r}")
    return value


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    guesses = difflib.get_close_matches(name.lower(), list(known), n=1)
    hint = f"; did you mean {guesses[0]}?" if guesses else ""
    return InputError(f"unknown {what} {name!r}{hint}")


def _walk(group: Any, prefix: str) -> Iterator[tuple[str, Declaration]]:
    for field in dataclasses.fields(group):
        if "declaration" in field.metadata:
            yield prefix + field.name, field.metadata["declaration"]
        elif dataclasses.is_dataclass(inner := getattr(group, field.name)):
            yield from _walk(inner, f"{prefix}{field.name}.")
