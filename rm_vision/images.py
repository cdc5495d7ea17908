"""Refuses images that no colour can be read from, saying why."""

import numpy as np

from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.lenses import SIDES
from rm_common.messages import Intrinsics

_MOST_PIXELS = 120_000_000


def check_size(width: int, height: int) -> None:
    if min(width, height) < SIDES[0]:
        raise InputError(f"the image is only {width} x {height} pixels")
    if max(width, height) > SIDES[1] or width * height > _MOST_PIXELS:
        limit = f"{SIDES[1]} pixels a side and {_MOST_PIXELS // 10**6} million in all"
        raise InputError(f"the image is {width} x {height}, but the limit is {limit}")


def check_image(image: Image, intrinsics: Intrinsics | None = None) -> None:
    if image.size == 0:
        raise InputError("the image is empty")
    if image.ndim == 2 or image.shape[2:] == (1,):
        raise InputError("the image is grey, but bricks and plates are told by colour")
    if image.shape[2:] != (3,) or image.dtype != np.uint8:
        raise InputError(f"expected 3 channels of 8 bits, not {image.shape} of {image.dtype}")
    height, width = image.shape[:2]
    check_size(width, height)
    if intrinsics and (width, height) != (intrinsics.width, intrinsics.height):
        raise InputError(
            f"the image is {width} x {height}, "
            f"but camera_info says {intrinsics.width} x {intrinsics.height}"
        )


def check_has_colour(image: Image) -> None:
    """A grey picture may come in three equal channels. All black is only a dark one."""
    sample = image[::8, ::8]
    if sample.any() and (sample == sample[:, :, :1]).all():
        raise InputError("the image is grey, but bricks and plates are told by colour")
