"""An extended Kalman filter for the pose, the robot's own errors, and the landmarks in view.

A wrong mount or wheel size moves every sighting alike, so averaging cannot remove it. With those
errors in the state, the filter both learns them and knows how little it knows until it has.
"""

import math
from dataclasses import astuple
from typing import NamedTuple

import numpy as np

from rm_common.base import CameraMount
from rm_common.camera import Floats, optical_axes
from rm_common.geometry import Pose, Twist, rotate, wrap
from rm_common.messages import Calibration

# The state. SHEAR is how far unequal wheels carry the robot sideways for each metre ahead, and the
# reverse. LATE and NOD belong to the moment: an image's error of time, and the chassis' pitching.
X, Y, YAW, FORWARD, SIDEWAYS, TURN, SHEAR, LATE, NOD = range(9)
MOUNT = slice(9, 15)  # in the order of `CameraMount`
TILT = MOUNT.start + 3
ROBOT = MOUNT.stop  # numbers before those of the landmarks
SEATS = 10  # landmarks in the state; the others are kept apart, each with a variance of its own

_SCALE_SIGMAS = 0.02, 0.04, 0.015, 0.01  # forward, sideways, turn and shear
_MOUNT_SIGMAS = np.array([0.007, 0.007, 0.01, 0.035, 0.035, 0.035])
# What no image can settle, as the lens is not quite the one that was calibrated.
_MOUNT_FLOOR = np.array([0.004, 0.004, 0.004, 0.004, 0.004, 0.004])
_WANDER = 0.0004  # of a scale in a metre, and a third of that in radians for the mount
_GATE = 3.6  # standard deviations
_NOD_SIGMA = 0.002  # rad
_MOMENT = 0.1  # s for which the errors of the moment last


class Sights(NamedTuple):
    """Points of one image on the map, and their derivatives by the robot's part of the state."""

    points: Floats
    slopes: Floats  # by point, then x or y, then state
    ranges: Floats  # from the lens, along the floor
    shifts: Floats  # how far the learned mount has moved each


