"""The infantry, the sentry and the drone, as blocking calls."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from rm_api.client import ANSWER_TIME, SILENCE, Client, ros_link
from rm_api.errors import Failed, Refused
from rm_api.link import Link
from rm_common import topics
from rm_common.combat import (
    FlightCommand,
    GimbalCommand,
    GimbalState,
    LauncherState,
    Plate,
    RefereeState,
    Target,
)
from rm_common.errors import InputError
from rm_common.geometry import Pose, Twist, wrap
from rm_common.messages import DriveMode, Mode
from rm_robots.fighters import FIGHTERS

_WATCHED: tuple[topics.Topic[Any], ...] = (
    *(topics.GIMBAL_STATE, topics.LAUNCHER_STATE, topics.REFEREE_STATE),
    *(topics.PLATES, topics.TARGET, topics.FLIGHT_STATE),
)
_POINTING = 0.005  # rad from where it should look
_STILL_SEEN = 0.3  # s
_MODES = {
    "follow": DriveMode(by_gimbal=True, follow=True),
    "free": DriveMode(by_gimbal=True),
    "spin": DriveMode(by_gimbal=True, spin=True),
    "plain": DriveMode(),
}
_THERE, _FLYING = 0.08, 20.0  # m from its goal, and s to get there
_FARTHEST = 100.0  # m
Self = TypeVar("Self", bound="Fighter")


class Fighter(Client):
    """What it was last told to do with its gimbal goes on during every later call.

    On a real robot, a ball leaves only while a person also holds the remote's trigger.
    """

    KIND: str

    def __init__(self, link: Link) -> None:
        self._command, self._steer = GimbalCommand(), link.outlet(topics.GIMBAL_COMMAND)
        self._has_armed = self._steering = False
        super().__init__(link, _WATCHED)

    @classmethod
    def simulated(
        cls: type[Self],
        target: str | None = None,
        distance: float | None = None,
        *,
        seed: int | None = None,
        config: str | Path | None = None,
        settings: Mapping[str, Any] = {},
    ) -> Self:
        """On the range, facing a target such as `rmbot range` has."""
        from rm_api.duel_link import RangeLink  # loads MuJoCo

        named = {"sim.target": target, "sim.distance": distance, "sim.seed": seed}
        changes = {
            **settings,
            **{name: value for name, value in named.items() if value is not None},
        }
        try:
            return cls(RangeLink(FIGHTERS[cls.KIND], config, changes))
        except InputError as error:
            raise Refused(str(error)) from None

    @classmethod
    def ros(cls: type[Self], namespace: str = "", *, timeout: float = 120.0) -> Self:
        """A launched robot, real or simulated. Its nodes may take `timeout` seconds to start."""
        return cls(ros_link(namespace, timeout))

    def arm(self) -> None:
        """Spin the friction wheels up. The launcher is disarmed when the program ends."""
        self._tell(trigger=False)
        self.sleep(ANSWER_TIME)
        self._call("launcher/arm", True)
        self._has_armed = True
        self.sleep(ANSWER_TIME)

    def disarm(self) -> None:
        self._tell(trigger=False)
        self._call("launcher/arm", False)
        self._has_armed = False

    def look(self, yaw: float, pitch: float = 0.0) -> None:
        """Point the barrel. A yaw of 0 is where it pointed at the start, and pitch is upward."""
        self._require_gimbal(yaw + pitch)
        self._tell(yaw=yaw, pitch=pitch, yaw_rate=0.0, pitch_rate=0.0, assist=False)

        def there() -> bool:
            state = self._require_gimbal(0.0, Failed)
            return math.hypot(wrap(state.yaw - yaw), state.pitch - pitch) < _POINTING

        self._until(there, SILENCE, "the barrel cannot point there")

    def turn(self, yaw_rate: float = 0.0, pitch_rate: float = 0.0) -> None:
        """Keep the barrel turning, whenever the assist is not following a target."""
        self._require_gimbal(yaw_rate + pitch_rate)
        self._tell(yaw=None, pitch=None, yaw_rate=yaw_rate, pitch_rate=pitch_rate)

    def assist(self, on: bool = True) -> None:
        """Follow the target while there is one, and hold fire until a ball will hit."""
        self._tell(assist=on, yaw=None, pitch=None)

    def trigger(self, held: bool = True) -> None:
        """Keep firing, as fast as the heat allows."""
        if held and not self.launcher.armed:
            raise Refused(self.launcher.problem or "the launcher is not armed")
        self._tell(trigger=held, single=False)

    def fire(self, shots: int = 1, timeout: float = 10.0) -> None:
        """Fire so many balls, one at a time."""
        end = self.time + timeout
        for _ in range(shots):
            before = self.launcher.shots
            self.trigger()
            self._tell(single=True)
            try:
                while (state := self.launcher).shots == before:
                    if not state.armed or self.time > end:
                        raise Failed(state.problem or self._why_no_shot(state))
                    self._wait()
            finally:
                self._tell(trigger=False)
            self.sleep(2 * topics.ODOM.period)

    def stop(self) -> None:
        """Let go of the gimbal, disarm what this program has armed, and wait until it stands."""
        if self._steering:
            self._command = GimbalCommand()
            self._steer(self._command)
        if self._has_armed:
            self.disarm()
        super().stop()

    @property
    def pose(self) -> Pose:
        """By odometry, from where it started. It drifts."""
        return self._latest(topics.ODOM).pose

    @property
    def gimbal(self) -> GimbalState:
        return self._latest(topics.GIMBAL_STATE)

    @property
    def launcher(self) -> LauncherState:
        return self._latest(topics.LAUNCHER_STATE)

    @property
    def referee(self) -> RefereeState:
        """`health`, `heat`, `running`, `team` and the rest that the referee system tells."""
        return self._latest(topics.REFEREE_STATE)

    @property
    def plates(self) -> list[Plate]:
        """Of both sides, in the latest image."""
        return list(self._latest(topics.PLATES).plates)

    @property
    def target(self) -> Target | None:
        """The enemy that is tracked, if one is."""
        _, target = self._heard.get(topics.TARGET, (0.0, None))
        seen = target and target.confirmed and self.time - target.stamp < _STILL_SEEN
        return target if seen else None

    def _motor_nodes(self) -> list[str]:
        return [FIGHTERS[self.KIND].carrier.name, "gimbal"]

    def _tell(self, **changes: Any) -> None:
        if not self._steering:
            self._until(lambda: self._steer.wanted, SILENCE, "the gimbal does not listen")
        self._command, self._steering = replace(self._command, **changes), True
        self._steer(self._command)

    def _require_gimbal(
        self, number: float, error: type[Refused | Failed] = Refused
    ) -> GimbalState:
        if not math.isfinite(number):
            raise Refused("an angle or a rate must be finite")
        if (state := self.gimbal).mode is not Mode.RUNNING:
            raise error(state.problem or "the gimbal is not enabled")
        return state

    def _why_no_shot(self, state: LauncherState) -> str:
        if not state.armed:
            return "the launcher has been disarmed"
        if self._command.assist and self.target is None:
            return "the assist has no target"
        return "no ball left in time; on a real robot, a person must hold the trigger"

    def _wait(self) -> None:
        if self._steering and not self._closed:
            self._steer(self._command)
        super()._wait()


class Infantry(Fighter):
    KIND = "infantry"

    def __init__(self, link: Link) -> None:
        self._mode, self._set_mode, self._moving = (
            _MODES["plain"],
            link.outlet(topics.DRIVE_MODE),
            False,
        )
        super().__init__(link)

    def chassis_mode(self, mode: str) -> None:
        """`follow`, `free` or `spin`, in which forward is where the barrel points; or `plain`."""
        if mode not in _MODES:
            raise Refused(f"the mode must be one of {', '.join(_MODES)}, not {mode!r}")
        self._until(lambda: self._set_mode.wanted, SILENCE, "the chassis does not listen")
        self._mode, self._driven = _MODES[mode], True
        self._set_mode(self._mode)

    def drive(
        self, vx: float = 0.0, vy: float = 0.0, yaw_rate: float = 0.0, *, seconds: float
    ) -> None:
        self._moving = True
        try:
            super().drive(vx, vy, yaw_rate, seconds=seconds)
        finally:
            self._moving = False

    def stop(self) -> None:
        if self._mode.by_gimbal:
            self.chassis_mode("plain")
        super().stop()

    def _wait(self) -> None:
        if self._mode.by_gimbal and not (self._moving or self._closed):
            self._drive((0.0, Twist()))  # it follows or spins only while it is driven
        super()._wait()


class Sentry(Fighter):
    """`drive` moves it along its rail. Launch it with `patrol:=false`."""

    KIND = "sentry"


class Drone(Fighter):
    KIND = "drone"

    def __init__(self, link: Link) -> None:
        self._fly = link.outlet(topics.FLIGHT_COMMAND)
        super().__init__(link)

    @property
    def place(self) -> tuple[float, ...]:
        """x, y and z, from its pad."""
        return self._latest(topics.FLIGHT_STATE).place

    def fly_to(self, x: float, y: float, z: float) -> None:
        if not math.hypot(x, y, z) < _FARTHEST:
            raise Refused("x, y and z must be finite, and near")
        self._require_running(Refused)
        began, place = self.time, (x, y, z)
        while math.dist(self.place, place) > _THERE:
            self._fly(FlightCommand(place=place))
            self._wait()
            self._require_running(Failed)
            state = self._latest(topics.FLIGHT_STATE)
            at_its_limit = (
                math.dist(state.place, state.goal) < _THERE < math.dist(state.goal, place)
            )
            if self.time > began + (2.0 if at_its_limit else _FLYING):
                raise Failed(
                    "it cannot get there; the tether, the floor or the guide is in the way"
                )

    def _is_at_rest(self) -> bool:
        return self.velocity.speed < 3 * _THERE  # in gusts it is never still
