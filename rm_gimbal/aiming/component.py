"""The `aim` component: plates and the gimbal's state in, a plan for the barrel out."""

import bisect
import math
from collections import deque

import numpy as np

from rm_common import topics
from rm_common.armour import Team
from rm_common.camera import optical_axes
from rm_common.combat import AimPlan, GimbalState, LauncherState, Plates, RefereeState, Target
from rm_common.errors import InputError
from rm_common.runtime.component import OK, WARN, Component, Health, Host, Throttle
from rm_common.turret import GunCamera, Turret
from rm_gimbal.aiming import vehicle as v
from rm_gimbal.aiming.planner import Planner
from rm_gimbal.aiming.tracker import Tracker
from rm_gimbal.settings import AimSettings

_HISTORY = 50  # states of the gimbal
_MOST_AHEAD = 0.02  # s by which an image may be newer than the latest of them
_STALE = 0.5  # s
_MOST_PLATES = 32


class Aim(Component[AimSettings]):
    def __init__(self, host: Host, settings: AimSettings, robot: Turret) -> None:
        super().__init__(host, settings)
        self.tracker, self._planner = Tracker(), Planner(robot.gimbal.muzzle)
        self._lens = np.array([robot.camera.x, robot.camera.y, robot.camera.z])
        self._axes = optical_axes(robot.camera)
        self._history: deque[GimbalState] = deque(maxlen=_HISTORY)
        self._side: Team | None = None
        self._speed, self._heard = 0.0, -math.inf
        self._plan, self._target = host.outlet(topics.AIM_PLAN), host.outlet(topics.TARGET)
        self._markers, self._drawing = (
            host.outlet(topics.TARGET_MARKERS),
            Throttle(topics.TARGET_MARKERS),
        )
        host.listen(topics.GIMBAL_STATE, self._history.append, depth=_HISTORY)
        host.listen(topics.LAUNCHER_STATE, self._hear_launcher, depth=1)
        host.listen(topics.REFEREE_STATE, self._hear_referee, depth=1)
        host.listen(topics.PLATES, self._see, depth=5)

    @property
    def enemy(self) -> Team | None:
        if self._side is not None:
            return self._side.opponent
        return Team(self.settings.enemy) if self.settings.enemy else None

    def health(self) -> Health:
        figures: dict[str, object] = {"enemy": self.enemy and self.enemy.value}
        if self.enemy is None:
            return WARN, "it does not know the enemy's colour; set aim.enemy", figures
        if abs(self.host.now() - self._heard) > _STALE:
            return WARN, "no plates arrive with a stamp that the gimbal's states cover", figures
        if (track := self.tracker.track) is not None:
            figures["stamps are late by [s]"] = float(track.state[v.LATE])
        figures["chance of a hit"] = self._planner.chance * self.tracker.confirmed
        return OK, self.reason_to_hold() or "tracking", figures

    def reason_to_hold(self) -> str:
        if not self.tracker.confirmed:
            return f"it sees no enemy within aim.max_range, {self.settings.max_range:g} m"
        unlikely = self._planner.chance < self.settings.least_chance
        return "a hit is less likely than aim.least_chance" * unlikely

    def _hear_launcher(self, state: LauncherState) -> None:
        self._speed = state.muzzle_speed

    def _hear_referee(self, state: RefereeState) -> None:
        self._side = state.team

    def _see(self, seen: Plates) -> None:
        sound = all(
            len(plate.rays) == 8 and math.isfinite(sum(plate.rays)) for plate in seen.plates
        )
        if not (sound and len(seen.plates) <= _MOST_PLATES and 0.0 < seen.focal < math.inf):
            raise InputError(
                f"at most {_MOST_PLATES} plates, each with 8 rays, need a focal length"
            )
        if seen.stamp <= self._heard or (eye := self._eye(seen)) is None:
            return
        self._heard, own, tracker = seen.stamp, self._history[-1], self.tracker
        enemies = [plate for plate in seen.plates if plate.colour is self.enemy]
        tracker.update(seen.stamp, enemies, eye, own.assisted, self.settings)
        if tracker.track is not None and tracker.confirmed and self._speed > 0.0:
            self._plan(self._planner.plan(tracker.track, own, self._speed, self.settings))
        else:
            self._plan(AimPlan(own.stamp))
        self._target(target := self._target_at(seen.stamp))
        if self._markers.wanted and self._drawing.due(seen.stamp):
            self._markers(target)

    def _target_at(self, stamp: float) -> Target:
        if (track := self.tracker.track) is None:
            return Target(stamp)
        x, y, vx, vy, _, _, z, yaw, spin, radius, other, step, *_ = track.state.tolist()
        shape = (radius, other), (z, z + step), track.layout.large, track.layout.plates
        return Target(stamp, self.tracker.confirmed, x, y, vx, vy, yaw, spin, *shape)

    def _eye(self, seen: Plates) -> v.Eye | None:
        """From the states on either side of the exposure, each carried to it by its rates."""
        history = self._history
        if not (history and history[0].stamp <= seen.stamp <= history[-1].stamp + _MOST_AHEAD):
            return None
        index = bisect.bisect(history, seen.stamp, key=lambda state: state.stamp)
        before, after = history[index - 1], history[min(index, len(history) - 1)]
        share = (seen.stamp - before.stamp) / (after.stamp - before.stamp or math.inf)

        def carried(state: GimbalState) -> np.ndarray:
            values = np.array([state.yaw, state.pitch, state.roll, state.x, state.y])
            rates = np.array([state.yaw_rate, state.pitch_rate, 0.0, state.vx, state.vy])
            age = (seen.stamp - state.stamp) * (1 if after is before else 0.5)
            return np.asarray(values + rates * age)

        yaw, pitch, roll, x, y = ((1 - share) * carried(before) + share * carried(after)).tolist()
        right, down, forward = optical_axes(GunCamera(tilt=-pitch, yaw=yaw, roll=roll))
        gimbal = np.array([forward, -right, -down])
        left = (before.yaw_rate + share * (after.yaw_rate - before.yaw_rate)) * math.cos(pitch)
        turning = left, before.pitch_rate + share * (after.pitch_rate - before.pitch_rate)
        return v.Eye(self._lens @ gimbal + (x, y, 0.0), self._axes @ gimbal, seen.focal, turning)
