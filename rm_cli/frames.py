"""Images from files, folders, videos, bags and cameras, as one stream."""

import itertools
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.messages import Intrinsics

_PICTURE_ENDINGS = (".bmp", ".jpeg", ".jpg", ".png", ".pgm", ".ppm", ".tif", ".tiff", ".webp")
_VIDEO_ENDINGS = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".webm")
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_BAG_ENDINGS = (".mcap", ".db3")


@dataclass(frozen=True)
class Frame:
    source: str
    image: Image
    number: int | None = None  # within a video, a bag or a camera's stream
    stamp: float | None = None
    lens: Intrinsics | None = None  # if a bag has it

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
        if file.suffix.lower() in _PICTURE_ENDINGS + _VIDEO_ENDINGS and file.name[0] != "."
    ]
    if not files:
        raise InputError(f"{source}: the folder holds no picture or video")
    return files


def read_frames(source: str, topic: str | None) -> Iterator[Frame]:
    path = Path(source)
    if _is_bag(path):
        yield from _from_bag(source, topic)
    elif path.suffix.lower() in _VIDEO_ENDINGS:
        path.stat()
        yield from _captured(source, str(path.absolute()), "not a video that can be read")
    else:
        yield Frame(source, read_picture(source))


def read_picture(source: str) -> Image:
    data = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    if not data:
        raise InputError(f"{source}: the file is empty")
    try:
        with _no_stderr():
            image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:  # a header that claims too many pixels
        image = None
    # OpenCV 4 would fill in the rest of a JPEG that has no end.
    if image is None or (data.startswith(_JPEG_START) and _JPEG_END not in data):
        raise InputError(f"{source}: not a picture, or a damaged one")
    return np.asarray(image, np.uint8)


def write_picture(path: Path, image: Image) -> None:
    path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())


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


@contextmanager
def _no_stderr() -> Iterator[None]:
    """libpng, libjpeg and FFmpeg write straight to the descriptor, past OpenCV's log."""
    kept = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def _captured(
    source: str, device: str | int, failure: str, size: tuple[int, int] | None = None
) -> Iterator[Frame]:
    with _no_stderr():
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
        return any(file.suffix in _BAG_ENDINGS for file in path.iterdir())
    return path.suffix in _BAG_ENDINGS or path.name == "metadata.yaml"


def _from_bag(source: str, name: str | None) -> Iterator[Frame]:
    from rm_common import topics
    from rm_common.ros.bags import open_bag

    kinds = {topic.type: topic for topic in (topics.IMAGE, topics.COMPRESSED_IMAGE)}
    with open_bag(Path(source)) as bag:
        offered = sorted(topic for topic, kind in bag.types.items() if kind in kinds)
        if not offered:
            raise InputError(f"{source}: the bag holds no images")
        usual = bag.find(topics.IMAGE, {}) if name is None else None
        name = name or usual or (offered[0] if len(offered) == 1 else None)
        if name not in offered:
            raise InputError(f"{source}: choose a --topic among {', '.join(offered)}")
        # A camera's calibration is published beside its images.
        beside = name.removesuffix("/compressed").rpartition("/")[0] + "/camera_info"
        calibrated = bag.types.get(beside) == topics.CAMERA_INFO.type
        lenses = bag.read({beside: topics.CAMERA_INFO} if calibrated else {})
        lens = next((lens for _, (_, lens) in lenses), None)
        for number, (_, (stamp, image)) in enumerate(bag.read({name: kinds[bag.types[name]]})):
            yield Frame(source, image, number, stamp, lens)
        if bag.damage:
            raise InputError(f"{source}: {bag.damage}")
