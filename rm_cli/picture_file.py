"""Reads and writes one picture. A refusal names what the file really is."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow

from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.files import kind_of, replacing
from rm_vision.images import check_size

MAX_BYTES = 200_000_000
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_CONVERT = "save it as JPEG or PNG"
_CURES = {
    "HEIC photo": "convert it with `heif-convert`, or set the phone's camera to JPEG",
    "Git LFS pointer": "fetch the picture with `git lfs pull`",
    "zip archive": "unpack it",
    "gzip archive": "unpack it",
}


def read_picture(source: str) -> Image:
    try:
        return _decoded(_content(source))
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def write_picture(path: Path, image: Image) -> None:
    with replacing(path) as draft:
        draft.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())


@contextmanager
def no_stderr() -> Iterator[None]:
    """libpng, libjpeg and FFmpeg write straight to the descriptor, past OpenCV's log."""
    kept = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def _content(source: str) -> bytes:
    too_large = InputError(f"a picture's file may hold at most {MAX_BYTES // 10**6} MB")
    if source == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    elif Path(source).stat().st_size > MAX_BYTES:
        raise too_large
    else:
        with Path(source).open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large
    return data


def _decoded(data: bytes) -> Image:
    if not data:
        raise InputError("the file is empty")
    _check_header(data)
    image = None
    with suppress(cv2.error), no_stderr():
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    if image is None and (kind := kind_of(data)):
        raise InputError(f"this {kind} cannot be read as a picture; {_CURES.get(kind, _CONVERT)}")
    # OpenCV 4 would fill in the rest of a JPEG that has no end.
    if image is None or (data.startswith(_JPEG_START) and _JPEG_END not in data):
        raise InputError("not a picture, or a damaged one")
    check_size(image.shape[1], image.shape[0])
    return np.asarray(image, np.uint8)


def _check_header(data: bytes) -> None:
    """Before it is unpacked, since a small file can hold a huge picture."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            size = Pillow.open(io.BytesIO(data)).size
    except Pillow.DecompressionBombError:
        raise InputError("the image has too many pixels; scale it down") from None
    except (OSError, ValueError, SyntaxError):
        return  # OpenCV may know the format
    check_size(*size)
