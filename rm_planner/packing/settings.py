"""Settings of the packing nodes, and the choices that `rmbot pack` shares with them."""

from dataclasses import dataclass

from rm_common.settings import setting

STRATEGY_NAMES = ("repair", "beam", "ants")
DEFAULT_STRATEGY = "repair"
MAX_THREADS = 256


@dataclass(frozen=True)
class CoordinatorSettings:
    problem_file: str = setting("", "", "The problem, in the contest's format")
    answer_file: str = setting("", "", "A file to keep the best answer in")
    url: str = setting("", "", "An http or https address to post each better answer to")
    post_timeout: float = setting(5.0, "s", "Silence after which a post has failed", (0.1, 60.0))


@dataclass(frozen=True)
class WorkerSettings:
    strategy: str = setting(DEFAULT_STRATEGY, "", "How to search", choices=STRATEGY_NAMES)
    threads: int = setting(0, "", "Searches at once, or 0 for one a core", (0, MAX_THREADS))
