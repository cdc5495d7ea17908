"""What a team's own detector has found, made ready for the aligner and the localiser."""

import math
from collections import deque
from dataclasses import replace

from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.geometry import wrap
from rm_common.messages import Detection, Kind, Observation

_IMAGES_KEPT = 15
_SAME_STAMP = 1e-4  # s


class GivenDetections:
    """It keeps the latest images, so that grid lines can be sought in the one that was used."""

    def __init__(self) -> None:
        self._pictures: deque[tuple[float, Image]] = deque(maxlen=_IMAGES_KEPT)
        self.add_picture = self._pictures.append

    def image_for(self, observation: Observation) -> Image | None:
        near = (image for at, image in self._pictures if abs(at - observation.stamp) < _SAME_STAMP)
        return next(near, None)


def tidied(observation: Observation, min_confidence: float) -> Observation:
    if not observation.stamp:
        raise InputError("the detections have no stamp; copy their image's")
    sure = (found for found in observation.detections if found.confidence >= min_confidence)
    return replace(observation, detections=tuple(map(_tidied, sure)))


def _tidied(found: Detection) -> Detection:
    yaw = wrap(found.pose.yaw, math.pi / 2 if found.kind is Kind.CASTLE else math.pi)
    return replace(found, pose=replace(found.pose, yaw=yaw), confidence=min(found.confidence, 1.0))
