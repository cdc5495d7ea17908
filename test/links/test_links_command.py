import io
import json
import re
import sys

import pytest

from rm_cli.main import main
from rm_planner.links.drawing import draw
from rm_planner.links.puzzle import Puzzle

SOLVABLE, IMPOSSIBLE = "3 2\na..\nbba\n", "2 2\nab\nba\n"
OPEN = "21 21\na.a" + "." * 18 + "\n" + ("." * 21 + "\n") * 20


@pytest.fixture
def rmbot_links(capsys, monkeypatch):
    def run(text, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return main(["links", "-", *arguments]), *capsys.readouterr()

    return run


def test_json_has_one_object_a_puzzle_and_no_solution_exits_1(rmbot_links):
    status, output, errors = rmbot_links(SOLVABLE + IMPOSSIBLE, "--json", "--count")
    assert (status, errors) == (1, "")
    assert list(map(json.loads, output.splitlines())) == [
        {"solved": True, "paths": [[0, 1, 2, 5], [3, 4]], "count": 1, "limit": None},
        {"solved": False, "paths": [], "count": 0, "limit": None},
    ]


def test_a_solution_is_drawn(rmbot_links):
    assert rmbot_links(SOLVABLE) == (0, "standard input: solved\na───┐\n    │\nb─b a\n", "")


def test_colour_and_ascii_change_nothing_else_in_a_drawing():
    drawing = draw(Puzzle(("a", ".", "a")), [(0, 1, 2)], ascii_only=True, coloured=True)
    assert re.sub(r"\x1b\[\d+m", "", drawing).split() == list("a|||a") != drawing.split()


@pytest.mark.parametrize(
    ("arguments", "verdict"),
    [
        (["--seconds", "1e-9"], "undecided within 1e-09 s"),
        (["--megabytes", "0.01"], "undecided within 0.01 MB"),
        (["--count", "--megabytes", "2"], "solved, but not counted within 2 MB"),
    ],
)
def test_a_limit_is_named_and_exits_3(rmbot_links, arguments, verdict):
    status, output, _ = rmbot_links(OPEN + IMPOSSIBLE, *arguments)
    assert status == 3
    assert output.startswith(f"standard input, puzzle 1: {verdict}")
    assert output.endswith("puzzle 2: no solution\n")


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (SOLVABLE + "2 1\nab\n", [], "line 5: label 'a'"),
        (SOLVABLE, ["--seconds", "nan"], "positive"),
    ],
)
def test_bad_input_gets_one_line_and_no_answer(rmbot_links, text, arguments, cause):
    status, output, errors = rmbot_links(text, *arguments)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors
