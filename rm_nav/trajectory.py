"""The quickest timing of a curve that keeps every wheel within its speed and its grip."""

import bisect
import math

import numpy as np

from rm_common.base import WHEEL_SIDES, Base
from rm_common.camera import Floats
from rm_common.geometry import Pose, Vector, wrap
from rm_nav.curve import TURN_SCALE, Curve, as_poses
from rm_nav.settings import PathSettings

_TINY = 1e-9


class Trajectory:
    """From rest to rest. `poses` are the curve's samples, and `times` when each is passed."""

    def __init__(
        self,
        curve: Curve,
        base: Base,
        settings: PathSettings,
        launching: float | None = None,
        top_speeds: Floats | float = math.inf,
    ) -> None:
        """`launching` is a higher acceleration for gathering speed. `top_speeds` are by sample."""
        self.room = curve.room
        self.poses, self._directions = as_poses(curve.points), as_poses(curve.tangents)
        self._steps = np.linalg.norm(np.diff(curve.points, axis=0), axis=1)
        self.launching = self._acceleration = launching or settings.acceleration
        # At a speed v along the curve, a rim runs at `rims` v and accelerates by
        # `rims` dv/dt + `bending` v².
        rims = _rim_speeds(self.poses, self._directions, base)
        change = np.diff(rims, axis=0)
        bending = change / self._steps[:, None]
        # That must hold at both ends of a step, at the far one for the speed reached by then.
        self._rising = _limits(np.hstack([rims[:-1], rims[1:] + 2 * change]), bending)
        self._falling = _limits(np.hstack([rims[1:], rims[:-1] - 2 * change]), -bending)
        sharpness = np.pad(abs(bending).max(axis=1), 1)
        turning = abs(curve.tangents[:, 2]) / TURN_SCALE
        squares: list[float] = np.minimum.reduce(
            [
                settings.acceleration / (np.maximum(sharpness[1:], sharpness[:-1]) + _TINY),
                (settings.path_speed / (abs(rims).max(axis=1) + _TINY)) ** 2,
                (settings.yaw_rate / (turning + _TINY)) ** 2,
                np.broadcast_to(np.square(top_speeds), turning.shape),
            ]
        ).tolist()
        squares[0] = squares[-1] = 0.0
        for step in range(len(self._steps)):
            squares[step + 1] = min(
                squares[step + 1], squares[step] + self._gain(self._rising, step, squares[step])
            )
        self._acceleration = settings.acceleration
        for step in reversed(range(len(self._steps))):
            later = squares[step + 1]
            squares[step] = min(squares[step], later + self._gain(self._falling, step, later))
        self._set_speeds(squares)

    @property
    def duration(self) -> float:
        return self.times[-1]

    @property
    def speeds(self) -> Floats:
        """At each sample."""
        return np.array(self._speeds)

    def stopping_stretch(self, time: float, reaction: float) -> tuple[Floats, float]:
        """The points that the robot passes before it can stand, and their length along the way."""
        # On a diagonal, two wheels do the braking of four.
        stretch = max(
            math.hypot(vx, vy) * (reaction + (abs(vx) + abs(vy)) / (2 * self._acceleration))
            for vx, vy, _ in (self.at(time + later)[1] for later in (0.0, reaction))
        )
        later = self.poses[np.searchsorted(self.times, time) :, :2]
        ahead = np.vstack([self.at(time)[0].point, later])
        steps = np.linalg.norm(np.diff(ahead, axis=0), axis=1)
        return ahead[: np.searchsorted(np.cumsum(steps), stretch) + 2], stretch

    def at(self, time: float) -> tuple[Pose, Vector]:
        """The pose, and the velocity along the map's axes."""
        if time >= self.duration:
            x, y, yaw = self.poses[-1].tolist()
            return Pose(x, y, wrap(yaw)), (0.0, 0.0, 0.0)
        step, share, speed = self._locate(time)
        weights, ends = np.array([1 - share, share]), slice(step, step + 2)
        x, y, yaw = (weights @ self.poses[ends]).tolist()
        vx, vy, yaw_rate = (speed * weights @ self._directions[ends]).tolist()
        return Pose(x, y, wrap(yaw)), (vx, vy, yaw_rate)

    def brake(self, time: float) -> None:
        """From then on, stop as soon as the wheels allow, without leaving the curve. Call once."""
        if time >= self.duration:
            return
        step, share, speed = self._locate(time)
        # The new samples, as places among the old ones, with their squared speeds.
        squares = {float(index): self._speeds[index] ** 2 for index in range(step + 1)}
        place, square = step + share, speed**2
        while square > _TINY:
            squares[place] = square
            fall = max(self._gain(self._falling, step, square), _TINY)
            reached = min(place + square / fall, step + 1)
            square = min(square - fall * (reached - place), self._speeds[step + 1] ** 2)
            place, step = reached, step + 1
        squares[place] = 0.0

        def resampled(values: Floats) -> Floats:
            return np.interp(list(squares), np.arange(len(values)), values)

        self.room = None if self.room is None else resampled(self.room)
        self.poses = np.apply_along_axis(resampled, 0, self.poses)
        self._directions = np.apply_along_axis(resampled, 0, self._directions)
        self._steps = np.diff(resampled(np.cumsum([0.0, *self._steps])))
        self._set_speeds(list(squares.values()))

    def _locate(self, time: float) -> tuple[int, float, float]:
        """The step, the share of it that is done, and the speed."""
        step = bisect.bisect(self.times, time) - 1
        elapsed, (first, last) = time - self.times[step], self._speeds[step : step + 2]
        speed = first + (last - first) * elapsed / (self.times[step + 1] - self.times[step])
        return step, (first + speed) / 2 * elapsed / float(self._steps[step]), speed

    def _gain(self, limits: list[list[list[float]]], step: int, square: float) -> float:
        """The most that the squared speed can rise or fall over a step."""
        most = min([(self._acceleration - bend * square) / rim for rim, bend in limits[step]])
        return 2 * float(self._steps[step]) * max(most, 0.0)

    def _set_speeds(self, squares: list[float]) -> None:
        self._speeds = list(map(math.sqrt, squares))
        means = np.convolve(self._speeds, (0.5, 0.5))[1:-1]
        self.times: list[float] = [0.0, *np.cumsum(self._steps / means).tolist()]


def _limits(rims: Floats, bending: Floats) -> list[list[list[float]]]:
    """For each step, pairs (a, b) such that a |dv/dt| + b v² must not pass the rims' limit."""
    pairs = np.stack([abs(rims) + _TINY, np.tile(bending, 2) * np.sign(rims)], axis=2)
    limits: list[list[list[float]]] = pairs.tolist()
    return limits


def _rim_speeds(poses: Floats, directions: Floats, base: Base) -> Floats:
    cos, sin = np.cos(poses[:, 2]), np.sin(poses[:, 2])
    vx, vy, yaw_rate = directions.T
    forward, left, turn = cos * vx + sin * vy, cos * vy - sin * vx, base.lever * yaw_rate
    return np.column_stack([forward - x * y * left - y * turn for x, y in WHEEL_SIDES])
