"""Draws detections on the image that they came from."""

from collections.abc import Iterable

import cv2
import numpy as np

from rm_common.camera import Image
from rm_common.field import PAINT
from rm_common.messages import Detection
from rm_vision.detection.blobs import Blob
from rm_vision.detection.colours import COLOURS, Pixels
from rm_vision.detection.rejection import Rejection

_WHITE, _BLACK, _PINK = (255, 255, 255), (0, 0, 0), (255, 130, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_boxes(
    image: Image, found: Iterable[Detection | Blob], rejected: Iterable[Rejection] = ()
) -> Image:
    """What was rejected gets a thin pink frame, and the reason."""
    drawn = image.copy()
    weight = max(1, round(max(image.shape) / 800))
    for (x, y, width, height), reason in rejected:
        cv2.rectangle(drawn, (x, y), (x + width, y + height), _PINK, weight)
        write(drawn, reason, x, min(y + height + 14 * weight, len(drawn)), weight, _PINK)
    for item in found:
        x, y, width, height = item.box
        for ink, thickness in ((_BLACK, 3 * weight), (_WHITE, weight)):
            cv2.rectangle(drawn, (x, y), (x + width, y + height), ink, thickness)
        write(drawn, f"{name_of(item)} {item.confidence:.0%}", x, y, weight)
    return drawn


def name_of(item: Detection | Blob) -> str:
    if isinstance(item, Blob):
        return item.colour.value
    base = f" on {item.base_colour.value}" if item.base_colour else ""
    return f"{item.colour.value}{base} {item.kind.value}"


def write(
    image: Image, text: str, left: int, bottom: int, weight: int = 1, ink: tuple[int, ...] = _WHITE
) -> None:
    """On black, moved as far as it takes to be within the image."""
    (width, height), drop = cv2.getTextSize(text, _FONT, 0.42 * weight, weight)
    left, bottom = max(min(left, image.shape[1] - width), 0), max(bottom, height + drop + 2)
    cv2.rectangle(image, (left, bottom - height - drop - 2), (left + width, bottom), _BLACK, -1)
    cv2.putText(image, text, (left, bottom - drop), _FONT, 0.42 * weight, ink, weight, cv2.LINE_AA)


def draw_labels(image: Image, labels: Pixels) -> Image:
    """The image in dull grey, with each labelled pixel in its pure colour."""
    drawn = np.repeat(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)[..., None] // 2, 3, axis=2)
    for label, colour in COLOURS.items():
        drawn[labels == label] = 255 * np.array(PAINT[colour][::-1])
    return drawn.astype(np.uint8)
