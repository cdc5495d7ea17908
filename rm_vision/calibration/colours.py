"""Learns the hues and the saturation of a venue's bricks from a few pictures of them."""

import dataclasses
from collections.abc import Iterable

import numpy as np

from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.field import Colour
from rm_vision.detection.blobs import Blob, BlobFinder
from rm_vision.detection.colours import hue_difference, is_warm
from rm_vision.settings import ColourSettings

_SEARCH_TOLERANCE = 45.0  # degrees of hue
_SEARCH_SATURATION, _SEARCH_WARM_SATURATION = 0.15, 0.5
_SATURATION_MARGIN = 0.6  # glare and blur leave a pixel this share of its brick's saturation
_WARM_MARGIN = 0.8  # less room, as wood and skin lie just below


def sample_bricks(pictures: Iterable[Image], settings: ColourSettings) -> list[Blob]:
    """Every whole block whose hue is anywhere near a brick's."""
    lenient = dataclasses.replace(
        settings,
        hue_tolerance=_SEARCH_TOLERANCE,
        min_saturation=_SEARCH_SATURATION,
        warm_saturation=_SEARCH_WARM_SATURATION,
    )
    finder = BlobFinder(lenient)
    return [blob for picture in pictures for blob in finder.find(picture) if not blob.partial]


def learn_colours(samples: list[Blob], settings: ColourSettings) -> dict[str, float]:
    """New values of the colour settings. A colour that no sample shows is left as it is."""
    if not samples:
        raise InputError("the pictures show no brick that stands clear of others and of the frame")
    values = {}
    least, least_warm = ColourSettings().min_saturation, ColourSettings().warm_saturation
    for colour in Colour:
        if not (blobs := [blob for blob in samples if blob.colour is colour]):
            continue
        name = f"{colour.value}_hue"
        turns = hue_difference(np.array([blob.hue for blob in blobs]), getattr(settings, name))
        # Medians, so that one stray object among the samples does no harm.
        hue = (getattr(settings, name) + np.median(turns)) % 360
        saturation = float(np.median([blob.saturation for blob in blobs]))
        values[name] = round(float(hue), 1)
        least = min(least, _SATURATION_MARGIN * saturation)
        if colour is Colour.RED or is_warm(hue):
            least_warm = min(least_warm, _WARM_MARGIN * saturation)
    return values | {"min_saturation": round(least, 2), "warm_saturation": round(least_warm, 2)}
