"""What `rmbot detect` prints and draws for each frame."""

import json
import math
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from rm_cli.frames import Frame
from rm_cli.picture_file import write_picture
from rm_common.base import CameraMount
from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.lenses import lens_for
from rm_common.messages import Detection, Intrinsics
from rm_vision.annotation import draw_boxes, name_of
from rm_vision.armour import drawing
from rm_vision.armour.detector import find_plates, pose_of, with_rays
from rm_vision.armour.settings import ArmourSettings
from rm_vision.detection.blobs import Blob, Picture
from rm_vision.detection.detector import Detector
from rm_vision.images import check_has_colour, check_image
from rm_vision.settings import VisionSettings

Record = dict[str, Any]


class Findings:
    """`lens` takes the place of a frame's own. Without either, there are no poses."""

    def __init__(
        self, lens: Intrinsics | None, rectified: bool, folder: Path, as_json: bool
    ) -> None:
        self.pictures: set[Path] = set()
        self._lens, self._rectified, self._folder, self._as_json = lens, rectified, folder, as_json

    def find(self, image: Image, lens: Intrinsics | None) -> tuple[Image, list[str], list[Record]]:
        """The annotated image, and each thing in words and for JSON."""
        raise NotImplementedError

    def report(self, frame: Frame) -> None:
        try:
            check_image(frame.image)
            check_has_colour(frame.image)
            if lens := self._lens or frame.lens:
                lens = lens_for(lens, frame.image.shape, frame.rectified or self._rectified)
            picture, lines, records = self.find(frame.image, lens)
        except InputError as error:
            raise InputError(f"{frame.name}: {error}") from None
        write_picture(self._picture_for(frame), picture)
        if self._as_json:
            place = {} if frame.number is None else {"frame": frame.number, "stamp": frame.stamp}
            print(json.dumps({"file": frame.source, **place, "detections": records}), flush=True)
        else:
            print(f"{frame.name}:" + ("\n  ".join(["", *lines]) or " nothing"), flush=True)

    def _picture_for(self, frame: Frame) -> Path:
        """Never the input itself, nor the picture of a namesake from another folder."""
        stem = "stdin" if frame.source == "-" else Path(frame.source).absolute().stem
        stem += "" if frame.number is None else f"-{frame.number:06d}"
        path = self._folder / f"{stem}.detected.jpg"
        if path in self.pictures:
            path = self._folder / f"{stem}.{len(self.pictures)}.detected.jpg"
        self.pictures.add(path)
        return path


class Bricks(Findings):
    def __init__(
        self,
        mount: CameraMount,
        lens: Intrinsics | None,
        settings: VisionSettings,
        folder: Path,
        as_json: bool,
    ) -> None:
        super().__init__(lens, settings.rectified, folder, as_json)
        self._colours = settings.colours
        self._detector_for = cache(partial(Detector, mount, settings=settings))

    def find(self, image: Image, lens: Intrinsics | None) -> tuple[Image, list[str], list[Record]]:
        found: Sequence[Detection | Blob]
        if lens is None:
            found, rejected = Picture(image).judge(self._colours)
        else:
            detector = self._detector_for(lens)
            found, rejected = detector.observe(0.0, image).detections, detector.rejections()
        return (
            draw_boxes(image, found, rejected),
            list(map(describe, found)),
            list(map(_record, found)),
        )


class Armour(Findings):
    def __init__(
        self, lens: Intrinsics | None, settings: ArmourSettings, folder: Path, as_json: bool
    ) -> None:
        super().__init__(lens, settings.rectified, folder, as_json)
        self._settings = settings

    def find(self, image: Image, lens: Intrinsics | None) -> tuple[Image, list[str], list[Record]]:
        plates, lines, records = find_plates(image, self._settings), [], []
        for plate in plates:
            corners = np.reshape(plate.corners, (-1, 2))
            x, y = corners.mean(axis=0)
            line = f"{drawing.name_of(plate)}, {plate.confidence:.0%}, at pixel {x:.0f} {y:.0f}"
            record: Record = {"colour": plate.colour.value, "corners": corners.round(2).tolist()}
            record |= {
                "size": "large" if plate.large else "small",
                "sticker": plate.sticker or None,
            }
            record["confidence"] = round(plate.confidence, 3)
            if lens is not None:
                place, turn = pose_of(with_rays(plate, lens))
                line += f", {math.hypot(*place):.2f} m away, turned by {math.degrees(turn):.0f}°"
                values = (round(value, 4) for value in (*place, turn))
                record["pose"] = dict(zip(("x", "y", "z", "yaw"), values, strict=True))
            lines.append(line)
            records.append(record)
        return drawing.draw_plates(image, plates), lines, records


def describe(item: Detection | Blob) -> str:
    text = "{}, {:.0%}, box {} {} {} {}".format(name_of(item), item.confidence, *item.box)
    if isinstance(item, Detection):
        pose = item.pose
        text += f", at x {pose.x:.3f} m, y {pose.y:.3f} m, {math.degrees(pose.yaw):.1f}°"
    return text + (", cut by the frame" if item.partial else "")


def _record(item: Detection | Blob) -> dict[str, Any]:
    record: dict[str, Any] = {
        "colour": item.colour.value,
        "box": item.box,
        "confidence": round(item.confidence, 3),
        "partial": item.partial,
    }
    if isinstance(item, Detection):
        record["kind"] = item.kind.value
        record["pose"] = {name: round(getattr(item.pose, name), 4) for name in ("x", "y", "yaw")}
        if item.base_colour:
            record["base_colour"] = item.base_colour.value
    return record
