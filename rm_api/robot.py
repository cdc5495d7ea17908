"""The bricklayer, as blocking calls."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rm_api.client import ANSWER_TIME, MEETING_TIME, SILENCE, STOPPING_TIME, Client, ros_link
from rm_api.errors import Cancelled, Failed, Refused, RobotError
from rm_api.link import Link
from rm_api.sight import Detection, Detector, Picture
from rm_common import actions, topics
from rm_common.actions import Action, Goal, Request
from rm_common.errors import InputError
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import ArmAction, Grip, Observation, Outcome
from rm_common.ros.records import codec

_WATCHED: tuple[topics.Topic[Any], ...] = (
    *(topics.GUARD_STATE, topics.LOCALISATION, topics.ARM_STATE),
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


class Robot(Client):
    """The bricklayer. Make one with `simulated` or `ros`."""

    def __init__(self, link: Link, detector: Detector | None = None) -> None:
        self._detector, self._watching, self._met = detector, False, False
        self._goal: Goal[Any] | None = None
        self._picture: Picture | None = None
        super().__init__(link, _WATCHED)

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
        return cls(ros_link(namespace, timeout), detector)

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

    def stop(self) -> None:
        if (goal := self._goal) is not None:
            goal.cancelling = True
            self._until(lambda: not goal.running, STOPPING_TIME, "the goal does not end")
            self._goal = None
        super().stop()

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
        self._until(lambda: self._picture is not before, SILENCE, "no images arrive")
        assert self._picture is not None
        return self._picture

    def _meet(self) -> None:
        if self._detector is not None:
            self._found = self._link.outlet(topics.GIVEN_DETECTIONS)
            self._watch_camera()
        super()._meet()
        if self._detector is not None:
            self._until(lambda: self._found.wanted, self._link.patience, _NO_DETECTOR_WANTED)

    def _motor_nodes(self) -> list[str]:
        return ["chassis", *["arm"] * (topics.ARM_STATE in self._heard)]

    def _skill(self, action: Action[Request], request: Request) -> None:
        if not self._met:  # if a node stays silent, the mission will name it
            with suppress(Failed):
                self._until(lambda: self._heard.keys() >= _BEFORE_A_SKILL, self._link.patience, "")
            self.sleep(MEETING_TIME)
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
        self.sleep(ANSWER_TIME)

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


def _word(kind: Any, text: str) -> Any:
    """The member of an enum that has this name."""
    try:
        return codec(kind).read(str(text))
    except InputError as error:
        raise Refused(str(error)) from None
