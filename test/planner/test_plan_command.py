import io
import json
import subprocess
import sys

import cv2
import pytest

from rm_cli.main import main
from rm_common.field import Colour
from rm_planner.board import builtin_board
from rm_planner.tiling import plan_board

TILEABLE = "24 25 19 4 49 56 28 30 50 43 36 7 11 22 57 58\n"
UNTILEABLE = "0 1 2 3 9 5 6 7 8 20 30 11 12 43 14 55\n"


@pytest.fixture
def rmbot_plan(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(["plan", *arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_every_way_of_naming_a_board_gives_the_same_json(rmbot_plan, tmp_path):
    (tmp_path / "castles.txt").write_text(TILEABLE)
    ways = [["--board", "2"], ["castles.txt"], ["--castles", "castles.txt"], ["-"]]
    [(status, output, errors)] = {rmbot_plan(*way, "--json", stdin=TILEABLE) for way in ways}
    plan = json.loads(output)
    assert (status, errors) == (0, "")
    assert (plan["full"], plan["count"], plan["haul"], plan["reason"]) == (True, 5892, 237, None)
    assert {"colour": "yellow", "cells": [57, 58]} in plan["roads"]


def test_one_board_without_a_full_tiling_exits_1_and_all_are_planned(rmbot_plan, tmp_path):
    status, output, _ = rmbot_plan("-", "--json", "--png", "a.png", stdin=UNTILEABLE + TILEABLE)
    first, second = map(json.loads, output.splitlines())
    assert (status, first["full"], first["count"], second["full"]) == (1, False, 0, True)
    assert "chessboard" in first["reason"]
    assert (len(first["roads"]), len(first["spares"])) == (8, 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a-1.png", "a-2.png"]


def test_many_boards_are_shared_among_processes_and_come_out_in_order():
    numbers = 3 * list(range(1, 15))
    boards = [builtin_board(number) for number in numbers]
    cells = [[cell for colour in Colour for cell in board.castles_of(colour)] for board in boards]
    script = "from rm_cli.main import main; raise SystemExit(main(['plan', '-', '--json']))"
    output = subprocess.check_output(
        [sys.executable, "-c", script], input="\n".join(map(str, cells)), text=True
    )
    counts = [json.loads(line)["count"] for line in output.splitlines()]
    assert counts == [plan_board(board).count for board in boards]


def test_a_random_board_is_drawn_and_saved(rmbot_plan):
    status, output, _ = rmbot_plan("--random", "0", "--png", "plan.png")
    assert status == 0
    assert output.startswith("random board 0: ")
    assert output.count("[G]") == 4
    assert cv2.imread("plan.png") is not None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a board"),
        (["--board", "0"], "choose 1 to 14"),
        (["--random", "-1"], "from 0 up"),
        (["--board", "1", "--random", "1"], "not allowed with"),
        (["missing.txt"], "missing.txt: No such file"),
        (["-"], "standard input, line 2: "),
        (["--board", "1", "--png", "plan.jpg"], "must end in .png"),
        (["--board", "1", "--png", "/dev/null/plan.png"], "/dev/null: "),
    ],
)
def test_bad_input_gets_one_line_and_no_plan(rmbot_plan, arguments, cause):
    status, output, errors = rmbot_plan(*arguments, stdin=TILEABLE + "1 2 3\n")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors


def test_scoring_and_reading_boards_load_no_heavy_library():
    script = "import sys, rm_cli.commands.plan, rm_planner.plan\n"
    script += "print({'numba', 'cv2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
