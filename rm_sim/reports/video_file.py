"""A video that is written whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2

from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.files import replacing

FRAME_RATE = 20  # frames in a second of match time


@contextmanager
def video_file(path: Path, size: tuple[int, int]) -> Iterator[Callable[[Image], None]]:
    count = 0

    def write(frame: Image) -> None:
        nonlocal count
        writer.write(frame)
        count += 1

    with replacing(path) as draft:
        writer = cv2.VideoWriter(str(draft), cv2.VideoWriter.fourcc(*"mp4v"), FRAME_RATE, size)
        if not writer.isOpened():
            raise InputError(f"{path}: the disk is full, or this OpenCV cannot write MPEG-4 video")
        try:
            yield write
        finally:
            writer.release()
        # OpenCV does not tell of a write that fails.
        if (
            not draft.is_file()
            or cv2.VideoCapture(str(draft)).get(cv2.CAP_PROP_FRAME_COUNT) != count
        ):
            raise InputError(f"{path}: the video could not be written whole; is the disk full?")
