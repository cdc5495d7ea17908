"""What every robot's client does: it listens, drives by velocity, and stops when it ends."""

import atexit
import math
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from rm_api.errors import Cancelled, Failed, Refused, RobotError
from rm_api.link import Link
from rm_common import topics
from rm_common.geometry import Twist
from rm_common.messages import Driver, Mode
from rm_common.runtime.component import Value

SILENCE = 5.0  # s, after which a stream's latest value no longer holds
ANSWER_TIME = 0.15  # s for every state to show what has just happened
MEETING_TIME = 0.5  # s for nodes that we have heard to hear each other
STOPPING_TIME = 15.0  # s; a pick or a placing that has begun is finished first
_ALWAYS: tuple[topics.Topic[Any], ...] = topics.ODOM, topics.CHASSIS_STATE
_NEVER = -math.inf, -math.inf
_AT_REST = 0.03  # m/s and rad/s together
Self = TypeVar("Self", bound="Client")


def ros_link(namespace: str, timeout: float) -> Link:
    try:
        from rm_api.ros_link import RosLink
        from rm_common.ros.node import interface

        interface(topics.CHASSIS_STATE.type)
    except ModuleNotFoundError as error:
        raise Refused(f"{error}; source ROS 2 and your workspace's setup.bash") from None
    return RosLink(namespace, timeout)


class Client:
    """Lengths are in metres and angles in radians.

    A call returns once it has succeeded, and otherwise raises a `RobotError` with the cause.
    """

    def __init__(self, link: Link, watched: Iterable[topics.Topic[Any]]) -> None:
        self._link, self._heard = link, dict[topics.Topic[Any], tuple[float, Any]]()
        self._driving = _NEVER  # when the latest run of drives began and ended
        self._driven = self._closed = False
        self._drive = link.outlet(topics.DRIVE[Driver.CMD_VEL])
        for topic in [*_ALWAYS, *watched]:
            link.listen(topic, partial(self._hear, topic))
        atexit.register(self.close)
        _exit_on_signals()
        try:
            self._meet()
        except BaseException:
            self.close()
            raise

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the robot and let go of it. This also happens when the program ends."""
        if self._closed:
            return
        atexit.unregister(self.close)
        try:
            with suppress(RobotError):
                self.stop()
        finally:
            self._closed = True
            self._link.close()

    def enable(self) -> None:
        """Switch the motors on. It does not clear an emergency stop."""
        self.sleep(ANSWER_TIME)
        for node in self._motor_nodes():
            self._call(f"{node}/enable", True)
        self.sleep(ANSWER_TIME)

    def drive(
        self, vx: float = 0.0, vy: float = 0.0, yaw_rate: float = 0.0, *, seconds: float
    ) -> None:
        """Forward, left and counter-clockwise. It then brakes, unless another drive follows."""
        if not math.isfinite(vx + vy + yaw_rate):
            raise Refused("a speed must be finite")
        self._require_running(Refused)
        self._until(lambda: self._drive.wanted, SILENCE, "the chassis does not listen")
        began, self._driven, sent = self.time, True, -math.inf
        since, until = self._driving
        since = since if began < until + ANSWER_TIME else began  # short drives count as one
        self._driving = _NEVER
        try:
            while (now := self.time) < began + seconds - 1e-6:
                if now != sent:
                    sent = now
                    self._drive((0.0, Twist(vx, vy, yaw_rate)))  # it needs no common clock
                self._wait()
                self._check_drive(now - since)
            self._driving = since, now
        finally:
            self._drive((0.0, Twist()))

    def stop(self) -> None:
        """End what this program has begun, and wait until the robot stands."""
        if self._driven:
            self._driven = False
            self._drive((0.0, Twist()))
            self._until(self._is_at_rest, STOPPING_TIME, "the robot does not come to rest")

    def sleep(self, seconds: float) -> None:
        """By the robot's clock. In `Robot.simulated`, `time.sleep` lets no time pass."""
        end = self.time + seconds
        while self.time < end - 1e-6:
            self._wait()

    @property
    def time(self) -> float:
        """The robot's clock, in seconds."""
        return self._latest(topics.ODOM).stamp

    @property
    def velocity(self) -> Twist:
        """`vx`, `vy` and `yaw_rate`, in the robot's own frame."""
        return self._latest(topics.ODOM).twist

    def report(self) -> dict[str, Any]:
        """The referee's view, with the keys of `report.json`. Only a simulator has one."""
        return self._link.report()

    def _meet(self) -> None:
        self._latest(topics.CHASSIS_STATE)

    def _motor_nodes(self) -> list[str]:
        raise NotImplementedError

    def _call(self, service: str, *data: bool) -> None:
        if not (answer := self._link.call(service, *data)).success:
            raise Refused(answer.message)

    def _require_running(self, error: type[RobotError]) -> None:
        if (chassis := self._latest(topics.CHASSIS_STATE)).mode is not Mode.RUNNING:
            raise error(chassis.problem or "the chassis is not enabled")

    def _check_drive(self, seconds: float) -> None:
        self._require_running(Failed)
        driver = self._latest(topics.CHASSIS_STATE).driver
        if driver not in (None, Driver.CMD_VEL) and seconds > MEETING_TIME:
            raise Cancelled(f"the {driver.name.lower()} is driving")
        _, guard = self._heard.get(topics.GUARD_STATE, (0.0, None))
        if guard and guard.reason and _is_still(guard.twist) and seconds > ANSWER_TIME:
            raise Failed(guard.reason)

    def _is_at_rest(self) -> bool:
        driver = self._latest(topics.CHASSIS_STATE).driver
        return _is_still(self.velocity) or driver not in (None, Driver.CMD_VEL)

    def _hear(self, topic: topics.Topic[Any], value: object) -> None:
        self._heard[topic] = self._link.clock(), value

    def _latest(self, topic: topics.Topic[Value]) -> Value:
        self._until(
            lambda: topic in self._heard,
            self._link.patience,
            f"nothing is heard on {topic.name}; is its node launched, in this namespace?",
        )
        when, value = self._heard[topic]
        if topic.qos is not topics.Qos.LATCHED and self._link.clock() - when > SILENCE:
            raise Failed(f"{topic.name} has gone silent")
        latest: Value = value
        return latest

    def _until(self, condition: Callable[[], bool], seconds: float, complaint: str) -> None:
        deadline = self._link.clock() + seconds
        while not condition():
            if self._link.clock() > deadline:
                raise Failed(complaint)
            self._wait()

    def _wait(self) -> None:
        if self._closed:
            raise Refused("the robot has been closed")
        self._link.wait()


def _is_still(twist: Twist) -> bool:
    return twist.speed + abs(twist.yaw_rate) < _AT_REST


def _exit_on_signals() -> None:
    """By default, `kill` or a closed terminal would end the program with no clean-up."""
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda number, _: sys.exit(128 + number))
