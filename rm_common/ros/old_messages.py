"""The migration of release 0.1.0's bags, which hold our values in standard messages.

Small values were text in a DiagnosticArray, with dotted keys for inner fields and spaces between
the items of a list. Detections and plans were point clouds with named fields.
"""

import dataclasses
import types
import typing
from collections.abc import Callable
from enum import Enum
from typing import Any

import numpy as np

from rm_common.errors import InputError
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import Detection, FieldPlan, Kind, Observation
from rm_common.ros.convert import Message, read_stamp
from rm_common.topics import Topic

_RECORD, _CLOUD = "diagnostic_msgs/msg/DiagnosticArray", "sensor_msgs/msg/PointCloud2"
OLD_TYPES = {
    **dict.fromkeys(("detections", "plan", "console/plan"), _CLOUD),
    **dict.fromkeys(("chassis/mode", "chassis/energy", "chassis/state"), _RECORD),
    **dict.fromkeys(("arm/request", "arm/state", "align/request", "align/state"), _RECORD),
    **dict.fromkeys(("localiser/state", "mission/state", "alliance", "advice"), _RECORD),
    **dict.fromkeys(("copilot/field", "packing/offers", "packing/best"), _RECORD),
}
_FORMATS = {2: "u1", 4: "<u2", 6: "<u4", 7: "<f4", 8: "<f8"}  # by PointField's constants
_COLOURS, _KINDS = dict(enumerate(Colour)), dict(enumerate(Kind))
_LINE_POINT, _NO_ROAD = 2, 255


def old_name(name: str, type_name: str) -> str | None:
    """Which of our topics this is, in whichever namespace, if it has its old type."""
    ours = (own for own, old in OLD_TYPES.items() if old == type_name)
    return max((own for own in ours if f"/{name}".endswith(f"/{own}")), key=len, default=None)


def old_reader(topic: Topic[Any]) -> Callable[[Message], Any]:
    """Gives the value that `topic.read` gives for today's message."""

    def read(message: Message) -> Any:
        try:
            if topic.kind is None:
                return _observation(message) if topic.name == "detections" else _plan(message)
            pairs = {pair.key: pair.value for status in message.status for pair in status.values}
            return _restore(topic.kind, pairs, read_stamp(message), "")
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"a message is not as release 0.1.0 wrote it ({error})") from None

    return read


def _restore(kind: Any, pairs: dict[str, str], stamp: float, prefix: str) -> Any:
    """A field that is newer than the bag takes its default."""
    values: dict[str, Any] = {}
    for name, hint in typing.get_type_hints(kind).items():
        key = prefix + name
        if name == "stamp":
            values[name] = stamp
        elif dataclasses.is_dataclass(hint):
            values[name] = _restore(hint, pairs, stamp, f"{key}.")
        elif key in pairs:
            values[name] = _value(hint, pairs[key].strip())
    return kind(**values)


def _value(hint: Any, text: str) -> Any:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return None if text == "none" else _value(arguments[0], text)
    if origin is tuple:
        return tuple(_value(arguments[0], word) for word in text.split())
    if hint is bool:
        return {"true": True, "false": False}[text.lower()]
    return hint[text.upper()] if issubclass(hint, Enum) else hint(text)


def _observation(message: Message) -> Observation:
    table = _table(message)
    lines = table[table["kind"] == _LINE_POINT][["x", "y"]].tolist()
    detections = map(_detection, table[table["kind"] != _LINE_POINT])
    return Observation(read_stamp(message), tuple(detections), tuple(lines))


def _detection(row: np.void) -> Detection:
    colour, base_colour = _COLOURS[row["colour"]], _COLOURS[row["base_colour"]]
    x, y, width, height = (int(row[f"box_{side}"]) for side in ("x", "y", "width", "height"))
    return Detection(
        _KINDS[row["kind"]],
        colour,
        Pose(*row[["x", "y", "yaw"]].tolist()),
        (x, y, width, height),
        float(row["confidence"]),
        bool(row["partial"]),
        None if base_colour is colour else base_colour,
    )


def _plan(message: Message) -> FieldPlan:
    rows = _table(message)[["road", "step", "cell", "colour", "castle", "laid"]].tolist()
    castles: dict[int, Colour] = {}
    bricks: dict[int, Colour] = {}
    roads: dict[int, list[int]] = {}
    for road, _, cell, colour, castle, _ in sorted(rows):
        (castles if castle else bricks)[cell] = _COLOURS[colour]
        roads.setdefault(road, []).append(cell)
    roads.pop(_NO_ROAD, None)
    laid = frozenset(row[2] for row in rows if row[-1]).intersection(bricks)
    return FieldPlan(castles, bricks, tuple(map(tuple, roads.values())), laid)


def _table(message: Message) -> np.ndarray:
    layout = np.dtype(
        {
            "names": [field.name for field in message.fields],
            "formats": [_FORMATS[field.datatype] for field in message.fields],
            "offsets": [field.offset for field in message.fields],
            "itemsize": message.point_step,
        }
    )
    return np.frombuffer(bytes(message.data), layout)
