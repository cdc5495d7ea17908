"""The `planner` node, which also advises in stage two."""

import time
from typing import Any

from rm_common.errors import InputError
from rm_common.ros.host import ComponentNode
from rm_common.ros.node import interface
from rm_common.runtime.component import Spec
from rm_planner import adviser
from rm_planner.adviser import ros, words
from rm_planner.adviser.question import Question
from rm_planner.component import NO_LAYOUT
from rm_planner.rules import Position


class PlannerNode(ComponentNode):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        adviser.warm_up()
        self._advice = self.outlet(ros.ADVICE)
        self.create_service(interface("rm_robot/srv/Advise"), "planner/advise", self._advise)

    def _advise(self, request: Any, response: Any) -> Any:
        try:
            fields = ros.read_request(request)
            planned = self._as_planned() if fields.get("position") is None else None
            advice = Question.read(fields, time.monotonic, planned).answer()
        except InputError as error:
            response.success, response.message = False, str(error)
        else:
            self._advice(record := ros.AdviceRecord.of(advice))
            response.success, response.message = True, " ".join(words.sentences(advice))
            response.advice = ros.ADVICE.encode(record, self.conversion)
        return response

    def _as_planned(self) -> Position:
        planner: Any = self.runner.component
        if not planner.published.castles:
            raise InputError(f"the request has no position, and there is {NO_LAYOUT}")
        return Position.after_stage_one(planner.published.castles, planner.published.bricks)
