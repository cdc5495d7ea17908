"""Messages without ROS, through the `rosbags` library. Ours come from the same `.msg` files."""

from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from rm_common.ros.convert import Context, Message
from rm_common.topics import Topic

INTERFACES = Path(__file__).parents[1] / "interfaces"
TYPES = get_typestore(Stores.ROS2_JAZZY)
TYPES.register(
    {
        name: definition
        for file in INTERFACES.glob("msg/*.msg")
        for name, definition in get_types_from_msg(
            file.read_text(encoding="utf-8"), f"rm_robot/msg/{file.stem}"
        ).items()
    }
)
_BLANKS: dict[str, Any] = {"bool": False, "string": "", "float32": 0.0, "float64": 0.0}


def serialise(topic: Topic[Any], value: Any) -> memoryview:
    message = topic.encode(value, Context(_blank))
    _make_arrays(message)
    return TYPES.serialize_cdr(message, topic.type)


def _make_arrays(message: Message) -> None:
    """The library takes numbers only in numpy's arrays."""
    for name, (kind, detail) in TYPES.fielddefs[message.__msgtype__][1]:
        value = getattr(message, name)
        if kind is Nodetype.NAME:
            _make_arrays(value)
        elif number := _number_type(kind, detail):
            setattr(message, name, np.asarray(value, number))
        elif kind is not Nodetype.BASE:
            for item in value:
                if not isinstance(item, str):
                    _make_arrays(item)


def _number_type(kind: Nodetype, detail: Any) -> str:
    """Of a list of numbers; otherwise ""."""
    if kind not in (Nodetype.ARRAY, Nodetype.SEQUENCE):
        return ""
    (item_kind, item), _ = detail
    return item[0] if item_kind is Nodetype.BASE and item[0] != "string" else ""


def _blank(type_name: str) -> Message:
    """The library's classes have no defaults, unlike rclpy's."""
    _, fields = TYPES.fielddefs[type_name]
    message = TYPES.types[type_name](*(_blank_field(*definition) for _, definition in fields))
    if type_name == "geometry_msgs/msg/Quaternion":
        message.w = 1.0  # type: ignore[attr-defined]
    return message


def _blank_field(kind: Nodetype, detail: Any) -> Any:
    if kind is Nodetype.BASE:
        return _BLANKS.get(detail[0], 0)
    if kind is Nodetype.NAME:
        return _blank(detail)
    item, length = detail
    return [_blank_field(*item) for _ in range(length if kind is Nodetype.ARRAY else 0)]
