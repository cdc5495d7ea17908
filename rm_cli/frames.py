"""Images from files, folders, videos, bags and cameras, as one stream."""

import itertools
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from rm_cli.picture_file import no_stderr, read_picture
from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.files import kind_of
from rm_common.messages import Intrinsics

_PICTURE_ENDINGS = (".bmp", ".jpeg", ".jpg", ".png", ".pgm", ".ppm", ".tif", ".tiff", ".webp")
_VIDEO_ENDINGS = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".webm")
_OTHER_ENDINGS = (
    ".avif",
    ".bag",
    ".dng",
    ".gif",
    ".heic",
    ".heif",
    ".jxl",
)  # not to be passed over
_BAG_FILES = (".mcap", ".db3", ".mcap.zstd", ".db3.zstd", "metadata.yaml")


@dataclass(frozen=True)
class Frame:
    source: str
    image: Image
    number: int | None = None  # within a video, a bag or a camera's stream
    stamp: float | None = None
    lens: Intrinsics | None = None  # if a bag has it
    rectified: bool = False

    @property
    def name(self) -> str:
        return self.source if self.number is None else f"{self.source}, frame {self.number}"


def expand(source: str) -> list[str]:
    """A folder stands for the pictures and videos in it, unless it is a bag."""
    path = Path(source)
    if not path.is_dir() or _is_bag(path):
        return [source]
    files = [
        str(file)
        for file in sorted(path.iterdir())
        if file.suffix.lower() in _PICTURE_ENDINGS + _VIDEO_ENDINGS + _OTHER_ENDINGS
        and file.name[0] != "."
    ]
    if not files:
        raise InputError(f"{source}: the folder holds no picture or video")
    return files


def read_frames(
    source: str, topic: str | None, note: Callable[[str], None], has_lens: bool
) -> Iterator[Frame]:
    """`note` is told what is left out, or is odd."""
    path = Path(source)
    if _is_bag(path):
        yield from _from_bag(source, topic, note, has_lens)
    elif path.suffix.lower() in _VIDEO_ENDINGS or (path.is_file() and kind_of(path) == "video"):
        path.stat()
        yield from _captured(source, str(path.absolute()), "not a video that can be read")
    else:
        yield Frame(source, read_picture(source))


def camera_frames(number: int, lens: Intrinsics | None) -> Iterator[Frame]:
    """Until the camera fails, at the size that it was calibrated for."""
    size = (lens.width, lens.height) if lens else None
    yield from _captured(f"camera {number}", number, "it cannot be opened, or is in use", size)
    raise InputError(f"camera {number}: no more images arrive")


def silence_decoders() -> None:
    """We say in one line what is wrong with an input, where they would print several."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    # OpenCV 5 has moved the function.
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)


def _captured(
    source: str, device: str | int, failure: str, size: tuple[int, int] | None = None
) -> Iterator[Frame]:
    with no_stderr():
        capture = cv2.VideoCapture(device)
    try:
        if size:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        for number in itertools.count():
            arrived, image = capture.read()
            if not arrived:
                if number == 0:
                    raise InputError(f"{source}: {failure}")
                return
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield Frame(source, np.asarray(image, np.uint8), number, stamp)
    finally:
        capture.release()


def _is_bag(path: Path) -> bool:
    if path.is_dir():
        return any(file.name.endswith(_BAG_FILES) for file in path.iterdir())
    return path.name.endswith((*_BAG_FILES, ".bag")) or (path.is_file() and "bag" in kind_of(path))


def _from_bag(
    source: str, name: str | None, note: Callable[[str], None], has_lens: bool
) -> Iterator[Frame]:
    from rm_common import topics
    from rm_common.ros.bags import open_bag
    from rm_common.ros.cameras import find_camera

    with open_bag(Path(source)) as bag:
        try:
            camera = find_camera(bag.types, name, "choose a --topic")
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        if camera is None:
            raise InputError(f"{source}: the bag holds no images")
        damage, lenses = (
            bag.damage,
            bag.read({camera.info: topics.CAMERA_INFO} if camera.info else {}),
        )
        lens = next((lens for _, (_, lens) in lenses), None)
        if lens is None and not has_lens:
            cause = bag.damage if bag.damage != damage else f"{camera.images} has no camera_info"
            note(f"{source}: {cause}, so poses need --camera-info")
        bag.damage = damage
        if bag.oddity:
            note(f"{source}: {bag.oddity}")
        if camera.others and name is None:
            note(f"{source}: reading {camera.images}, and not {', '.join(camera.others)}")
        for number, (_, (stamp, image)) in enumerate(bag.read({camera.images: camera.kind})):
            yield Frame(source, image, number, stamp, lens, camera.rectified)
        if bag.damage:
            raise InputError(f"{source}: {bag.damage}")
