"""Pack stones on a field (Kosen programming contest, 2015).

It prints the best answer found by the deadline or by Ctrl-C. With --check it scores an answer
instead, and exits with 1 if that is illegal.
"""

import argparse
import json
import math
import sys
from functools import partial
from pathlib import Path

from rm_cli.terminal import progress_bar, read_file
from rm_common.errors import InputError
from rm_common.files import replacing
from rm_planner.packing.files import format_answer, read_answer, read_problem
from rm_planner.packing.problem import Answer, Problem, Score
from rm_planner.packing.referee import IllegalAnswerError, score
from rm_planner.packing.settings import DEFAULT_STRATEGY, MAX_THREADS, STRATEGY_NAMES

ILLEGAL = 1


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="the problem, or - for standard input")
    add("--seconds", type=float, default=10.0, metavar="S", help="time to search (default: 10)")
    add("--strategy", choices=STRATEGY_NAMES, default=DEFAULT_STRATEGY, help="default: %(default)s")
    add("--threads", type=int, default=0, metavar="N", help="searches (default: one a core)")
    add("--seed", type=int, default=0, metavar="N", help="varies the search")
    add("--check", metavar="ANSWER", help="an answer file, or - for standard input")
    add("--png", type=Path, metavar="FILE", help="also save a picture")
    add("--json", action="store_true", help="print one JSON object")


def run(options: argparse.Namespace) -> int:
    _check_options(options)
    problem = read_file(options.file, read_problem)
    if options.check is None:
        answer = _search(problem, options)
    else:
        answer = read_file(options.check, partial(read_answer, stones=len(problem.stones)))
    try:
        result = score(problem, answer)
    except IllegalAnswerError as error:
        verdict = {"legal": False, "reason": str(error)}
        print(json.dumps(verdict) if options.json else f"Illegal: {error}")
        return ILLEGAL

    if options.json:
        lines = format_answer(answer).splitlines()
        print(json.dumps({"legal": True, **result._asdict(), "answer": lines}), flush=True)
    elif options.check is None:
        print(format_answer(answer), end="", flush=True)
    else:
        print(f"Legal: {result}", flush=True)
    if options.png is not None:
        from rm_planner.packing.picture import answer_png

        with replacing(options.png) as draft:
            draft.write_bytes(answer_png(problem, answer))
    return 0


def _check_options(options: argparse.Namespace) -> None:
    if not 0 < options.seconds < math.inf:
        raise InputError("--seconds must be a positive number")
    if not 0 <= options.threads <= MAX_THREADS:
        raise InputError(f"--threads must be 1 to {MAX_THREADS}, or 0 for one a core")
    if options.seed < 0:
        raise InputError("--seed must be 0 or more")
    if options.file == options.check == "-":
        raise InputError("only one of the problem and the answer can be standard input")
    if options.png is not None and options.png.suffix.lower() != ".png":
        raise InputError(f"--png {options.png}: the name must end in .png")
    if options.png is not None and not options.png.parent.is_dir():
        raise InputError(f"--png {options.png}: there is no folder {options.png.parent}")


def _search(problem: Problem, options: argparse.Namespace) -> Answer:
    from rm_planner.packing.search import pack

    with progress_bar() as progress:
        task = progress.add_task("Compiling", total=None)

        def report(seconds: float, best: Score) -> None:
            progress.update(task, description=str(best), completed=seconds, total=options.seconds)

        result = pack(
            problem, options.seconds, options.strategy, options.threads, options.seed, report
        )
    print(f"{result.score}{', which is optimal' if result.optimal else ''}", file=sys.stderr)
    return result.answer
