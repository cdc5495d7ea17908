"""Packing on several computers: what the coordinator and a worker decide.

Each keeps the best answer that it has heard of. A worker repeats its own until the coordinator
announces one as good, so either can die or start late while the other holds the answer.
"""

import hashlib
import math
from dataclasses import dataclass

from rm_common.errors import InputError
from rm_planner.packing.files import format_answer, format_problem, parse_answer
from rm_planner.packing.problem import Answer, Problem, Score
from rm_planner.packing.referee import IllegalAnswerError, score

SUBMISSION_INTERVAL = 1.0  # s
REPEAT_INTERVAL = 1.0  # s


@dataclass(frozen=True)
class Offer:
    worker: str
    problem: str  # its digest
    answer: str  # the answer's lines, each ended by a comma


NO_OFFER = Offer("", "", "")


class Standing:
    """The best legal answer to one problem among those offered."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.digest = hashlib.sha256(format_problem(problem).encode()).hexdigest()[:16]
        self.best: Offer | None = None
        self.score: Score | None = None

    def offer(self, worker: str, answer: Answer) -> Offer:
        return Offer(worker, self.digest, format_answer(answer).replace("\r\n", ","))

    def answer(self, offer: Offer) -> Answer:
        lines = offer.answer.replace(",", "\n")
        return parse_answer(lines, f"{offer.worker}'s answer", len(self.problem.stones))

    def consider(self, offer: Offer) -> bool:
        """Whether the offer is the new best. A malformed or illegal one raises InputError."""
        if offer.problem != self.digest:
            return False  # its worker has yet to hear of this problem
        try:
            offered = score(self.problem, self.answer(offer))
        except IllegalAnswerError as error:
            raise InputError(f"{offer.worker}'s answer is illegal: {error}") from None
        # An answer that lays nothing would only use up the first second.
        if offered.stones == 0 or (self.score is not None and offered >= self.score):
            return False
        self.best, self.score = offer, offered
        return True


class Reporter:
    """Decides when a worker sends its best answer."""

    def __init__(self, problem: Problem) -> None:
        self.standing = Standing(problem)
        self._announced = Standing(problem)
        self._next_time = -math.inf

    def found(self, offer: Offer) -> None:
        if self.standing.consider(offer):
            self._next_time = -math.inf

    def hear(self, announcement: Offer) -> None:
        """The coordinator's best, which is worse than before if it has started afresh."""
        self._announced = Standing(self.standing.problem)
        self._announced.consider(announcement)
        self.standing.consider(announcement)

    def due(self, now: float) -> Offer | None:
        if self.standing.score == self._announced.score or now < self._next_time:
            return None
        self._next_time = now + REPEAT_INTERVAL
        return self.standing.best


class Outbox:
    """Paces the submissions to one destination. It is given ever better answers.

    The second's pause runs from the end of an attempt, failed or not, so that no delay on the way
    can bring two closer. It also runs from the start, in case a predecessor has just submitted.
    """

    def __init__(self, now: float) -> None:
        self.waiting: Answer | None = None
        self._under_way: Answer | None = None
        self._next_time = now + SUBMISSION_INTERVAL

    def put(self, answer: Answer) -> None:
        self.waiting = answer

    def take(self, now: float) -> Answer | None:
        """The answer to submit now, if any. `finish` must follow."""
        if self._under_way is not None or now < self._next_time:
            return None
        self._under_way, self.waiting = self.waiting, None
        return self._under_way

    def finish(self, delivered: bool, now: float) -> None:
        if not delivered and self.waiting is None:
            self.waiting = self._under_way
        self._under_way, self._next_time = None, now + SUBMISSION_INTERVAL
