"""The `planner` node."""

import time
from typing import Any

from rcl_interfaces.srv import SetParametersAtomically
from std_srvs.srv import Trigger

from rm_common import topics
from rm_common.alliance import alliance_starts
from rm_common.errors import InputError
from rm_common.messages import FieldPlan
from rm_common.ros import markers
from rm_common.ros.node import ERROR, OK, WARN, Health, RobotNode
from rm_planner import adviser, tiling, trips
from rm_planner.adviser import ros, words
from rm_planner.adviser.question import Question
from rm_planner.board import Board
from rm_planner.castle_file import one_board, parse_boards
from rm_planner.rules import Position
from rm_planner.settings import PlannerSettings
from rm_planner.strategy import plan_for_time

_NO_LAYOUT = "no layout yet: set `board` or `castles`, or publish 16 cells on `layout`"


class PlannerNode(RobotNode[PlannerSettings]):
    """Plans whenever the layout changes, and again when asked. Advises in stage two."""

    NAME = "planner"

    def __init__(self, **options: Any) -> None:
        super().__init__(PlannerSettings(), **options)
        self._plan, self._markers = self.outlet(topics.PLAN), self.outlet(topics.PLAN_MARKERS)
        self._advice = self.outlet(ros.ADVICE)
        self._board: Board | None = None
        self._planned = FieldPlan({}, {}, ())
        self._level, self._summary = WARN, _NO_LAYOUT
        for part in (tiling, trips, adviser):
            part.warm_up()  # compiles now, rather than when a match is waiting
        self.configure(self.settings)
        self.listen(topics.LAYOUT, self._take_cells)
        self.listen(topics.CONSOLE_PLAN, self._pass_on)
        self.create_service(Trigger, "planner/plan", self._answer)
        self.create_service(SetParametersAtomically, "planner/advise", self._advise)

    def configure(self, settings: PlannerSettings) -> None:
        # A new start or time keeps a layout that came on a topic.
        if self._board is None or _layout_fields(settings) != _layout_fields(self.settings):
            self._board = settings.layout()
        self._level, self._summary = WARN, _NO_LAYOUT
        self._publish(settings)

    def health(self) -> Health:
        return self._level, self._summary, {}

    def _take_cells(self, cells: list[int]) -> None:
        try:
            self._board = one_board(parse_boards(" ".join(map(str, cells)), "layout"))
        except InputError as error:
            # The old plan is withdrawn too: it is not of the field that the sender has in mind.
            self._board, self._level, self._summary = None, ERROR, str(error)
        self._publish(self.settings)

    def _pass_on(self, plan: FieldPlan) -> None:
        """The console plans around laid bricks. A latched topic must have one publisher."""
        try:
            self._board = Board(plan.castles, name="console") if plan.castles else None
        except ValueError as error:
            raise InputError(str(error)) from None
        following = OK, "following the console's plan"
        self._level, self._summary = following if plan.castles else (WARN, _NO_LAYOUT)
        self._announce(plan)

    def _answer(self, _: Any, response: Any) -> Any:
        self._publish(self.settings)
        response.success, response.message = self._board is not None, self._summary
        return response

    def _advise(self, request: Any, response: Any) -> Any:
        try:
            fields = ros.read_request(request.parameters)
            planned = self._as_planned() if fields.get("position") is None else None
            advice = Question.read(fields, time.monotonic, planned).answer()
        except InputError as error:
            response.result.successful, response.result.reason = False, str(error)
        else:
            self._advice(advice)
            response.result.successful = True
            response.result.reason = " ".join(words.sentences(advice))
        return response

    def _as_planned(self) -> Position:
        if not self._planned.castles:
            raise InputError(f"the request has no position, and there is {_NO_LAYOUT}")
        return Position.after_stage_one(self._planned.castles, self._planned.bricks)

    def _publish(self, settings: PlannerSettings) -> None:
        result = FieldPlan({}, {}, ())
        if self._board is not None:
            starts = alliance_starts(settings.start, settings.robots)
            plan, _ = plan_for_time(self._board, starts, settings.time_limit)
            result, self._level = plan.for_mission(), OK if plan.full else WARN
            self._summary = plan.summary + (f" ({plan.reason})" if plan.reason else "")
            self.get_logger().info(f"{self._board.name}: {self._summary}")
        self._announce(result)

    def _announce(self, plan: FieldPlan) -> None:
        self._planned = plan
        self._plan(plan)
        self._markers(markers.plan_boxes(plan))


def _layout_fields(settings: PlannerSettings) -> tuple[int, str, str]:
    return settings.board, settings.castles_file, settings.castles
