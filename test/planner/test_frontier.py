import os
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import rm_planner
from rm_common.field import Colour
from rm_planner import frontier, sweep
from rm_planner.board import Board, builtin_board
from rm_planner.tiling import cheapest_plans, plan_board, random_board, replan, warm_up

PLAN_BOARD_2 = """
from rm_planner import board, tiling
print(tiling.__file__, tiling.plan_board(board.builtin_board(2)).count)
"""


def test_the_sweep_runs_where_compiled_code_cannot_be_cached(tmp_path):
    package = tmp_path / "rm_planner"
    source = Path(rm_planner.__file__).parent
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
    # A file in the place of each cache folder stops root too, which permissions would not.
    blocked = package / "__pycache__"
    blocked.touch()
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    search_path = os.pathsep.join([str(tmp_path), *sys.path])
    output = subprocess.check_output(
        [sys.executable, "-c", PLAN_BOARD_2],
        cwd=tmp_path,
        env=os.environ | folders | {"PYTHONPATH": search_path},
        text=True,
    )
    assert output == f"{package / 'tiling.py'} 5892\n"


def test_nothing_is_compiled_after_the_warm_up():
    warm_up()
    plan = replan(plan_board(random_board(0)), {})
    detour = replan(plan_board(builtin_board(2)), {48: Colour.RED})
    for start in (plan, detour):
        list(cheapest_plans(start, [np.ones((4, 64), np.int64).T]))
    assert (len(frontier.connect.signatures), len(frontier.paint.signatures)) == (1, 1)


@pytest.mark.parametrize(
    "cells",
    [
        (62, 1, 15, 48, 3, 31, 60, 32, 5, 47, 58, 16, 63, 7, 56, 0),
        (24, 6, 63, 23, 56, 39, 58, 7, 9, 55, 47, 59, 5, 2, 57, 0),
    ],
)
def test_the_hardest_known_layouts_take_under_50_megabytes(cells):
    warm_up()
    tracemalloc.start()
    plan_board(Board.from_cells(cells))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 1e6 < peak < 50e6


def test_running_out_of_room_changes_no_answer(monkeypatch):
    monkeypatch.setattr(sweep, "_FEW_EDGES", 64)
    monkeypatch.setattr(sweep, "_FEW_PAINTINGS", 64)
    plan = plan_board(builtin_board(2))
    assert (plan.count, plan.haul) == (5892, 237)
