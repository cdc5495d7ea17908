"""How the IMU is mounted, which turns its three axes into a yaw rate, a tilt and a push."""

import math
from collections.abc import Iterable

from rm_common.control import clamp
from rm_common.field import GRAVITY
from rm_common.geometry import Quaternion, Vector, cross, dot, rotate_by
from rm_common.messages import ImuReading, ImuSample, StaticTransform

_AXES = {
    f"{sign}{name}": (factor * (name == "x"), factor * (name == "y"), factor * (name == "z"))
    for sign, factor in (("", 1.0), ("-", -1.0))
    for name in "xyz"
}
_BASE = "base_link"
_TF_PATIENCE = 2.0  # s to wait for the IMU's frame, before it is taken to have z up
_SILENCE = 0.5  # s after which another topic may take over
_MOST_FRAMES = 1000


class ImuMount:
    def __init__(self, setting: str) -> None:
        """`setting` names the axis that points up, or is `tf`."""
        self.description = "unknown"
        self._setting = setting
        self._parents: dict[str, StaticTransform] = {}
        self._ups: dict[str, Vector | None] = {}
        self._topic, self._heard = "", -math.inf
        self._first_stamp: float | None = None

    def needs_tf(self, reading: ImuReading) -> bool:
        return self._setting == "tf" and reading.frame != "" and not _is_base(reading.frame)

    def add_transforms(self, transforms: Iterable[StaticTransform]) -> None:
        for transform in transforms:
            if len(self._parents) < _MOST_FRAMES:
                self._parents[transform.child] = transform
        self._ups.clear()

    def sample(self, topic: str, reading: ImuReading) -> ImuSample | None:
        """None while TF is awaited, and for a second topic, such as a filter's copy."""
        if topic != self._topic and abs(reading.stamp - self._heard) < _SILENCE:
            return None
        self._topic, self._heard = topic, reading.stamp
        if (up := self._up(reading)) is None:
            return None
        tilt = math.atan2(math.hypot(*cross(up, reading.up)), dot(up, reading.up) + 0.0)
        if reading.up == reading.acceleration and any(reading.up):
            # A shove tilts what an accelerometer feels, but leaves the whole weight on the deck.
            tilt = min(tilt, math.acos(clamp(dot(up, reading.up) / GRAVITY, 1.0)))
        push = _along_deck(reading.acceleration, up) if any(reading.acceleration) else None
        return ImuSample(reading.stamp, dot(up, reading.angular_velocity), tilt, push)

    def _up(self, reading: ImuReading) -> Vector | None:
        """The robot's z axis in the IMU's frame."""
        if not self.needs_tf(reading):
            axis = "z" if self._setting == "tf" else self._setting
            self.description = f"{axis} up"
            return _AXES[axis]
        if reading.frame not in self._ups:
            self._ups = {reading.frame: self._up_by_tf(reading.frame)}
        if (up := self._ups[reading.frame]) is not None:
            self.description = "from TF"
            return up
        if self._first_stamp is None:
            self._first_stamp = reading.stamp
        if abs(reading.stamp - self._first_stamp) < _TF_PATIENCE:
            return None
        self.description = f"z up, as TF does not join {reading.frame} to {_BASE}"
        return _AXES["z"]

    def _up_by_tf(self, frame: str) -> Vector | None:
        root, rotations = self._way_to_root(frame)
        for base in filter(_is_base, (root, *self._parents)):
            base_root, base_rotations = self._way_to_root(base)
            if base_root == root:  # another robot's `base_link` is in another tree
                up = _AXES["z"]
                for rotation in base_rotations:
                    up = rotate_by(rotation, up)
                for x, y, z, w in reversed(rotations):
                    up = rotate_by((-x, -y, -z, w), up)
                return up
        return None

    def _way_to_root(self, frame: str) -> tuple[str, list[Quaternion]]:
        rotations: list[Quaternion] = []
        while frame in self._parents and len(rotations) < len(self._parents):  # TF may loop
            rotations.append(self._parents[frame].rotation)
            frame = self._parents[frame].parent
        return frame, rotations


def _along_deck(vector: Vector, up: Vector) -> complex:
    """In two axes square to `up`, the second a quarter turn left of the first."""
    left = cross(up, _AXES["x" if abs(up[0]) < 0.7 else "y"])
    return complex(dot(vector, cross(left, up)), dot(vector, left)) / math.hypot(*left)


def _is_base(frame: str) -> bool:
    return frame.rpartition("/")[2] == _BASE
