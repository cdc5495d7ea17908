"""Asks the adviser for a move, in the situation as the robot knows it."""

from rm_common.field import Colour, cell_centre
from rm_common.geometry import Point
from rm_common.piles import colours_of
from rm_mission.skills.context import Context
from rm_mission.skills.grasp_poses import is_tower
from rm_mission.stage_two.evasion import Evasion
from rm_planner import adviser
from rm_planner.adviser import Budget, Build, Move, Situation, Take, TimeModel, Unload, Wait
from rm_planner.rules import STAGE_TWO_SECONDS, Pile, Position, Side

_BUDGET = Budget(nodes=3000)  # the robot stands still while it thinks
_SHUNNED = 15.0  # s for which a place is avoided after a failure there
_TAKEN = 0.3  # m beyond the room kept to an opponent, within which there is no getting at a cell


class MoveSelector:
    """The adviser knows nothing of blocking, so a hopeless move gives way to a greedy one."""

    def __init__(self, context: Context, traffic: Evasion, side: Side) -> None:
        self._context, self._traffic, self._side = context, traffic, side
        limits, layers = context.settings, context.robot.lift.most_layers
        self._times = TimeModel(limits.path_speed, limits.acceleration, most_layers=layers)
        self._failures: dict[int | Colour | None, float] = {}
        self._opponent: Point | None = None
        adviser.warm_up()

    def note_failure(self, clock: float, move: Move) -> None:
        self._failures[_place(move)] = clock

    def choose(self, clock: float) -> Move:
        side, context, world = self._side, self._context, self._context.world
        load = tuple(colour for colour in context.arm.bricks if colour is not None)
        self._opponent = world.strangers.middle or self._opponent
        heaps = {cell for cell, stack in world.state.piles.items() if not is_tower(stack)}
        piles = {
            cell: Pile(colours_of(stack[:1] if cell in heaps else stack))
            for cell, stack in world.state.piles.items()
        }
        situation = Situation.at(Position(piles), max(STAGE_TWO_SECONDS - clock, 0.0))
        own = adviser.RobotState(context.pose.point, clock, load if side is Side.ATTACKERS else ())
        other = adviser.RobotState(self._opponent or situation.robot(side.opponent).point, clock)
        situation = situation.with_robot(side, own).with_robot(side.opponent, other)

        def possible(move: Move) -> bool:
            place = _place(move)
            if isinstance(place, int) and (
                place in heaps or self._traffic.crowded(cell_centre(place), _TAKEN)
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
