"""Asks the adviser for a move, in the situation as the robot knows it."""

from rm_common.field import Colour, cell_centre
from rm_common.geometry import Point
from rm_mission.skills.stacking import Stacking
from rm_mission.stage_two.evasion import KEEP_AWAY
from rm_nav.obstacle_tracker import ObstacleTracker
from rm_planner import adviser
from rm_planner.adviser import Budget, Build, Move, Situation, Take, TimeModel, Unload, Wait
from rm_planner.rules import STAGE_TWO_SECONDS, Side

_BUDGET = Budget(nodes=3000)  # the robot stands still while it thinks
_SHUNNED = 15.0  # s for which a place is avoided after a failure there
_TAKEN = KEEP_AWAY + 0.3  # m from an opponent to a cell that there is no getting at


class MoveSelector:
    """The adviser knows nothing of blocking, so a hopeless move gives way to a greedy one."""

    def __init__(self, side: Side, times: TimeModel, lookout: ObstacleTracker) -> None:
        self._side, self._times, self._lookout = side, times, lookout
        self._failures: dict[int | Colour | None, float] = {}
        self._opponent: Point | None = None
        adviser.warm_up()

    def note_failure(self, clock: float, move: Move) -> None:
        self._failures[_place(move)] = clock

    def choose(self, clock: float, here: Point, mason: Stacking) -> Move:
        side, lookout, survey = self._side, self._lookout, mason.survey
        load = tuple(colour for colour in mason.aboard if colour is not None)
        self._opponent = lookout.middle or self._opponent
        situation = Situation.at(survey.position(), max(STAGE_TWO_SECONDS - clock, 0.0))
        own = adviser.RobotState(here, clock, load if side is Side.ATTACKERS else ())
        other = adviser.RobotState(self._opponent or situation.robot(side.opponent).point, clock)
        situation = situation.with_robot(side, own).with_robot(side.opponent, other)

        def possible(move: Move) -> bool:
            place = _place(move)
            if isinstance(place, int) and (
                mason.in_doubt(place) or lookout.distance(cell_centre(place)) < _TAKEN
            ):
                return False
            return place not in self._failures or clock - self._failures[place] > _SHUNNED

        if possible(move := adviser.advise(situation, side, _BUDGET, self._times).move):
            return move
        others = (step.move for step in adviser.Game(self._times).steps(situation, side))
        return next(filter(possible, others), Wait())


def _place(move: Move) -> int | Colour | None:
    if isinstance(move, Build | Take):
        return move.cell
    return move.strip if isinstance(move, Unload) else None
