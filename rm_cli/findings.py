"""What `rmbot detect` prints and draws for each frame."""

import json
import math
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from rm_cli.frames import Frame
from rm_cli.picture_file import write_picture
from rm_common.base import CameraMount
from rm_common.errors import InputError
from rm_common.lenses import lens_for
from rm_common.messages import Detection, Intrinsics
from rm_vision.annotation import draw_boxes, name_of
from rm_vision.detection.blobs import Blob, Picture
from rm_vision.detection.detector import Detector
from rm_vision.detection.rejection import Rejection
from rm_vision.images import check_has_colour, check_image
from rm_vision.settings import VisionSettings


class Findings:
    """`lens` takes the place of a frame's own. With neither, there are only blobs to report."""

    def __init__(
        self,
        mount: CameraMount,
        lens: Intrinsics | None,
        settings: VisionSettings,
        folder: Path,
        as_json: bool,
    ) -> None:
        self.pictures: set[Path] = set()
        self._lens, self._folder, self._as_json = lens, folder, as_json
        self._colours, self._rectified = settings.colours, settings.rectified
        self._detector_for = cache(partial(Detector, mount, settings=settings))

    def report(self, frame: Frame) -> None:
        found, rejected = self._find(frame)
        write_picture(self._picture_for(frame), draw_boxes(frame.image, found, rejected))
        if self._as_json:
            place = {} if frame.number is None else {"frame": frame.number, "stamp": frame.stamp}
            record = {"file": frame.source, **place, "detections": list(map(_record, found))}
            print(json.dumps(record), flush=True)
        else:
            lines = "".join(f"\n  {describe(item)}" for item in found)
            print(f"{frame.name}:{lines or ' nothing'}", flush=True)

    def _find(self, frame: Frame) -> tuple[Sequence[Detection | Blob], list[Rejection]]:
        try:
            check_image(frame.image)
            check_has_colour(frame.image)
            if lens := self._lens or frame.lens:
                rectified = frame.rectified or self._rectified
                detector = self._detector_for(lens_for(lens, frame.image.shape, rectified))
                return detector.observe(0.0, frame.image).detections, detector.rejections()
            return Picture(frame.image).judge(self._colours)
        except InputError as error:
            raise InputError(f"{frame.name}: {error}") from None

    def _picture_for(self, frame: Frame) -> Path:
        """Never the input itself, nor the picture of a namesake from another folder."""
        stem = "stdin" if frame.source == "-" else Path(frame.source).absolute().stem
        stem += "" if frame.number is None else f"-{frame.number:06d}"
        path = self._folder / f"{stem}.detected.jpg"
        if path in self.pictures:
            path = self._folder / f"{stem}.{len(self.pictures)}.detected.jpg"
        self.pictures.add(path)
        return path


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