class PoseFilter:
    def __init__(self, calibration: Calibration) -> None:
        self.state = np.zeros(ROBOT + 2 * SEATS)
        self.covariance = np.zeros((len(self.state),) * 2)
        self._linearised = self.state.copy()
        self.assume(calibration)

    @property
    def pose(self) -> Pose:
        x, y, yaw = self.state[:3].tolist()
        return Pose(x, y, wrap(yaw))

    @property
    def calibration(self) -> Calibration:
        scales = self.state[FORWARD : TURN + 1].tolist()
        return Calibration(CameraMount(*self.state[MOUNT].tolist()), *scales)

    def assume(self, calibration: Calibration) -> None:
        scales = calibration.forward_scale, calibration.sideways_scale, calibration.turn_scale, 0.0
        self._set(range(FORWARD, SHEAR + 1), scales, _SCALE_SIGMAS)
        self._set(range(MOUNT.start, MOUNT.stop), astuple(calibration.mount), _MOUNT_SIGMAS)

    def place(self, pose: Pose, sigma: float, yaw_sigma: float) -> None:
        self._set(range(3), astuple(pose), (sigma, sigma, yaw_sigma))

    def seat(self, seat: int, point: tuple[float, float], sigma: float) -> None:
        self._set(range(ROBOT + 2 * seat, ROBOT + 2 * seat + 2), point, (sigma, sigma))

    def seated(self, seat: int) -> tuple[tuple[float, float], float]:
        """The landmark's position and sigma."""
        at = ROBOT + 2 * seat
        variance = max(self.covariance[at, at], self.covariance[at + 1, at + 1])
        return (float(self.state[at]), float(self.state[at + 1])), math.sqrt(variance)

    def surprise_of(self, mount: CameraMount) -> float:
        """The squared number of standard deviations between this mount and the learned one."""
        off = self.state[MOUNT] - astuple(mount)
        spread = self.covariance[MOUNT, MOUNT] + np.diag(_MOUNT_FLOOR**2)
        return float(off @ np.linalg.solve(spread, off))

    def doubt(self, sigma: float, yaw_sigma: float) -> None:
        self.covariance[range(3), range(3)] += np.square((sigma, sigma, yaw_sigma))

    def foresee(self, motion: Pose, noise: tuple[float, float]) -> tuple[Pose, float, float]:
        """The pose after this motion by odometry, with the sigmas of its position and heading."""
        pose, slopes = self._moved(motion)
        spread = slopes @ self.covariance[: SHEAR + 1, : SHEAR + 1] @ slopes.T
        (xx, xy, _), (_, yy, _), (_, _, yaw) = spread.tolist()
        widest = (xx + yy) / 2 + math.hypot((xx - yy) / 2, xy)
        return pose, math.sqrt(widest + noise[0] ** 2), math.sqrt(yaw + noise[1] ** 2)

    def predict(self, motion: Pose, noise: tuple[float, float]) -> None:
        """`noise` is what the motion adds to the sigmas of position and heading."""
        pose, slopes = self._moved(motion)
        self.state[:3], covariance = astuple(pose), self.covariance
        covariance[:3] = slopes @ covariance[: SHEAR + 1]
        covariance[:, :3] = covariance[:, : SHEAR + 1] @ slopes.T
        self.doubt(*noise)
        wander = _WANDER**2 * math.hypot(motion.x, motion.y)
        covariance[range(FORWARD, SHEAR + 1), range(FORWARD, SHEAR + 1)] += wander
        covariance[range(TILT, ROBOT), range(TILT, ROBOT)] += wander / 9

    def begin_image(self, elapsed: float, time_sigma: float, time_memory: float) -> None:
        """Let the errors of the moment fade. That of time lasts for `time_memory` seconds."""
        for index, sigma, memory in ((LATE, time_sigma, time_memory), (NOD, _NOD_SIGMA, _MOMENT)):
            kept = math.exp(-elapsed / memory)
            self.state[index] *= kept
            self.covariance[index] *= kept
            self.covariance[:, index] *= kept
            self.covariance[index, index] += (1 - kept**2) * sigma**2

    def look(self, points: Floats, assumed: CameraMount, moving: Twist) -> Sights:
        """`points` are rows of x, y and height in `base_link`, by a detector's `assumed` mount."""
        self._linearised = self.state.copy()
        x, y, z, tilt, yaw, roll = self.state[MOUNT].tolist()
        axes = optical_axes(CameraMount(x, y, z, tilt + self.state[NOD], yaw, roll))
        rays = (points - (assumed.x, assumed.y, assumed.z)) @ optical_axes(assumed).T @ axes
        drop = points[:, 2] - z
        rays *= (drop / np.minimum(rays[:, 2], -1e-3))[:, None]
        ahead = rays[:, 0] + 1j * rays[:, 1]  # from the lens
        local = ahead + complex(x, y)
        slopes = np.zeros((len(points), ROBOT), complex)
        slopes[:, YAW] = 1j * local
        slopes[:, LATE] = -complex(moving.vx, moving.vy) - 1j * moving.yaw_rate * local
        slopes[:, MOUNT.start : MOUNT.start + 2] = 1, 1j
        slopes[:, MOUNT.start + 2] = -ahead / drop
        pivots = (-math.sin(yaw), math.cos(yaw), 0.0), (0.0, 0.0, 1.0), axes[2].tolist()
        for index, (u, v, w) in enumerate(pivots, TILT):  # a ray swings, and meets the floor anew
            rise = u * rays[:, 1] - v * rays[:, 0]
            slopes[:, index] = 1j * w * ahead + complex(v, -u) * drop - ahead * rise / drop
        slopes[:, NOD] = slopes[:, TILT]
        turn = complex(math.cos(self.state[YAW]), math.sin(self.state[YAW]))
        seen = turn * (local + slopes[:, LATE] * self.state[LATE]) + complex(*self.state[:2])
        slopes *= turn
        slopes[:, X], slopes[:, Y] = 1, 1j
        return Sights(
            np.column_stack([seen.real, seen.imag]),
            np.stack([slopes.real, slopes.imag], axis=1),
            abs(ahead),
            abs(local - points[:, :2] @ (1, 1j)),
        )

    def since_look(self, slopes: Floats) -> Floats:
        """How far the corrections since `look` have moved points with these derivatives."""
        return np.asarray(slopes @ (self.state[:ROBOT] - self._linearised[:ROBOT]))

    def spread(self, slopes: Floats) -> Floats:
        """The covariance that the robot's uncertainty gives to two such coordinates."""
        return np.asarray(slopes @ self.covariance[:ROBOT, :ROBOT] @ slopes.T)

    def mount_sigma(self, slopes: Floats) -> float:
        """The same for the mount's uncertainty alone, as one sigma."""
        own = slopes[:, MOUNT]
        return math.sqrt((own @ self.covariance[MOUNT, MOUNT] * own).sum())

    def correct(
        self, misses: Floats, slopes: Floats, sigmas: Floats, weight: float, seat: int | None = None
    ) -> bool:
        """With two coordinates that fall short by `misses` of a grid line or a seated landmark.

        Returns False, and changes nothing, if that is too far to be chance. A `weight`
        below 1 is for a measurement that repeats earlier ones.
        """
        rows = np.zeros((2, len(self.state)))
        rows[:, :ROBOT] = slopes
        if seat is not None:
            rows[0, ROBOT + 2 * seat] = rows[1, ROBOT + 2 * seat + 1] = -1.0
        shared = self.covariance @ rows.T
        spread = rows @ shared
        if misses @ _inverse(spread, sigmas**2) @ misses > _GATE**2:
            return False
        gain = shared @ _inverse(spread, sigmas**2 / weight)
        self.state += gain @ misses
        change = gain @ shared.T
        self.covariance -= (change + change.T) / 2
        return True

    def _moved(self, motion: Pose) -> tuple[Pose, Floats]:
        x, y, yaw, forward, sideways, turn, shear = self.state[: SHEAR + 1].tolist()
        ahead, left = rotate(motion.x, motion.y, -motion.yaw / 2)  # as the wheels saw it
        heading = yaw + turn * motion.yaw / 2
        cos, sin = math.cos(heading), math.sin(heading)
        dx, dy = rotate(forward * ahead + shear * left, sideways * left + shear * ahead, heading)
        slopes = np.array(
            [
                [1, 0, -dy, cos * ahead, -sin * left, 0, cos * left - sin * ahead],
                [0, 1, dx, sin * ahead, cos * left, 0, sin * left + cos * ahead],
                [0, 0, 1, 0, 0, motion.yaw, 0],
            ]
        )
        return Pose(x + dx, y + dy, wrap(yaw + turn * motion.yaw)), slopes

    def _set(self, indices: range, values: object, sigmas: object) -> None:
        """These parts start afresh, unrelated to the rest."""
        part = slice(indices.start, indices.stop)
        self.state[part] = np.asarray(values)
        self.covariance[part] = self.covariance[:, part] = 0.0
        self.covariance[indices, indices] = np.asarray(sigmas) ** 2


def _inverse(spread: Floats, variances: Floats) -> Floats:
    """Of a 2 x 2 covariance with these added. By hand, it takes a fraction of the time."""
    (a, b), (_, d) = spread.tolist()
    a, d = a + float(variances[0]), d + float(variances[1])
    return np.asarray(np.array([[d, -b], [-b, a]]) / (a * d - b * b))
