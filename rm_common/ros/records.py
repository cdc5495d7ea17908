"""Small dataclasses as flat pairs of text, which `ros2 topic echo` shows and `pub` can type."""

import dataclasses
import types
import typing
from collections.abc import Mapping
from enum import Enum
from functools import cache
from typing import Any, TypeVar

from rm_common.errors import InputError

Record = TypeVar("Record")
_NONE = "none"


def flatten(record: Any, prefix: str = "") -> dict[str, str]:
    """Every field but the stamp, which travels in the header. Inner records get dotted keys."""
    pairs: dict[str, str] = {}
    for name in _fields(record.__class__):
        value = getattr(record, name)
        if dataclasses.is_dataclass(value):
            pairs |= flatten(value, f"{prefix}{name}.")
        elif isinstance(value, tuple) and value and dataclasses.is_dataclass(value[0]):
            for index, item in enumerate(value):
                pairs |= flatten(item, f"{prefix}{name}.{index}.")
        elif name != "stamp":
            pairs[prefix + name] = _text(value)
    return pairs


def restore(kind: type[Record], pairs: dict[str, str], stamp: float, prefix: str = "") -> Record:
    """A missing key takes the field's default, and an unknown key is passed over."""
    values: dict[str, Any] = {}
    for name, (field_type, required) in _fields(kind).items():  # type: ignore[arg-type]
        key = prefix + name
        if name == "stamp":
            values[name] = stamp
        elif dataclasses.is_dataclass(field_type):
            values[name] = restore(field_type, pairs, stamp, f"{key}.")  # type: ignore[arg-type]
        elif dataclasses.is_dataclass(item := next(iter(typing.get_args(field_type)), None)):
            indices = {k[len(key) :].split(".")[1] for k in pairs if k.startswith(f"{key}.")}
            prefixes = (f"{key}.{index}." for index in range(len(indices)))
            values[name] = tuple(restore(item, pairs, stamp, each) for each in prefixes)  # type: ignore[arg-type]
        elif key in pairs:
            try:
                values[name] = _value(field_type, pairs[key].strip())
            except (KeyError, ValueError):
                raise InputError(f"{key} cannot be {pairs[key]!r}") from None
        elif required:
            raise InputError(f"the key {key} is missing")
    return kind(**values)


@cache
def _fields(kind: type) -> dict[str, tuple[Any, bool]]:
    """Each field's type, and whether it lacks a default."""
    hints = typing.get_type_hints(kind)
    return {
        f.name: (hints[f.name], f.default is f.default_factory) for f in dataclasses.fields(kind)
    }


def _text(value: Any) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_text, value))
    if isinstance(value, Mapping):
        return " ".join(f"{key}:{_text(item)}" for key, item in value.items())
    if isinstance(value, Enum):
        return value.name.lower()
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)


def _value(kind: Any, text: str) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        return None if text == _NONE else _value(arguments[0], text)
    if origin is tuple:
        words = text.split()
        kinds = [arguments[0]] * len(words) if arguments[-1] is ... else arguments
        return tuple(_value(inner, word) for inner, word in zip(kinds, words, strict=True))
    if origin is Mapping:
        entries = (word.split(":") for word in text.split())
        return {int(key): _value(arguments[1], item) for key, item in entries}
    if kind is bool:
        return {"true": True, "false": False}[text.lower()]
    return kind[text.upper()] if issubclass(kind, Enum) else kind(text)
