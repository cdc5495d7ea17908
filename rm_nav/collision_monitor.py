"""The collision monitor: the nearest twist to the driver's from which the robot can still stop."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import astuple
from typing import NamedTuple

import numpy as np

from rm_common.boxes import Box, as_rows, gaps
from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_LENGTH
from rm_common.geometry import Pose, Twist, rotate
from rm_common.messages import ArmState
from rm_nav.free_space import NO_BOXES, FreeSpace
from rm_nav.settings import MonitorSettings

_COMMITMENT = 0.1  # s for which a twist is followed before the braking begins
_BRAKING_STEPS = 10
_SHARES = (1.0, 0.6, 0.3, 0.12, 0.0)  # of the wanted speed, tried along each axis
_TURN_SHARES = (1.0, 0.3, 0.0)
_NOISE = 0.002  # m by which a forecast from measured speeds may seem to close in
_ROUNDING = 1e-9  # m
_NUDGE = 0.2  # share of the speed that steers out of the clearance, when right at an obstacle
_PROBE = 0.001  # m
_JAW_BULK = 0.06  # m that jaws and links add to the gripper's opening


class Obstacles(NamedTuple):
    """Rows of `rm_common.boxes`, by what of the robot can touch them."""

    tall: Floats = NO_BOXES  # all of it. A map does not give heights, so its walls count as tall
    low: Floats = NO_BOXES  # the chassis, and the gripper unless that is raised
    bricks: Floats = NO_BOXES  # the chassis alone, since the gripper is there to take them


class CollisionMonitor:
    def __init__(self, robot: Dimensions, settings: MonitorSettings, obstacles: Obstacles) -> None:
        self._robot, self._settings, self._obstacles = robot, settings, obstacles

    def limit_along(self, wanted: Twist, pose: Pose, moving: Twist, path: Floats) -> Twist:
        """For a driver that brakes along a known `path`, which is rows of x, y and yaw."""
        settings, base, speed = self._settings, self._robot.base, max(wanted.speed, moving.speed)
        apart = np.hypot(*(path[:, :2] - pose.point).T) + base.lever * abs(
            np.sin(path[:, 2] - pose.yaw)
        )
        ahead = np.vstack([astuple(pose), path[apart.argmin() + 1 :]])
        along = np.cumsum([0.0, *np.hypot(*np.diff(ahead[:, :2], axis=0).T)])
        delay = settings.delay + _COMMITMENT
        stopping = speed * (delay + speed / 2 / settings.braking)
        ahead = ahead[: np.searchsorted(along, stopping) + 1]
        room = FreeSpace(np.vstack(self._obstacles), base).room_at(ahead)
        if not (touching := room < min(room[0], 0.0) - _NOISE).any():
            return wanted
        free = along[touching.argmax() - 1]
        lag = settings.braking * delay
        share = (math.sqrt(lag**2 + 2 * settings.braking * free) - lag) / max(wanted.speed, _PROBE)
        return wanted if share >= 1.0 else Twist(*(share * part for part in astuple(wanted)))

    def limit(
        self, wanted: Twist, pose: Pose, moving: Twist, arm: ArmState | None, sigma: float = 0.0
    ) -> Twist:
        """`wanted` itself where that is safe. `sigma` is the uncertainty of the position."""
        margin, lever = self._settings.clearance + sigma, self._robot.base.lever
        wish, velocity = np.array(astuple(wanted)), np.array(astuple(moving))
        speed = float(_rim_speeds(np.array([wish, velocity]), lever).max())
        stopping = speed * (self._settings.delay + _COMMITMENT + speed / 2 / self._settings.braking)
        # In a turn, the gripper moves up to twice as fast as a wheel.
        nearby = _Surroundings(pose, self._parts(arm), 2 * stopping + margin)
        if wanted == Twist() or not len(nearby.now):
            return wanted

        # Inside the margin, whatever comes no closer is allowed, so there is always a way out.
        unavoidable = nearby.least_gaps(self._forecast(velocity, np.zeros((1, 3))))[0]
        least_on_the_way = np.minimum(margin, unavoidable - _NOISE)
        least_aimed_at = np.minimum(margin, nearby.now) - _ROUNDING

        def first_safe(twists: Floats) -> Floats | None:
            aimed_at = nearby.least_gaps(_COMMITMENT * twists[:, None])
            twists = twists[(aimed_at >= least_aimed_at).all(axis=1)]
            on_the_way = nearby.least_gaps(self._forecast(velocity, twists))
            return next(iter(twists[(on_the_way >= least_on_the_way).all(axis=1)]), None)

        # Without the nudge, small errors would add up along a wall until the robot touched it.
        nudge = _NUDGE * wanted.speed * nearby.way_out(margin)
        choice = first_safe((wish + nudge)[None])
        if choice is None:
            twists = _slower_and_sliding(wanted, nearby.nearest_yaw)
            twists = np.concatenate([twists + nudge, twists]) if nudge.any() else twists
            misses = np.linalg.norm((twists - wish - nudge) * (1.0, 1.0, lever), axis=1)
            choice = first_safe(twists[np.argsort(misses, kind="stable")])
        return Twist() if choice is None else Twist(*choice.tolist())

    def _parts(self, arm: ArmState | None) -> list[tuple[Box, Floats]]:
        """Each part of the outline in `base_link`, with the obstacles that it can touch."""
        robot, (tall, low, _) = self._robot, self._obstacles
        chassis = Box(Pose(), robot.base.length, robot.base.width), np.vstack(self._obstacles)
        if not robot.has_arm:
            return [chassis]
        known = arm is not None and arm.homed
        ahead = robot.lift.gripper_x(arm.lift_angle if arm and known else 0.0)
        ahead += (BRICK_LENGTH if arm is None or arm.holding else robot.gripper.jaw_length) / 2
        ahead = max(ahead, 0.0)
        gripper = Box(Pose(ahead / 2), ahead, robot.gripper.open_stop + _JAW_BULK)
        return [chassis, (gripper, tall if arm and arm.raised else np.vstack([tall, low]))]

    def _forecast(self, velocity: Floats, twists: Floats) -> Floats:
        """Poses relative to now, by twist and step: a delay, the twist, then braking to rest."""
        settings, lever = self._settings, self._robot.base.lever
        change, most = twists - velocity, settings.braking * _COMMITMENT
        reached = velocity + change * (most / np.maximum(_rim_speeds(change, lever), most))[:, None]
        step_time = _rim_speeds(reached, lever) / settings.braking / _BRAKING_STEPS
        slowing = 1.0 - (np.arange(_BRAKING_STEPS) + 0.5) / _BRAKING_STEPS
        steps = np.empty((len(twists), 2 + _BRAKING_STEPS, 3))
        steps[:, 0] = velocity * settings.delay
        steps[:, 1] = (velocity + reached) / 2 * _COMMITMENT
        steps[:, 2:] = (reached * step_time[:, None])[:, None] * slowing[:, None]
        yaw = steps[..., 2].cumsum(axis=1)
        travel = (steps[..., 0] + 1j * steps[..., 1]) * np.exp(1j * (yaw - steps[..., 2] / 2))
        position = travel.cumsum(axis=1)
        return np.stack([position.real, position.imag, yaw], axis=-1)


class _Surroundings:
    """Every pair of a part of the robot and an obstacle within its reach, in `base_link`."""

    def __init__(self, pose: Pose, parts: Iterable[tuple[Box, Floats]], reach: float) -> None:
        own, others = [], []
        for part, everywhere in parts:
            apart = np.hypot(*(everywhere[:, :2] - pose.point).T) - np.hypot(*everywhere[:, 3:].T)
            obstacles = everywhere[
                apart < reach + part.pose.x + math.hypot(part.length, part.width) / 2
            ]
            seen = obstacles.copy()
            offsets = obstacles[:, :2] - pose.point
            seen[:, :2] = offsets @ np.array([rotate(1, 0, -pose.yaw), rotate(0, 1, -pose.yaw)])
            seen[:, 2] -= pose.yaw
            others.append(seen[gaps(as_rows([part]), seen) < reach])
            own.append(as_rows([part]).repeat(len(others[-1]), axis=0))
        self._parts, self._obstacles = np.concatenate(own), np.concatenate(others)
        self.now = gaps(self._parts, self._obstacles)

    @property
    def nearest_yaw(self) -> float:
        return float(self._obstacles[self.now.argmin(), 2])

    def least_gaps(self, paths: Floats) -> Floats:
        """By path and pair, from poses by path and step. The parts lie on the robot's x axis."""
        x, y, yaw = (paths[..., axis, None] for axis in range(3))
        ahead, _, _, *halves = self._parts.T
        columns = np.broadcast_arrays(
            x + ahead * np.cos(yaw), y + ahead * np.sin(yaw), yaw, *halves
        )
        return np.asarray(gaps(np.stack(columns, axis=-1), self._obstacles).min(axis=1))

    def way_out(self, margin: float) -> Floats:
        """A twist away from the nearest obstacle: zero at the margin, 1 m/s when touching it."""
        nearest = self.now.argmin()
        probed = self.least_gaps(_PROBE * np.eye(3)[:2, None])[:, nearest]
        depth = np.clip(1.0 - self.now[nearest] / margin, 0.0, 1.0)
        return np.append(depth * (probed - self.now[nearest]) / _PROBE, 0.0)


def _rim_speeds(twists: Floats, lever: float) -> Floats:
    """The speed of the fastest wheel, which is what the chassis limits."""
    return np.asarray(abs(twists) @ (1.0, 1.0, lever))


def _slower_and_sliding(wanted: Twist, obstacle_yaw: float) -> Floats:
    """Parts of a twist, split along the sides of the obstacle and along those of the robot."""
    twists = []
    for yaw in (math.remainder(obstacle_yaw, math.pi / 2), 0.0):
        along, across = rotate(wanted.vx, wanted.vy, -yaw)
        for first, second, turn in itertools.product(_SHARES, _SHARES, _TURN_SHARES):
            twists.append((*rotate(first * along, second * across, yaw), turn * wanted.yaw_rate))
    return np.array(list(dict.fromkeys(twists)))
