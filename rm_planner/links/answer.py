"""The solver's answer and its limits. It loads no numba, so that `--help` need not wait."""

from dataclasses import dataclass
from enum import Enum

DEFAULT_SECONDS = 60.0
DEFAULT_MEGABYTES = 2000.0


class Limit(Enum):
    TIME = "time"
    MEMORY = "memory"


@dataclass(frozen=True)
class Answer:
    """There is proved to be no solution only if `count` is 0."""

    paths: tuple[tuple[int, ...], ...] = ()  # each from its lower-numbered end
    count: int | None = None  # of solutions, if known
    limit: Limit | None = None  # what stopped the solving or, if there are paths, the counting

    @property
    def solved(self) -> bool:
        return bool(self.paths)

    def to_json(self) -> dict[str, object]:
        return {
            "solved": self.solved,
            "paths": self.paths,
            "count": self.count,
            "limit": self.limit.value if self.limit else None,
        }
