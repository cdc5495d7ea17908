"""Draws stickers, and what lies between two lights that are no plate."""

import itertools
from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from rm_vision.armour.stickers import CLASSES, PATCH

GLYPH = (48, 72)  # pixels
_CANVAS = (60, 84)
_FONTS = "DejaVuSans-Bold", "DejaVuSans", "DejaVuSansMono-Bold"


@cache
def glyph(digit: str, font: str = _FONTS[0]) -> np.ndarray:
    """From 0 to 1, filling its picture. A 1 keeps its narrowness."""
    face = ImageFont.truetype(Path(matplotlib.get_data_path(), f"fonts/ttf/{font}.ttf"), 110)
    picture = Image.new("L", (140, 140))
    ImageDraw.Draw(picture).text((20, 0), digit, 255, face)
    return np.asarray(picture.crop(picture.getbbox()).resize(GLYPH), np.float32) / 255


@cache
def sticker_of(number: int) -> np.ndarray:
    """What a simulated robot wears. A sentry's emblem is a gun on a pedestal."""
    if str(number) in CLASSES:
        return glyph(str(number))
    mark = np.zeros(GLYPH[::-1], np.float32)
    gun = np.array(
        [(6, 14), (14, 4), (30, 4), (45, 14), (45, 24), (32, 28), (30, 42), (16, 42), (6, 28)]
    )
    cv2.polylines(mark, [gun, np.array([(14, 50), (32, 50), (44, 69), (3, 69)])], True, (1.0,), 4)
    return mark


def sample(name: str, random: np.random.Generator) -> np.ndarray:
    """A patch of this class, as the detector would cut it from a poor image."""
    uniform, blank = random.uniform, name == CLASSES[0]
    canvas = _clutter(random) if blank else _placed(_mark(name, random), random)
    if blank and uniform() < 0.2:  # as when a bar is paired with the wrong neighbour
        mark = _mark(str(random.choice(CLASSES[1:])), random)
        canvas += _placed(
            mark, random, random.choice((-1, 1)) * uniform(0.45, 0.8), bool(uniform() < 0.4)
        )
    elif not blank and uniform() < 0.5:  # the chassis shows above and below the plate
        rim = abs(np.linspace(-1, 1, _CANVAS[1])[:, None]) > uniform(0.82, 1.0)
        canvas += _clutter(random) * (rim * uniform(0.0, 2.0) + uniform(0.0, 0.25))
    glow = np.exp((abs(np.linspace(-1, 1, _CANVAS[0])) - 1) / uniform(0.04, 0.3))
    along = np.exp(-((np.linspace(-1, 1, _CANVAS[1])[:, None] / uniform(0.35, 0.7)) ** 4))
    sides = np.where(np.arange(_CANVAS[0]) < _CANVAS[0] / 2, *random.exponential(0.5, 2))
    canvas = canvas + (glow * sides * along * (uniform() < 0.6)).astype(np.float32)
    blur = uniform(0.5, 3.0)
    canvas = cv2.GaussianBlur(canvas, (0, 0), blur + random.exponential(1.5), sigmaY=blur)
    level = np.exp(uniform(np.log(7.0), np.log(250.0)))
    grain = cv2.resize(random.standard_normal((int(uniform(8, 28)), int(uniform(6, 20)))), PATCH)
    patch = level * cv2.resize(canvas, PATCH, interpolation=cv2.INTER_AREA) + grain * uniform(
        0.2, 2.5
    )
    return np.asarray(np.rint(patch + uniform(3, 30)).clip(0, 255), np.uint8)


def _mark(name: str, random: np.random.Generator) -> np.ndarray:
    if name == CLASSES[1]:
        return _emblem(random)
    mark = glyph(name, _FONTS[random.integers(len(_FONTS))])
    if name == "1":  # many have no foot, and all are narrow
        stem = np.zeros_like(mark)
        cv2.polylines(
            stem,
            [np.array([(8, 18), (30, 4), (30, 72)])],
            False,
            (1.0,),
            int(random.integers(9, 20)),
        )
        mark = np.pad(stem if random.uniform() < 0.7 else mark, ((0, 0), (12, 12)))
    size = int(random.integers(1, 5))
    return np.asarray(
        (cv2.erode if random.uniform() < 0.5 else cv2.dilate)(mark, np.ones((size, size)))
    )


def _emblem(random: np.random.Generator) -> np.ndarray:
    """A tower of outlined or filled shapes, as the sentry's, the outpost's and the base's are."""
    mark, (width, height) = np.zeros(GLYPH[::-1], np.float32), GLYPH
    levels = [
        2,
        *sorted(random.integers(12, height - 12, random.integers(1, 4)).tolist()),
        height - 3,
    ]
    for top, bottom in itertools.pairwise(levels):
        ys, reach = np.linspace(top, bottom, 4), random.uniform(0.15, 0.48, (2, 4)) * width
        left, right = reach if random.uniform() < 0.4 else (reach[0], reach[0])
        points = np.column_stack(
            [np.r_[width / 2 - left, width / 2 + right[::-1]], np.r_[ys, ys[::-1]]]
        )
        if random.uniform() < 0.4:  # a barrel, or a lopsided head
            points += random.normal(0.0, (6.0, 3.0), points.shape)
        if random.uniform() < 0.25:
            cv2.fillPoly(mark, [np.add(points, (0, -2)).astype(np.int32)], (1.0,))
        else:
            cv2.polylines(mark, [points.astype(np.int32)], True, (1.0,), int(random.integers(2, 6)))
    return mark


def _placed(
    mark: np.ndarray, random: np.random.Generator, aside: float = 0.0, down: bool = False
) -> np.ndarray:
    uniform, size = random.uniform, np.array(_CANVAS)
    scale = size * (uniform(0.45, 0.95), uniform(0.55, 0.98)) / mark.shape[::-1]
    linear = np.array([[1.0, uniform(-0.14, 0.14)], [uniform(-0.14, 0.14), 1.0]]) * scale
    shift = random.normal(0.0, (0.07, 0.04)) + np.roll((aside, 0.0), down)
    origin = size * (0.5 + shift) - linear @ mark.shape[::-1] / 2
    lighting = 1 + uniform(-0.4, 0.4) * np.linspace(-1, 1, _CANVAS[1], dtype=np.float32)[:, None]
    return np.asarray(cv2.warpAffine(mark, np.column_stack([linear, origin]), _CANVAS) * lighting)


def _clutter(random: np.random.Generator) -> np.ndarray:
    """Edges, rods, spots and mottling, as of a chassis or an arena."""
    uniform, canvas = random.uniform, np.zeros(_CANVAS[::-1], np.float32)
    for _ in range(random.integers(0, 8)):
        start, kind, shade = uniform(-0.1, 1.1, 2) * _CANVAS, uniform(), (uniform(-0.2, 1.0),)
        turn = random.choice((0.0, np.pi / 2, uniform(0, np.pi))) + random.normal(0.0, 0.12)
        half = np.array([np.cos(turn), np.sin(turn)]) * (
            uniform(1, 12) if kind < 0.35 else uniform(15, 90)
        )
        one, other = np.rint([start - half, start + half]).astype(int).tolist()
        cv2.line(canvas, one, other, shade, int(uniform(20, 60) if kind > 0.8 else uniform(2, 12)))
    mottling = random.standard_normal((int(uniform(2, 12)), int(uniform(2, 9)))).astype(np.float32)
    return np.asarray(
        abs(
            canvas
            + cv2.resize(mottling, _CANVAS, interpolation=cv2.INTER_CUBIC) * uniform() ** 3 / 2
        )
    )
