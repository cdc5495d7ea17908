"""Learns the colours of a venue's bricks from a few pictures, and checks what it has learned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np

from rm_common.errors import InputError
from rm_common.field import Colour
from rm_vision.detection.blobs import Picture, Shade
from rm_vision.detection.colours import hue_difference, hue_of, least_saturation, warmth
from rm_vision.settings import ColourSettings

# From where, and over how many degrees, a colour's hue may lie in some light. They overlap.
_SPANS = {
    Colour.BLUE: (175, 80),
    Colour.GREEN: (78, 112),
    Colour.RED: (325, 63),
    Colour.YELLOW: (20, 65),
}
_GAP = 12.0  # degrees between two samples, from which they may be of two colours
_KIN = 20.0  # degrees from a colour, within which a group that is left over belongs to it
_LENIENT = ColourSettings(min_saturation=0.22, warm_saturation=0.5)  # for what is sampled unasked
_SATURATION_MARGIN = 0.6  # glare and blur leave a pixel this share of its brick's saturation
_WARM_MARGIN = 0.8  # less room, as wood and skin lie just below
_DARK_MARGIN, _MOST_DARKNESS = 1.3, 0.5


class Pointer(NamedTuple):
    """A user's word that this pixel is on a brick of this colour."""

    picture: str
    x: int
    y: int
    colour: Colour


@dataclass(frozen=True)
class Sample:
    picture: str
    x: int
    y: int
    shade: Shade
    colour: Colour | None = None
    pointed: bool = False

    def __str__(self) -> str:
        return f"{self.picture} {self.x} {self.y}"


