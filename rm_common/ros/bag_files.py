"""Opens a bag's files, also when it was renamed or cut short, and says what is wrong with it."""

import struct
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from rosbags import rosbag1
from rosbags.rosbag2 import Reader

from rm_common.errors import InputError
from rm_common.files import kind_of

METADATA = "metadata.yaml"
_MCAP_MAGIC = b"\x89MCAP0\r\n"
_MCAP_RECORD = struct.Struct("<BQ")  # opcode and length
_MCAP_DATA_END = 0x0F
_MCAP_EMPTY_FOOTER = _MCAP_RECORD.pack(0x02, 20) + bytes(20) + _MCAP_MAGIC
_NOT_CLOSED = "it was not closed properly"


class Opened(NamedTuple):
    readers: list[Any]
    damage: str = ""  # why some of it may be lost
    oddity: str = ""  # what is amiss without any loss


def open_readers(path: Path, stack: ExitStack) -> Opened:
    path.stat()
    if path.is_file() and kind_of(path) == "ROS 1 bag":
        try:
            return Opened([stack.enter_context(rosbag1.Reader(path))])
        except Exception as error:  # rosbags lets its parsers' own errors through
            raise InputError(f"{path}: this ROS 1 bag cannot be read: {error}") from None
    # Only the metadata says how a file or its messages are compressed.
    about = _metadata(path.parent) if path.is_file() else {}
    is_compressed = about.get("compression_format") and path.name in _named_files(about)
    if path.name == METADATA or is_compressed:
        path = path.parent
    try:
        return Opened([stack.enter_context(Reader(path))])
    except Exception as error:
        return _salvage(path, stack, error)


def _salvage(path: Path, stack: ExitStack, error: Exception) -> Opened:
    """A recording cut short has no metadata.yaml, and its last MCAP file has no ending."""
    found = [*path.glob("*.mcap"), *path.glob("*.db3")] if path.is_dir() else [path]
    readers, cut = [], False
    for file in sorted(found, key=lambda file: (len(file.name), file.name)):
        try:
            if file.suffix == ".mcap" and not _has_ending(file):
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                file, cut = _ended_copy(file, folder), True
            readers.append(stack.enter_context(Reader(file)))
        except Exception:
            cut = True
            break
    named = _named_files(_metadata(path))
    missing = [name for name in named if not (path / name).exists()]
    absence = missing and f"{METADATA} names {missing[0]}, which is missing"
    if not (readers := [reader for reader in readers if reader.connections]):
        raise InputError(f"{path} is not a bag that can be read: {absence or _cause(path, error)}")
    if cut:
        return Opened(readers, _NOT_CLOSED)
    if absence and len(readers) < len(named):
        return Opened(readers, absence)
    if (path / METADATA).exists():
        fault = absence or f"{METADATA} cannot be read"
        return Opened(readers, oddity=f"{fault}, so the folder's own files were read")
    if any(file.suffix == ".db3" for file in found):  # SQLite's files do not show whether they end
        return Opened(readers, f"it has no {METADATA}, so perhaps {_NOT_CLOSED}")
    return Opened(readers, oddity=f"it has no {METADATA}, but its files are whole")


def _cause(path: Path, error: Exception) -> str:
    if path.suffix == ".zstd" or any(path.glob("*.zstd")):
        if (path / METADATA).exists():
            return f"its compressed file is damaged ({error})"
        return f"it is compressed, and no {METADATA} names it; unpack it with `zstd -d`"
    return (
        f"it is of this kind: {kind}"
        if path.is_file() and (kind := kind_of(path)) and "bag" not in kind
        else str(error)
    )


def _metadata(folder: Path) -> dict[str, Any]:
    with suppress(OSError, yaml.YAMLError, RecursionError, LookupError, TypeError, ValueError):
        text = (folder / METADATA).read_bytes()
        return dict(yaml.load(text, yaml.BaseLoader)["rosbag2_bagfile_information"])
    return {}


def _named_files(metadata: dict[str, Any]) -> list[str]:
    names = metadata.get("relative_file_paths", ())
    return [Path(name).name for name in names if isinstance(name, str)]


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
