"""Every action: something that takes time, and that can fail or be cancelled."""

import builtins
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import ArmAction, Grip, Outcome

Request = TypeVar("Request")


@dataclass(frozen=True, eq=False)
class Action(Generic[Request]):
    name: str
    type: str
    request: builtins.type[Request]


@dataclass(eq=False)
class Goal(Generic[Request]):
    """One request. The component that carries it out fills it in, and its sender watches it."""

    request: Request
    outcome: Outcome = Outcome.RUNNING
    reason: str = ""  # why it did not succeed
    feedback: Any = None
    cancelling: bool = False  # the only field that the sender sets

    @property
    def running(self) -> bool:
        return self.outcome is Outcome.RUNNING

    def end(self, outcome: Outcome, reason: str = "") -> None:
        self.reason = reason  # first, as another thread may be watching the outcome
        self.outcome = outcome


@dataclass(frozen=True)
class Home:
    """Get ready for any other skill."""


@dataclass(frozen=True)
class Pick:
    colour: Colour


@dataclass(frozen=True)
class Place:
    cell: int


@dataclass(frozen=True)
class Stack:
    cell: int


@dataclass(frozen=True)
class Play:
    """The whole of a stage."""


@dataclass(frozen=True)
class SkillFeedback:
    activity: str
    pose: Pose  # on the map
    laid: tuple[int, ...]  # cells


@dataclass(frozen=True)
class MoveArm:
    """The fields are those of an `ArmRequest`."""

    action: ArmAction
    colour: Colour | None = None
    layer: int = 0
    grip: Grip = Grip.SIDES
    beside: bool = False


@dataclass(frozen=True)
class ArmFeedback:
    phase: str


SkillRequest = Home | Pose | Pick | Place | Stack

HOME = Action("home", "rm_robot/action/Home", Home)
GO_TO = Action("go_to", "rm_robot/action/GoTo", Pose)
PICK = Action("pick", "rm_robot/action/Pick", Pick)
PLACE = Action("place", "rm_robot/action/Place", Place)
STACK = Action("stack", PLACE.type, Stack)
PLAY = Action("play", "rm_robot/action/Play", Play)
MOVE_ARM = Action("arm/move", "rm_robot/action/MoveArm", MoveArm)
SKILLS: tuple[Action[Any], ...] = HOME, GO_TO, PICK, PLACE