def sample_bricks(
    pictures: Mapping[str, Picture], pointers: Sequence[Pointer], settings: ColourSettings
) -> list[Sample]:
    """Every whole block, and every pointer. One that fits no colour has none."""
    samples = [
        Sample(name, x, y, pictures[name].shade_at(x, y), colour, pointed=True)
        for name, x, y, colour in pointers
    ]
    for name, picture in pictures.items():
        for region in picture.blocks():
            shade, (x, y, width, height) = picture.shade_of(region), picture.box_of(region)
            least = least_saturation(shade.hue, _LENIENT)
            if not region.partial and (shade.is_black or shade.saturation >= least):
                samples.append(Sample(name, x + width // 2, y + height // 2, shade))
    black = [sample for sample in samples if sample.shade.is_black]
    dark = _pointed_colour(black, "look black")
    named = _named(_groups([s for s in samples if not s.shade.is_black]), settings)
    return [*named, *(replace(sample, colour=dark) for sample in black)]


def learn_colours(samples: Sequence[Sample], settings: ColourSettings) -> dict[str, Any]:
    """New values of the colour settings. A colour that no sample shows is left as it is."""
    values: dict[str, Any] = {}
    least, least_warm = ColourSettings().min_saturation, ColourSettings().warm_saturation
    for colour in Colour:
        shades = [sample.shade for sample in samples if sample.colour is colour]
        if black := [shade.brightness for shade in shades if shade.is_black]:
            darkness = min(_DARK_MARGIN * float(np.percentile(black, 75)), _MOST_DARKNESS)
            values |= {"dark_brick": colour.value, "darkness": max(round(darkness, 2), 0.1)}
        if shades := [shade for shade in shades if not shade.is_black]:
            # Medians, so that one stray object among the samples does no harm.
            hue, saturation = _median_hue(shades), np.median([shade.saturation for shade in shades])
            values[f"{colour.value}_hue"] = round(hue, 1)
            least = min(least, _SATURATION_MARGIN * saturation)
            if warmth(hue + np.array([-_GAP, _GAP]) / 2).any():
                least_warm = min(least_warm, _WARM_MARGIN * saturation)
    saturations = {"min_saturation": least, "warm_saturation": least_warm}
    values |= {name: round(float(value), 2) for name, value in saturations.items()}
    _check_apart(replace(settings, **values))
    return values


def check_colours(
    pictures: Mapping[str, Picture], samples: Sequence[Sample], settings: ColourSettings
) -> dict[Colour, int]:
    """How many samples of each colour read as it. Raises InputError if the settings are unfit."""
    right: dict[Colour, int] = {}
    for colour in Colour:
        if not (own := [sample for sample in samples if sample.colour is colour]):
            continue
        read = [pictures[s.picture].colour_at(s.x, s.y, settings) for s in own]
        for sample, seen in zip(own, read, strict=True):
            if seen is not colour and (seen or sample.pointed):
                name = seen.value if seen else "floor, or as grey"
                raise InputError(f"the {colour.value} brick at {sample} would read as {name}")
        right[colour] = read.count(colour)
        if 2 * right[colour] < len(own):
            raise InputError(
                f"only {right[colour]} of {len(own)} {colour.value} bricks would be seen"
            )
    return right


def _groups(samples: list[Sample]) -> list[list[Sample]]:
    """Of like hue. Two pointers of different colours are parted at the widest gap between them."""
    samples = sorted(
        samples, key=lambda sample: (sample.shade.hue - _SPANS[Colour.RED][0] + 30) % 360
    )
    if len(samples) < 2:
        return [samples] if samples else []
    gaps = np.diff([sample.shade.hue for sample in samples]) % 360
    pointed = [(index, s.colour) for index, s in enumerate(samples) if s.pointed]
    clashes = [(a, b) for (a, one), (b, other) in pairwise(pointed) if one is not other]
    cuts = {
        *np.flatnonzero(gaps > _GAP).tolist(),
        *(a + int(gaps[a:b].argmax()) for a, b in clashes),
    }
    starts = [0, *sorted(cut + 1 for cut in cuts)]
    return [samples[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True)]


def _named(groups: list[list[Sample]], settings: ColourSettings) -> list[Sample]:
    """Each colour takes one group, so that two colours near one default hue are not merged."""
    hues = [_median_hue([sample.shade for sample in group]) for group in groups]
    names = [_pointed_colour(group, "look alike") for group in groups]

    def choices(colour: Colour) -> list[int | None]:
        first, span = _SPANS[colour]
        fits = (n for n, hue in enumerate(hues) if not names[n] and (hue - first) % 360 <= span)
        return [None] if colour in names else [None, *fits]

    def merit(choice: tuple[int | None, ...]) -> tuple[int, int, float]:
        taken = {n: colour for n, colour in zip(choice, Colour, strict=True) if n is not None}
        off = sum(hue_difference(hues[n], hue_of(c, settings)) ** 2 for n, c in taken.items())
        return len(taken), sum(len(groups[n]) for n in taken), -float(off)

    for number, colour in zip(max(product(*map(choices, Colour)), key=merit), Colour, strict=True):
        if number is not None:
            names[number] = colour
    known = [(hue, name) for hue, name in zip(hues, names, strict=True) if name]
    for number, hue in enumerate(hues):
        kin = [(abs(float(hue_difference(hue, other))), name) for other, name in known]
        distance, name = min(kin, key=lambda pair: pair[0], default=(360.0, None))
        names[number] = names[number] or (name if distance <= _KIN else None)
    return [
        replace(s, colour=name) for group, name in zip(groups, names, strict=True) for s in group
    ]


def _pointed_colour(samples: Sequence[Sample], likeness: str) -> Colour | None:
    colours = list(dict.fromkeys(s.colour for s in samples if s.pointed and s.colour))
    if len(colours) > 1:
        raise InputError(f"the {colours[0].value} and {colours[1].value} bricks both {likeness}")
    return colours[0] if colours else None


def _check_apart(settings: ColourSettings) -> None:
    for one, other in product(Colour, repeat=2):
        apart = abs(float(hue_difference(hue_of(one, settings), hue_of(other, settings))))
        if one is not other and apart < _GAP:
            raise InputError(
                f"{one.value} and {other.value} are only {apart:.0f}° of hue apart; "
                "fix the camera's white balance, or lower its exposure"
            )


def _median_hue(shades: Sequence[Shade]) -> float:
    hues = np.array([shade.hue for shade in shades])
    return float((hues[0] + np.median(hue_difference(hues, hues[0]))) % 360)
