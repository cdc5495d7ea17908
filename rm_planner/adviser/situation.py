"""All that advice depends on: the field, the clock and the two robots."""

from dataclasses import dataclass, replace

from rm_common.errors import InputError
from rm_common.field import Colour
from rm_common.geometry import Point
from rm_common.supply import START_POSES
from rm_planner.rules import BUILDING_SECONDS, STAGE_TWO_SECONDS, Position, Side

DEFENDERS_CORNER = START_POSES["yellow-blue"].point
ATTACKERS_CORNER = START_POSES["green-red"].point


@dataclass(frozen=True)
class RobotState:
    """A side's robot, as it will be when it has finished its present move."""

    point: Point  # in the map frame
    free_at: float  # seconds since stage two began
    load: tuple[Colour, ...] = ()  # an attacker's bricks, in the order that they were stowed


@dataclass(frozen=True)
class Situation:
    """`position` already shows the result of any move that a robot is still busy with."""

    position: Position
    defender: RobotState
    attacker: RobotState

    @classmethod
    def at(
        cls,
        position: Position,
        seconds_left: float = STAGE_TWO_SECONDS,
        defender: Point = DEFENDERS_CORNER,
        attacker: Point = ATTACKERS_CORNER,
        load: tuple[Colour, ...] = (),
    ) -> "Situation":
        """Both robots idle, with so long left of building and raid together."""
        if not 0 <= seconds_left <= STAGE_TWO_SECONDS:
            raise InputError(
                f"the time left is from 0 to {STAGE_TWO_SECONDS:g} s, not {seconds_left:g}"
            )
        now = STAGE_TWO_SECONDS - seconds_left
        return cls(
            position,
            RobotState(defender, now),
            RobotState(attacker, max(now, BUILDING_SECONDS), load),
        )

    def robot(self, side: Side) -> RobotState:
        return self.defender if side is Side.DEFENDERS else self.attacker

    def with_robot(self, side: Side, robot: RobotState) -> "Situation":
        if side is Side.DEFENDERS:
            return replace(self, defender=robot)
        return replace(self, attacker=robot)

    @property
    def to_move(self) -> Side | None:
        """Whichever is free first, the defenders on a tie, or None when time is up for both."""
        side = min(Side, key=lambda side: self.robot(side).free_at)
        return side if self.robot(side).free_at < STAGE_TWO_SECONDS else None
