"""The `planner` component: the one maker of plans."""

from dataclasses import replace

from rm_common import topics
from rm_common.alliance import alliance_starts
from rm_common.base import Sensors
from rm_common.errors import InputError
from rm_common.limits import SpeedLimits
from rm_common.messages import FieldPlan, Marks, PlannerState, Replan
from rm_common.ros import markers
from rm_common.runtime.component import ERROR, OK, WARN, Component, Health, Host, Reply
from rm_planner import tiling, trips
from rm_planner.board import Board
from rm_planner.castle_file import one_board, parse_boards
from rm_planner.pace import Pace
from rm_planner.plan import Plan
from rm_planner.settings import LAYOUT, PlannerSettings
from rm_planner.strategy import plan_for_time

NO_LAYOUT = "no layout yet: set `board` or `castles`, or publish 16 cells on `layout`"


class Planner(Component[PlannerSettings]):
    """It chooses a tiling for each layout, and keeps to it for as long as the marks allow."""

    def __init__(
        self, host: Host, settings: PlannerSettings, limits: SpeedLimits, sensors: Sensors
    ) -> None:
        super().__init__(host, settings)
        self.plan: Plan | None = None
        self.schedule = trips.Schedule()  # by which the tiling was chosen
        self.published = FieldPlan({}, {}, ())
        self._chosen: Plan | None = None  # before any mark
        self._marks, self._pace = Marks(), Pace.of(limits.with_sensors(sensors))
        self._level, self._summary = WARN, NO_LAYOUT
        self._blocked: tuple[int, ...] = ()
        self._starting = True
        tiling.warm_up()  # compiles now, rather than when a match is waiting
        trips.warm_up()
        host.listen(topics.REPLAN, self._replan, depth=1)
        if settings.standby:  # the topics of the plan are shared with the ally, and are its own
            self._plan, self._starting = host.outlet(topics.OWN_PLAN), False
            self._level, self._summary = OK, "standing by for the ally's planner"
            return
        self._plan, self._markers = host.outlet(topics.PLAN), host.outlet(topics.PLAN_MARKERS)
        self._state = host.outlet(topics.PLANNER_STATE)
        self._take_layout(settings.layout())
        self._starting = False
        host.listen(topics.LAYOUT, self._take_cells)
        host.listen(topics.MARKS, self._take_marks)
        host.listen(topics.GIVEN_PLAN, self._pass_on)
        host.listen(topics.SPEED_LIMITS, self._take_limits)
        host.serve("planner/plan", self._answer)

    def configure(self, settings: PlannerSettings) -> None:
        """A new start or time keeps a layout that came on a topic."""
        kept = all(getattr(settings, name) == getattr(self.settings, name) for name in LAYOUT)
        if settings.standby:
            super().configure(settings)
        elif self._marks.castles and kept:
            super().configure(settings)
            self._choose()
        else:
            board = settings.layout()
            super().configure(settings)
            self._take_layout(board)

    def health(self) -> Health:
        return self._level, self._summary, {}

    def _take_layout(self, board: Board | None) -> None:
        self._marks = Marks(0, board.castles if board else {})
        self._choose()

    def _take_cells(self, cells: list[int]) -> None:
        try:
            self._take_layout(one_board(parse_boards(" ".join(map(str, cells)), "layout")))
        except InputError as error:
            # The old plan is withdrawn too: it is not of the field that the sender has in mind.
            self._take_layout(None)
            self._level, self._summary = ERROR, str(error)

    def _take_marks(self, marks: Marks) -> None:
        _check(marks)
        self._marks, before = marks, self._marks
        if not marks.laid:  # a new match
            self._blocked = ()
        if marks.castles != before.castles or self.plan is None:
            self._choose()
        else:
            # When a wrong mark is taken back, the first choice may hold again.
            only_added = before.laid.items() <= marks.laid.items()
            self._announce(self.plan if only_added else self._chosen)

    def _replan(self, request: Replan) -> None:
        _check(marks := Marks(self._marks.number, request.castles, request.laid))
        if not set(request.blocked) <= set(Board(marks.castles).free_cells):
            raise InputError("a blocked cell is off the field or holds a castle")
        self._marks, before, self._blocked = marks, self._marks, request.blocked
        if marks.castles != before.castles or self.plan is None:
            self._chosen = self.plan = tiling.plan_board(Board(marks.castles))
        self._announce(self.plan)

    def _take_limits(self, limits: SpeedLimits) -> None:
        self._pace, before = Pace.of(limits), self._pace
        if self._pace != before and self.plan is not None:
            self._choose()

    def _pass_on(self, plan: FieldPlan) -> None:
        """Another program's plan. A latched topic must have one publisher."""
        _check(marks := Marks(0, plan.castles))
        self._marks, self.plan = marks, None
        self._level, self._summary = (
            (OK, "following a given plan") if plan.castles else (WARN, NO_LAYOUT)
        )
        self._publish(plan, PlannerState(marks))

    def _answer(self) -> Reply:
        if self._marks.castles:
            self._choose()
        return Reply(bool(self._marks.castles), self._summary)

    def _choose(self) -> None:
        settings, self._chosen, self._blocked = self.settings, None, ()
        if self._marks.castles and settings.robots:
            starts = alliance_starts(settings.start, settings.robots)
            self._chosen, self.schedule = plan_for_time(
                Board(self._marks.castles), starts, settings.time_limit, self._pace
            )
        elif self._marks.castles:
            self._chosen = tiling.plan_board(Board(self._marks.castles))
        self._announce(self._chosen)
        if self._chosen is not None:
            self.host.log(self._summary)

    def _announce(self, earlier: Plan | None) -> None:
        marks = self._marks
        self.plan = plan = earlier and tiling.replan(earlier, marks.laid, self._blocked)
        if plan is None:
            self._level, self._summary = WARN, NO_LAYOUT
            self._publish(FieldPlan({}, {}, ()), PlannerState(marks))
            return
        self._level = OK if plan.full else WARN
        self._summary = plan.summary + (f" ({plan.reason})" if plan.reason else "")
        self._publish(plan.for_mission(), PlannerState(marks, plan.roads, plan.count, plan.reason))

    def _publish(self, plan: FieldPlan, state: PlannerState) -> None:
        self.published = plan
        if plan.castles or not self._starting:  # a restart must not withdraw the mission's plan
            self._plan(replace(plan, first=self._starting))
        if not self.settings.standby:
            self._state(state)
            self._markers(markers.plan_boxes(plan))


def _check(marks: Marks) -> None:
    try:
        board = Board(marks.castles)
    except ValueError as error:
        raise InputError(str(error)) from None
    if strays := marks.laid.keys() - set(board.free_cells):
        raise InputError(f"cell {min(strays)} is off the field or holds a castle")
