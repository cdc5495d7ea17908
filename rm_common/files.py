"""What kind of file an input is, and output that is there whole or not at all."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# By how their content begins.
_KINDS = {
    "HEIC photo": rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)",
    "AVIF picture": rb"....ftypavi[fs]",
    "camera's raw photo": rb"....ftypcrx |II\*\0....CR|FUJIFILM|IIRO|IIU\0",
    "JPEG XL picture": rb"\xff\x0a|....JXL ",
    "video": rb"....ftyp|\x1a\x45\xdf\xa3|RIFF....AVI ",
    "PDF document": rb"%PDF",
    "zip archive": rb"PK\x03\x04",
    "gzip archive": rb"\x1f\x8b",
    "web page or drawing in text": rb"(?i)\s*<(!doctype|html|svg|\?xml)",
    "Git LFS pointer": rb"version https://git-lfs",
    "ROS 1 bag": rb"#ROSBAG V",
    "ROS 2 bag": rb"\x89MCAP|SQLite format 3",
}
HEAD = 64  # bytes that tell


def kind_of(file: Path | bytes) -> str:
    """Empty for every other kind, the usual pictures among them."""
    if isinstance(file, Path):
        with file.open("rb") as stream:
            file = stream.read(HEAD)
    return next((kind for kind, start in _KINDS.items() if re.match(start, file[:HEAD], re.S)), "")


def check_writable(path: Path) -> None:
    """So that the OSError comes before the work whose result this is to hold."""
    with _draft_of(path):
        pass


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write to. That takes the place of `path` only if the block ends well."""
    with _draft_of(path) as draft:
        yield draft
        if draft != path:
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path.resolve())  # a link stays a link


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """An OSError in it names `path`, since the user knows of no draft."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        if path.is_file() or path.is_dir():
            path.open("ab").close()
        elif path.exists():  # a device or a pipe is written to, and never replaced
            yield path
            return
        with tempfile.TemporaryDirectory(dir=path.resolve().parent, prefix=".draft-") as folder:
            yield Path(folder) / path.name
    except OSError as error:
        if error.errno and (error.filename is None or ".draft-" in str(error.filename)):
            error.filename = str(path)
        raise
