"""The `packing_coordinator` node."""

from contextlib import suppress
from pathlib import Path

from rm_common.errors import InputError
from rm_common.ros.node import RobotNode
from rm_common.runtime.component import ERROR, OK, WARN, Health
from rm_planner.packing.delivery import Courier, file_destination, url_destination
from rm_planner.packing.files import format_answer, read_answer, read_problem
from rm_planner.packing.relay import NO_OFFER, Offer, Standing
from rm_planner.packing.ros import topics
from rm_planner.packing.settings import CoordinatorSettings


class CoordinatorNode(RobotNode[CoordinatorSettings]):
    """Hands out one problem, and passes on each legal answer that beats all before it."""

    def __init__(self) -> None:
        super().__init__("packing_coordinator", CoordinatorSettings(), live=False)
        settings = self.settings
        if not settings.problem_file or not (settings.answer_file or settings.url):
            raise InputError("set `problem_file`, and `answer_file` or `url` or both")
        problem_file = Path(settings.problem_file).expanduser()
        answer_file = Path(settings.answer_file).expanduser()
        with problem_file.open("rb") as stream:
            self._standing = Standing(read_problem(stream, str(problem_file)))
        self._couriers: dict[str, Courier] = {}
        if settings.answer_file:
            if answer_file.exists() and answer_file.samefile(problem_file):
                raise InputError("`answer_file` would overwrite `problem_file`")
            self._couriers["answer_file"] = Courier(file_destination(answer_file))
        if settings.url:
            self._couriers["url"] = Courier(url_destination(settings.url, settings.post_timeout))
        self._announce = self.outlet(topics.BEST)
        self._announce(NO_OFFER)  # so that workers repeat what a predecessor had taken
        if settings.answer_file:
            self._resume(answer_file)
        self.listen(topics.OFFERS, self._judge, depth=100)
        self.outlet(topics.PROBLEM)(self._standing.problem)

    def health(self) -> Health:
        workers = self.count_publishers(self.resolve_topic_name(topics.OFFERS.name))
        figures: dict[str, object] = {"workers": workers}
        figures |= {f"sent to {name}": to.delivered for name, to in self._couriers.items()}
        failures = [f"{name}: {to.failure}" for name, to in self._couriers.items() if to.failure]
        if failures:
            return ERROR, f"{'; '.join(failures)}; trying again", figures
        if self._standing.score is None:
            return WARN, "no answer yet", figures
        return OK, str(self._standing.score), figures

    def destroy_node(self) -> None:
        missed = [name for name, courier in self._couriers.items() if not courier.close()]
        for name in missed:
            failure = self._couriers[name].failure
            self.get_logger().error(f"the best answer has not reached {name}: {failure}")
        if self._standing.best is not None and len(missed) == len(self._couriers):
            self.get_logger().error("it follows on standard output")
            print(format_answer(self._standing.answer(self._standing.best)), end="", flush=True)
        super().destroy_node()

    def _resume(self, path: Path) -> None:
        """An earlier run's answer to this problem must not give way to a worse one."""
        with suppress(FileNotFoundError, InputError), path.open("rb") as stream:
            answer = read_answer(stream, path.name, len(self._standing.problem.stones))
            self._judge(self._standing.offer(path.name, answer))

    def _judge(self, offer: Offer) -> None:
        if self._standing.consider(offer):
            for courier in self._couriers.values():
                courier.send(self._standing.answer(offer))
            self._announce(offer)
            self.get_logger().info(f"{self._standing.score}, from {offer.worker}")
