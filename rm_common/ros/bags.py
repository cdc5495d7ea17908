"""Reading and writing ROS 2 bags without ROS, through the `rosbags` library."""

import array
import struct
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from rosbags import interfaces
from rosbags.interfaces import Nodetype
from rosbags.rosbag2 import Reader, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from rm_common.errors import InputError
from rm_common.ros.convert import Context, Message
from rm_common.topics import Qos, Topic

_TYPES = get_typestore(Stores.ROS2_JAZZY)
_BLANKS: dict[str, Any] = {"bool": False, "string": "", "float32": 0.0, "float64": 0.0}
_MCAP_MAGIC = b"\x89MCAP0\r\n"
_MCAP_RECORD = struct.Struct("<BQ")  # opcode and length
_MCAP_DATA_END = 0x0F
_MCAP_EMPTY_FOOTER = _MCAP_RECORD.pack(0x02, 20) + bytes(20) + _MCAP_MAGIC


class Bag:
    """An open bag. `damage` says what was wrong with it, if it could only be read in part."""

    def __init__(self, path: Path, readers: list[Reader], damage: str) -> None:
        self.path, self.damage = path, damage
        self.types = {link.topic: link.msgtype for reader in readers for link in reader.connections}
        self._readers = readers

    def find(self, topic: Topic[Any], remap: Mapping[str, str]) -> str | None:
        """The bag's name for one of our topics, in whichever namespace it was recorded."""
        ours = topic.name.lstrip("/")
        if (name := remap.get(ours)) is not None:
            if self.types.get(name) != topic.type:
                raise InputError(f"{self.path} has no topic {name} of type {topic.type}")
            return name
        names = [
            name
            for name, kind in sorted(self.types.items())
            if kind == topic.type and f"/{name}".endswith(f"/{ours}")
        ]
        if len(names) > 1 and f"/{ours}" not in names:
            raise InputError(f"{self.path} has both {names[0]} and {names[1]}; remap one to {ours}")
        return min(names, key=len, default=None)

    def read(self, topics: Mapping[str, Topic[Any]]) -> Iterator[tuple[Topic[Any], Any]]:
        """The values on these topics, given by the bag's names, in the order of recording."""
        for link, raw in self._raw_messages(topics):
            try:
                message = _TYPES.deserialize_cdr(raw, link.msgtype)
            except Exception as error:  # whatever damaged bytes make the decoder run into
                self.damage = f"a message on {link.topic} cannot be decoded ({error})"
                continue
            topic = topics[link.topic]
            try:
                yield topic, topic.read(message)
            except InputError as error:
                self.damage = f"{link.topic}: {error}"

    def _raw_messages(self, names: Iterable[str]) -> Iterator[tuple[Any, bytes]]:
        for reader in self._readers:
            links = [link for link in reader.connections if link.topic in names]
            try:
                for link, _, raw in reader.messages(links) if links else ():
                    yield link, raw
            except Exception as error:
                self.damage = f"reading stopped early ({error})"


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    """A bag's folder, or one of its .mcap or .db3 files."""
    path.stat()
    if path.name == "metadata.yaml":
        path = path.parent
    with ExitStack() as stack:
        try:
            readers, damage = [stack.enter_context(Reader(path))], ""
        except Exception as error:  # rosbags lets its parsers' own errors through
            readers, damage = _salvage(path, stack), "it was not closed properly"
            if not readers:
                raise InputError(f"{path} is not a bag that can be read: {error}") from None
        yield Bag(path, readers, damage)


def _salvage(path: Path, stack: ExitStack) -> list[Reader]:
    """A recording cut short has no metadata.yaml, and its last MCAP file has no ending."""
    files = [*path.glob("*.mcap"), *path.glob("*.db3")] if path.is_dir() else [path]
    readers = []
    for file in sorted(files, key=lambda file: (len(file.name), file.name)):
        try:
            if file.suffix == ".mcap" and not _has_ending(file):
                file = _ended_copy(file, Path(stack.enter_context(tempfile.TemporaryDirectory())))
            readers.append(stack.enter_context(Reader(file)))
        except Exception:
            break
    return [reader for reader in readers if reader.connections]


def _has_ending(file: Path) -> bool:
    with file.open("rb") as stream:
        stream.seek(max(file.stat().st_size - len(_MCAP_MAGIC), 0))
        return stream.read() == _MCAP_MAGIC


def _ended_copy(file: Path, folder: Path) -> Path:
    """The file's whole records, with a footer after them."""
    size, copy = file.stat().st_size, folder / file.name
    with file.open("rb") as source, copy.open("wb") as target:
        target.write(source.read(len(_MCAP_MAGIC)))
        while len(head := source.read(_MCAP_RECORD.size)) == _MCAP_RECORD.size:
            opcode, length = _MCAP_RECORD.unpack(head)
            if opcode in (0, _MCAP_DATA_END) or source.tell() + length > size:
                break
            target.write(head + source.read(length))
        target.write(_MCAP_EMPTY_FOOTER)
    return copy


class BagWriter:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._links: dict[str, interfaces.Connection] = {}
        self._context = Context(_blank)

    def write(self, topic: Topic[Any], now: float, value: Any) -> None:
        if topic.name not in self._links:
            self._links[topic.name] = self._writer.add_connection(
                "/" + topic.name.lstrip("/"),
                topic.type,
                typestore=_TYPES,
                offered_qos_profiles=[_offered(topic)],
            )
        message = topic.encode(value, self._context)
        for name, field in vars(message).items():
            if isinstance(field, array.array):
                setattr(message, name, np.asarray(field))
        raw = _TYPES.serialize_cdr(message, topic.type)
        self._writer.write(self._links[topic.name], round(now * 1e9), raw)


@contextmanager
def new_bag(folder: Path) -> Iterator[BagWriter]:
    """An MCAP bag, in the metadata format that both Humble and Jazzy read."""
    if folder.exists():
        raise InputError(f"{folder} already exists; move it, or choose another --out")
    writer = Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP)
    writer.open()
    try:
        yield BagWriter(writer)
    finally:
        writer.close()  # after Ctrl-C too, so that what was recorded can be read


def _offered(topic: Topic[Any]) -> interfaces.Qos:
    latched, for_ever = topic.qos is Qos.LATCHED, interfaces.QosTime(0, 0)
    durability = interfaces.QosDurability
    return interfaces.Qos(
        history=interfaces.QosHistory.KEEP_LAST,
        depth=1 if latched else 20,
        reliability=interfaces.QosReliability.RELIABLE,
        durability=durability.TRANSIENT_LOCAL if latched else durability.VOLATILE,
        deadline=for_ever,
        lifespan=for_ever,
        liveliness=interfaces.QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=for_ever,
        avoid_ros_namespace_conventions=False,
    )


def _blank(type_name: str) -> Message:
    """The library's classes have no defaults, unlike rclpy's."""
    _, fields = _TYPES.fielddefs[type_name]
    message = _TYPES.types[type_name](*(_blank_field(*definition) for _, definition in fields))
    if type_name == "geometry_msgs/msg/Quaternion":
        message.w = 1.0  # type: ignore[attr-defined]
    return message


def _blank_field(kind: Nodetype, detail: Any) -> Any:
    if kind is Nodetype.BASE:
        return _BLANKS.get(detail[0], 0)
    if kind is Nodetype.NAME:
        return _blank(detail)
    (item_kind, item), length = detail
    length = length if kind is Nodetype.ARRAY else 0
    if item_kind is Nodetype.BASE and item[0] != "string":
        return np.zeros(length, item[0])
    return [_blank_field(item_kind, item) for _ in range(length)]
