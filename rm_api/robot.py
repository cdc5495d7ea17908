"""The robot, as blocking calls."""

import atexit
import math
import signal
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rm_api.errors import Cancelled, Failed, Refused, RobotError
from rm_api.link import Link
from rm_api.sight import Detection, Detector, Picture
from rm_common import actions, topics
from rm_common.actions import Action, Goal, Request
from rm_common.errors import InputError
from rm_common.field import Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import ArmAction, Driver, Grip, Mode, Observation, Outcome
from rm_common.ros.records import codec
from rm_common.runtime.component import Value

_WATCHED: tuple[topics.Topic[Any], ...] = (
    *(topics.ODOM, topics.CHASSIS_STATE, topics.GUARD_STATE, topics.LOCALISATION, topics.ARM_STATE),
    *(topics.DETECTIONS, topics.MOUNT, topics.PLAN, topics.PLANNER_STATE, topics.MISSION_STATE),
)
_BEFORE_A_SKILL = {
    topics.MISSION_STATE,
    topics.PLANNER_STATE,
    topics.LOCALISATION,
    topics.DETECTIONS,
}
_NO_DETECTOR_WANTED = "the vision node takes no detections; launch with detector:=false"
_ERRORS = {Outcome.REFUSED: Refused, Outcome.FAILED: Failed, Outcome.CANCELLED: Cancelled}
_SILENCE = 5.0  # s, after which a stream's latest value no longer holds
_ANSWER_TIME = 0.15  # s for every state to show what has just happened
_MEETING_TIME = 0.5  # s for nodes that we have heard to hear each other
_STOPPING_TIME = 15.0  # s; a pick or a placing that has begun is finished first
_NEVER = -math.inf, -math.inf
_AT_REST = 0.03  # m/s and rad/s together


