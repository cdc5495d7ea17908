"""What the camera sees, for programs that read it and for those that bring their own detector."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rm_common import messages
from rm_common.base import CameraMount
from rm_common.camera import Image, camera_matrix, distortion_coefficients, optical_axes
from rm_common.field import Colour
from rm_common.geometry import Pose


@dataclass(frozen=True)
class Detection:
    """A brick or a castle on the floor. x is ahead of the robot's centre and y to its left."""

    colour: str
    x: float
    y: float
    yaw: float  # of a brick's length
    kind: str = "brick"  # or "castle"
    confidence: float = 1.0  # 0 to 1
    box: tuple[int, int, int, int] = (0, 0, 0, 0)  # x, y, width and height in the image

    @classmethod
    def of(cls, found: messages.Detection) -> "Detection":
        pose = *found.pose.point, found.pose.yaw
        return cls(found.colour.value, *pose, found.kind.value, found.confidence, found.box)

    def as_message(self) -> messages.Detection:
        pose = Pose(float(self.x), float(self.y), float(self.yaw))
        kind, colour = messages.Kind(self.kind), Colour(self.colour)
        return messages.Detection(kind, colour, pose, self.box, self.confidence)


@dataclass(frozen=True, eq=False)
class Picture:
    stamp: float
    image: Image  # rows, columns, then blue, green and red, as OpenCV has them
    lens: messages.Intrinsics
    mount: CameraMount  # as the robot has learned it

    def pixels(self, x: ArrayLike, y: ArrayLike, z: ArrayLike) -> NDArray[np.float32]:
        """The column and row at which each point around the robot appears; -1 behind the lens."""
        import cv2  # slow to load

        lens = self.mount.x, self.mount.y, self.mount.z
        points = np.stack(np.broadcast_arrays(x, y, z), axis=-1) - lens
        rays = (points @ optical_axes(self.mount).T).reshape(-1, 3)
        optics = camera_matrix(self.lens), distortion_coefficients(self.lens)
        pixels = np.asarray(cv2.projectPoints(rays, np.zeros(3), np.zeros(3), *optics)[0])
        pixels[rays[:, 2] <= 0.0] = -1.0
        return pixels.reshape(*points.shape[:-1], 2).astype(np.float32)


Detector = Callable[[Picture], Iterable[Detection]]
