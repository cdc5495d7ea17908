"""The `packing_worker` node."""

import secrets
import time

from rm_common.ros.node import RobotNode
from rm_common.runtime.component import OK, WARN, Health
from rm_planner.packing.problem import Problem
from rm_planner.packing.relay import NO_OFFER, Offer, Reporter
from rm_planner.packing.ros import topics
from rm_planner.packing.search import Result, Search, warm_up
from rm_planner.packing.settings import WorkerSettings

_POLL_INTERVAL = 0.1  # s


class WorkerNode(RobotNode[WorkerSettings]):
    """Searches the coordinator's problem until another comes, and offers what it finds."""

    def __init__(self) -> None:
        name = f"packing_worker_{secrets.token_hex(3)}"  # any number may join without being named
        super().__init__(name, WorkerSettings(), live=False)
        warm_up(self.settings.strategy)
        self._job: tuple[Search, Reporter] | None = None
        self._result: Result | None = None
        self._announcement = NO_OFFER
        self._offer = self.outlet(topics.OFFERS)
        self.listen(topics.PROBLEM, self._begin)
        self.listen(topics.BEST, self._hear)
        self.every(_POLL_INTERVAL, self._report)

    def health(self) -> Health:
        if self._result is None:
            return WARN, "no problem yet", {}
        state = "proved optimal" if self._result.optimal else "searching"
        return OK, f"{state}: {self._result.score}", {"strategy": self.settings.strategy}

    def destroy_node(self) -> None:
        if self._job is not None:
            self._job[0].stop()
            self._report()
        super().destroy_node()

    def _begin(self, problem: Problem) -> None:
        if self._job is not None:
            search, reporter = self._job
            if reporter.standing.problem == problem:
                return  # the coordinator has started again
            search.stop()
        search, strategy = Search(problem), self.settings.strategy
        self._job, self._result = (search, Reporter(problem)), None
        search.start(strategy, self.settings.threads, seed=secrets.randbits(64))
        self._hear(self._announcement)  # the two topics arrive in either order
        self.get_logger().info(f"packing {len(problem.stones)} stones by {strategy}")

    def _hear(self, announcement: Offer) -> None:
        self._announcement = announcement
        if self._job is not None:
            self._job[1].hear(announcement)

    def _report(self) -> None:
        if self._job is None:
            return
        search, reporter = self._job
        if (result := search.best()) is not self._result:
            self._result = result
            reporter.found(reporter.standing.offer(self.get_name(), result.answer))
        if offer := reporter.due(time.monotonic()):
            self._offer(offer)
