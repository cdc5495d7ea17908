"""Reading and writing ROS 2 bags without ROS, through the `rosbags` library."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from rosbags import interfaces, rosbag1
from rosbags.rosbag2 import StoragePlugin, Writer

from rm_common.errors import InputError
from rm_common.ros.bag_files import open_readers
from rm_common.ros.old_messages import OLD_TYPES, old_reader
from rm_common.ros.typestore import TYPES, serialise
from rm_common.topics import Qos, Topic

_NO_HASH = "RIHS01_" + "0" * 64


class Bag:
    """An open bag. `damage` says why it is read only in part, and `oddity` what else is amiss."""

    def __init__(self, path: Path, readers: list[Any], damage: str, oddity: str) -> None:
        self.path, self.damage, self.oddity = path, damage, oddity
        links = [link for reader in readers for link in reader.connections]
        self.types = {link.topic: link.msgtype for link in links if link.msgcount}
        self.empty = sorted({link.topic for link in links} - self.types.keys())
        self.is_ros1 = any(isinstance(reader, rosbag1.Reader) for reader in readers)
        self._readers = readers

    def find(self, topic: Topic[Any], remap: Mapping[str, str]) -> str | None:
        """The bag's name for one of our topics, in whichever namespace it was recorded."""
        ours, kinds = topic.name.lstrip("/"), (topic.type, OLD_TYPES.get(topic.name, topic.type))
        if (name := remap.get(ours)) is not None:
            if name in self.empty:
                raise InputError(f"{self.path}: {name} holds no messages")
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

    def raw_messages(self, names: Iterable[str]) -> Iterator[tuple[Any, int, bytes | memoryview]]:
        """Each with its connection, and the nanosecond at which it was recorded."""
        for reader in self._readers:
            links = [link for link in reader.connections if link.topic in names]
            try:
                for link, time, raw in reader.messages(links) if links else ():
                    yield link, time, TYPES.ros1_to_cdr(raw, link.msgtype) if self.is_ros1 else raw
            except Exception as error:
                self.damage = f"reading stopped early ({error})"


def _within(name: str, others: list[str]) -> bool:
    """Whether it lies below the namespace of another."""
    spaces = (other.rpartition("/")[0] + "/" for other in others if len(other) < len(name))
    return name.startswith(tuple(spaces))


def decode(link: interfaces.Connection, raw: bytes | memoryview, topic: Topic[Any]) -> Any:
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
    """A bag's folder or one of its files, or a bag of ROS 1."""
    with ExitStack() as stack:
        yield Bag(path, *open_readers(path, stack))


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