class Robot:
    """Make one with `simulated` or `ros`. Lengths are in metres and angles in radians.

    A call returns once it has succeeded, and otherwise raises a `RobotError` with the cause.
    """

    def __init__(self, link: Link, detector: Detector | None = None) -> None:
        self._link, self._detector = link, detector
        self._heard: dict[topics.Topic[Any], tuple[float, Any]] = {}
        self._goal: Goal[Any] | None = None
        self._driving = _NEVER  # when the latest run of drives began and ended
        self._picture: Picture | None = None
        self._watching = self._met = self._driven = self._closed = False
        self._drive = link.outlet(topics.DRIVE[Driver.CMD_VEL])
        for topic in _WATCHED:
            link.listen(topic, partial(self._hear, topic))
        if detector is not None:
            self._found = link.outlet(topics.GIVEN_DETECTIONS)
            self._watch_camera()
        atexit.register(self.close)
        _exit_on_signals()
        try:
            self._latest(topics.CHASSIS_STATE)
            if detector is not None:
                self._until(lambda: self._found.wanted, link.patience, _NO_DETECTOR_WANTED)
        except BaseException:
            self.close()
            raise

    @classmethod
    def simulated(
        cls,
        board: int | None = None,
        *,
        castles: str | Path | None = None,
        seed: int | None = None,
        world: str = "standard",
        config: str | Path | None = None,
        settings: Mapping[str, Any] = {},
        detector: Detector | None = None,
        out: str | Path | None = None,
    ) -> "Robot":
        """A robot in its start corner. `out` is a folder for the report and its pictures."""
        from rm_api.simulated_link import SimulatedLink, simulated_settings  # loads MuJoCo

        named = {"planner.board": board, "planner.castles_file": castles, "sim.seed": seed}
        named |= {"sim.out": out}
        changes = {name: value for name, value in named.items() if value is not None}
        changes |= {"vision.detector": False} if detector else {}
        try:
            link = SimulatedLink(simulated_settings(config, world, {**settings, **changes}))
        except InputError as error:
            raise Refused(str(error)) from None
        return cls(link, detector)

    @classmethod
    def ros(
        cls, namespace: str = "", *, detector: Detector | None = None, timeout: float = 120.0
    ) -> "Robot":
        """A launched robot, real or simulated. Its nodes may take `timeout` seconds to start."""
        try:
            from rm_api.ros_link import RosLink

            link = RosLink(namespace, timeout)
            return cls(link, detector)
        except ModuleNotFoundError as error:
            raise Refused(f"{error}; source ROS 2 and your workspace's setup.bash") from None

    def __enter__(self) -> "Robot":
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
        self.sleep(_ANSWER_TIME)
        for node in ("chassis", *["arm"] * (topics.ARM_STATE in self._heard)):
            if not (answer := self._link.call(f"{node}/enable", True)).success:
                raise Refused(answer.message)
        self.sleep(_ANSWER_TIME)

    def home(self) -> None:
        """Home the arm if that is needed, and find the robot's place. Every skill begins so."""
        self._skill(actions.HOME, actions.Home())

    def go_to(self, x: float, y: float, yaw: float = 0.0) -> None:
        if not math.isfinite(x + y + yaw):
            raise Refused("x, y and yaw must be finite")
        self._skill(actions.GO_TO, Pose(x, y, yaw))

    def pick(self, colour: str) -> None:
        """Drive to that colour's supply, line up on a brick and take it."""
        self._skill(actions.PICK, actions.Pick(_word(Colour, colour)))

    def place(self, cell: int) -> None:
        """Lay the brick that was picked last."""
        if cell != int(cell) or abs(cell) >= 2**31:
            raise Refused(f"there is no cell {cell}")
        self._skill(actions.PLACE, actions.Place(int(cell)))

    def play(self) -> None:
        """Lay the rest of the plan."""
        self._skill(actions.PLAY, actions.Play())

    def move_arm(
        self, action: str, colour: str | None = None, layer: int = 0, grip: str = "sides"
    ) -> None:
        """One move where the robot stands: home, pick, stow, fetch, place, park or squeeze."""
        words = _word(ArmAction, action), _word(Colour, colour) if colour else None
        self._pursue(actions.MOVE_ARM, actions.MoveArm(*words, layer, _word(Grip, grip)))

    def drive(
        self, vx: float = 0.0, vy: float = 0.0, yaw_rate: float = 0.0, *, seconds: float
    ) -> None:
        """Forward, left and counter-clockwise. It then brakes, unless another drive follows."""
        if not math.isfinite(vx + vy + yaw_rate):
            raise Refused("a speed must be finite")
        self._require_running(Refused)
        self._until(lambda: self._drive.wanted, _SILENCE, "the chassis does not listen")
        began, self._driven, sent = self.time, True, -math.inf
        since, until = self._driving
        since = since if began < until + _ANSWER_TIME else began  # short drives count as one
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
        if (goal := self._goal) is not None:
            goal.cancelling = True
            self._until(lambda: not goal.running, _STOPPING_TIME, "the goal does not end")
            self._goal = None
        if self._driven:
            self._driven = False
            self._drive((0.0, Twist()))
            self._until(self._is_at_rest, _STOPPING_TIME, "the robot does not come to rest")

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
    def pose(self) -> Pose:
        """`x`, `y` and `yaw` on the map. It is only a guess while the robot is `lost`."""
        to_map = self._latest(topics.LOCALISATION).odom_in_map
        return to_map.compose(self._latest(topics.ODOM).pose)

    @property
    def lost(self) -> str:
        """Why the robot does not trust its pose, or "" if it does."""
        return self._latest(topics.LOCALISATION).lost

    @property
    def velocity(self) -> Twist:
        """`vx`, `vy` and `yaw_rate`, in the robot's own frame."""
        return self._latest(topics.ODOM).twist

    @property
    def load(self) -> list[str | None]:
        """The colours of the bricks aboard. The last comes out first, and None is unknown."""
        return [colour and colour.value for colour in self._latest(topics.ARM_STATE).bricks]

    @property
    def detections(self) -> list[Detection]:
        """The bricks and castles in the latest image."""
        return list(map(Detection.of, self._latest(topics.DETECTIONS).detections))

    @property
    def castles(self) -> dict[int, str]:
        """Each castle's cell and colour."""
        return {cell: colour.value for cell, colour in self._latest(topics.PLAN).castles.items()}

    @property
    def roads(self) -> list[list[int]]:
        """The plan: each road's cells in order, with a castle at each end."""
        return list(map(list, self._latest(topics.PLAN).roads))

    @property
    def laid(self) -> list[int]:
        """The cells in which the robot has laid a brick."""
        return list(self._latest(topics.MISSION_STATE).laid)

    def camera(self) -> Picture:
        """The next image."""
        self._watch_camera()
        before = self._picture
        self._until(lambda: self._picture is not before, _SILENCE, "no images arrive")
        assert self._picture is not None
        return self._picture

    def report(self) -> dict[str, Any]:
        """The referee's view, with the keys of `report.json`. Only a simulator has one."""
        return self._link.report()

    def _skill(self, action: Action[Request], request: Request) -> None:
        if not self._met:  # if a node stays silent, the mission will name it
            with suppress(Failed):
                self._until(lambda: self._heard.keys() >= _BEFORE_A_SKILL, self._link.patience, "")
            self.sleep(_MEETING_TIME)
            self._met = True
        self._pursue(action, request)

    def _pursue(self, action: Action[Request], request: Request) -> None:
        self.stop()
        self._goal = goal = self._link.send_goal(action, request)
        try:
            while goal.running:
                self._wait()
        finally:
            with suppress(RobotError):
                self.stop()
        if goal.outcome in _ERRORS:
            raise _ERRORS[goal.outcome](goal.reason)
        self.sleep(_ANSWER_TIME)

    def _require_running(self, error: type[RobotError]) -> None:
        if (chassis := self._latest(topics.CHASSIS_STATE)).mode is not Mode.RUNNING:
            raise error(chassis.problem or "the chassis is not enabled")

    def _check_drive(self, seconds: float) -> None:
        self._require_running(Failed)
        driver = self._latest(topics.CHASSIS_STATE).driver
        if driver not in (None, Driver.CMD_VEL) and seconds > _MEETING_TIME:
            raise Cancelled(f"the {driver.name.lower()} is driving")
        _, guard = self._heard.get(topics.GUARD_STATE, (0.0, None))
        if guard and guard.reason and _is_still(guard.twist) and seconds > _ANSWER_TIME:
            raise Failed(guard.reason)

    def _is_at_rest(self) -> bool:
        driver = self._latest(topics.CHASSIS_STATE).driver
        return _is_still(self.velocity) or driver not in (None, Driver.CMD_VEL)

    def _watch_camera(self) -> None:
        if not self._watching:
            self._watching = True
            self._link.listen(topics.CAMERA_INFO, partial(self._hear, topics.CAMERA_INFO))
            self._link.listen(topics.IMAGE, self._see)

    def _see(self, stamped: tuple[float, Any]) -> None:
        if topics.CAMERA_INFO in self._heard and topics.MOUNT in self._heard:
            (_, lens), mount = self._heard[topics.CAMERA_INFO][1], self._heard[topics.MOUNT][1]
            self._picture = picture = Picture(stamped[0], stamped[1].copy(), lens, mount)
            if (detector := self._detector) is not None:
                self._detector = None  # so that one which raises does not hinder the stop
                found = tuple(each.as_message() for each in detector(picture))
                self._detector = detector
                self._found(Observation(picture.stamp, found, (), mount, complete=False))

    def _hear(self, topic: topics.Topic[Any], value: object) -> None:
        self._heard[topic] = self._link.clock(), value

    def _latest(self, topic: topics.Topic[Value]) -> Value:
        self._until(
            lambda: topic in self._heard,
            self._link.patience,
            f"nothing is heard on {topic.name}; is its node launched, in this namespace?",
        )
        when, value = self._heard[topic]
        if topic.qos is not topics.Qos.LATCHED and self._link.clock() - when > _SILENCE:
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


def _word(kind: Any, text: str) -> Any:
    """The member of an enum that has this name."""
    try:
        return codec(kind).read(str(text))
    except InputError as error:
        raise Refused(str(error)) from None


def _is_still(twist: Twist) -> bool:
    return twist.speed + abs(twist.yaw_rate) < _AT_REST


def _exit_on_signals() -> None:
    """By default, `kill` or a closed terminal would end the program with no clean-up."""
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, lambda number, _: sys.exit(128 + number))
