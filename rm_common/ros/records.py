"""Our dataclasses to and from the messages of `rm_common/interfaces`, field by field.

| In Python              | In the message                                 |
|------------------------|------------------------------------------------|
| `stamp`                | `header.stamp`                                 |
| an enum                | its name in lower case, and "" for None        |
| any other `X or None`  | `X[<=1]`                                       |
| `Mapping[int, Colour]` | `Cell[]`                                       |
| a dataclass            | the message of the same name, but for `_NAMES` |
"""

import dataclasses
import math
import reprlib
import types
import typing
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from typing import Any, NamedTuple, TypeVar

from rm_common.errors import InputError
from rm_common.field import Colour
from rm_common.geometry import Point, Pose, Twist
from rm_common.ros.convert import Context, Message, read_stamp, read_twist, write_twist

Record = TypeVar("Record")
_NAMES = {"Pose": "PlanarPose", "Laid": "Brick", "AdviceRecord": "Advice", "StepRecord": "Move"}


class Codec(NamedTuple):
    """Between the value of one field and what a message holds for it."""

    write: Callable[[Any, Context], Any]
    read: Callable[[Any], Any]


@dataclasses.dataclass(frozen=True)
class Cell:
    cell: int
    colour: Colour


def type_name(kind: type) -> str:
    return f"rm_robot/msg/{_NAMES.get(kind.__name__, kind.__name__)}"


def write(message: Message, record: Any, context: Context, frame: str = "") -> None:
    for name, field in _fields(record.__class__).items():
        if field is None:
            context.stamp(message, record.stamp, frame)
        else:
            setattr(message, name, field.write(getattr(record, name), context))


def read(kind: type[Record], message: Message) -> Record:
    values = []
    for name, field in _fields(kind).items():  # type: ignore[arg-type]
        try:
            values.append(field.read(getattr(message, name)) if field else read_stamp(message))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    if kind is Pose and not math.isfinite(sum(values)):
        raise InputError("x, y and yaw must be finite")
    return kind(*values)


@cache
def codec(hint: Any) -> Codec:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint in _STANDARD:
        return _STANDARD[hint]
    if origin in (types.UnionType, typing.Union):
        return _optional(arguments[0])
    if origin in (tuple, frozenset):
        item, order = codec(arguments[0]), sorted if origin is frozenset else iter
        return Codec(
            lambda values, context: [item.write(value, context) for value in order(values)],
            lambda held: origin(map(item.read, held)),
        )
    if origin is Mapping:
        return Codec(_write_cells, _read_cells)
    if dataclasses.is_dataclass(hint):
        kind = typing.cast(type, hint)
        return _nested(type_name(kind), write, lambda message: read(kind, message))
    if issubclass(hint, Enum):
        return _enum(hint)
    return Codec(lambda value, _: hint(value), hint)  # rclpy aborts on an int for a float


@cache
def _fields(kind: type) -> dict[str, Codec | None]:
    """The stamp has no codec."""
    hints = typing.get_type_hints(kind)
    names = (field.name for field in dataclasses.fields(kind))
    return {name: None if name == "stamp" else codec(hints[name]) for name in names}


def _nested(
    name: str, fill: Callable[[Message, Any, Context], None], take: Callable[[Message], Any]
) -> Codec:
    def make(value: Any, context: Context) -> Message:
        fill(message := context.new(name), value, context)
        return message

    return Codec(make, take)


def _enum(kind: type[Enum]) -> Codec:
    members = {member.name.lower(): member for member in kind}
    words = {member: word for word, member in members.items()}

    def member(word: str) -> Enum:
        if (found := members.get(word, members.get(word.strip().lower()))) is None:
            raise InputError(f"{reprlib.repr(word)} is not one of {', '.join(members)}")
        return found

    return Codec(lambda value, _: words[value], member)


def _optional(hint: Any) -> Codec:
    inner = codec(hint)
    if hint is str or isinstance(hint, type(Enum)):
        return Codec(
            lambda value, context: "" if value is None else inner.write(value, context),
            lambda text: inner.read(text) if text else None,
        )
    return Codec(
        lambda value, context: [] if value is None else [inner.write(value, context)],
        lambda held: inner.read(held[0]) if len(held) else None,
    )


def _write_cells(cells: Mapping[int, Colour], context: Context) -> list[Message]:
    return [codec(Cell).write(Cell(*entry), context) for entry in cells.items()]


def _read_cells(held: list[Message]) -> dict[int, Colour]:
    cells: dict[int, Colour] = {}
    for entry in map(codec(Cell).read, held):
        if entry.cell in cells:
            raise InputError(f"cell {entry.cell} is given twice")
        cells[entry.cell] = entry.colour
    return cells


def _write_point(message: Message, point: Point, _: Context) -> None:
    message.x, message.y = map(float, point)


def _write_box(message: Message, box: tuple[int, ...], _: Context) -> None:
    message.x_offset, message.y_offset, message.width, message.height = (
        max(int(pixels), 0) for pixels in box
    )


_STANDARD: dict[Any, Codec] = {
    Twist: _nested(
        "geometry_msgs/msg/Twist", lambda m, twist, _: write_twist(m, twist), read_twist
    ),
    Point: _nested("geometry_msgs/msg/Point", _write_point, lambda m: (m.x, m.y)),
    tuple[int, int, int, int]: _nested(
        "sensor_msgs/msg/RegionOfInterest",
        _write_box,
        lambda m: (m.x_offset, m.y_offset, m.width, m.height),
    ),
}
