"""Reading and writing ROS 2 bags without ROS, through the `rosbags` library."""

import struct
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from rosbags import interfaces
from rosbags.rosbag2 import Reader, StoragePlugin, Writer

from rm_common.errors import InputError
from rm_common.ros.old_messages import OLD_TYPES, old_reader
from rm_common.ros.typestore import TYPES, serialise
from rm_common.topics import Qos, Topic

_NO_HASH = "RIHS01_" + "0" * 64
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
        ours, kinds = topic.name.lstrip("/"), (topic.type, OLD_TYPES.get(topic.name, topic.type))
        if (name := remap.get(ours)) is not None:
            if self.types.get(name) not in kinds:
                raise InputError(f"{self.path} has no topic {name} of type {topic.type}")
            return name
        names = [
            name
            for name, kind in sorted(self.types.items())
            if kind in kinds and f"/{name}".endswith(f"/{ours}")
        ]
        # `detector/detections` is no namespace's `detections`.
        names = [name for name in names if not _within(name, names)]
        if len(names) > 1 and f"/{ours}" not in names:
            raise InputError(f"{self.path} has both {names[0]} and {names[1]}; remap one to {ours}")
        return min(names, key=len, default=None)

    def read(self, topics: Mapping[str, Topic[Any]]) -> Iterator[tuple[Topic[Any], Any]]:
        """The values on these topics, given by the bag's names, in the order of recording."""
        for link, _, raw in self.raw_messages(topics):
            try:
                yield topics[link.topic], decode(link, raw, topics[link.topic])
            except InputError as error:
                self.damage = str(error)

    def raw_messages(self, names: Iterable[str]) -> Iterator[tuple[Any, int, bytes]]:
        """Each with its connection, and the nanosecond at which it was recorded."""
        for reader in self._readers:
            links = [link for link in reader.connections if link.topic in names]
            try:
                yield from reader.messages(links) if links else ()
            except Exception as error:
                self.damage = f"reading stopped early ({error})"


def _within(name: str, others: list[str]) -> bool:
    """Whether it lies below the namespace of another."""
    spaces = (other.rpartition("/")[0] + "/" for other in others if len(other) < len(name))
    return name.startswith(tuple(spaces))


def decode(link: interfaces.Connection, raw: bytes, topic: Topic[Any]) -> Any:
    """A message's value, also if it has the type that release 0.1.0 gave that topic."""
    try:
        message = TYPES.deserialize_cdr(raw, link.msgtype)
    except Exception as error:  # whatever damaged bytes make the decoder run into
        raise InputError(f"a message on {link.topic} cannot be decoded ({error})") from None
    read: Callable[[Any], Any] = topic.read if link.msgtype == topic.type else old_reader(topic)
    try:
        return read(message)
    except InputError as error:
        raise InputError(f"{link.topic}: {error}") from None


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

    def write(self, topic: Topic[Any], now: float, value: Any) -> None:
        name = "/" + topic.name.lstrip("/")
        if name not in self._links:
            self._links[name] = self._writer.add_connection(
                name, topic.type, typestore=TYPES, offered_qos_profiles=[_offered(topic)]
            )
        self._writer.write(self._links[name], round(now * 1e9), serialise(topic, value))

    def copy(self, link: Any, nanosecond: int, raw: bytes | memoryview, type_name: str) -> None:
        """A message from a connection of another bag, which keeps its name and its QoS."""
        if link.topic not in self._links:
            # A type that we do not know keeps whatever definition the other bag had.
            own = {"msgdef": link.msgdef.data, "rihs01": link.digest or _NO_HASH}
            self._links[link.topic] = self._writer.add_connection(
                link.topic,
                type_name,
                offered_qos_profiles=link.ext.offered_qos_profiles,
                **({"typestore": TYPES} if type_name in TYPES.types else own),
            )
        self._writer.write(self._links[link.topic], nanosecond, raw)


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
