import io
import json
from pathlib import Path

import cv2
import pytest

from rm_cli.main import main
from rm_planner.packing.files import format_problem
from rm_planner.packing.problem import Problem
from rm_planner.packing.random_problem import random_problem

DOMINO = frozenset({(0, 0), (1, 0)})


@pytest.fixture(autouse=True)
def _problem(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    problem = Problem(frozenset((x, 0) for x in range(5)), (DOMINO,) * 3)
    Path("p.txt").write_text(format_problem(problem))


def test_an_answer_passes_the_check_and_is_drawn(capsys, monkeypatch):
    assert main(["pack", "p.txt", "--seconds", "600"]) == 0
    answer, summary = capsys.readouterr()
    assert answer.count("\r\n") == 3
    assert summary == "1 empty cell, 2 stones, which is optimal\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(answer.encode())))
    assert main(["pack", "p.txt", "--check", "-", "--png", "p.png"]) == 0
    assert capsys.readouterr().out == "Legal: 1 empty cell, 2 stones\n"
    centres = cv2.imread("p.png")[12, 12:120:24].tolist()
    assert centres.count([50, 50, 225]) == 1


def test_the_deadline_ends_a_search_with_a_whole_answer(capsys):
    problem = random_problem(1, largest=16)
    Path("p.txt").write_text(format_problem(problem))
    assert main(["pack", "p.txt", "--seconds", "0.05", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert len(result["answer"]) == len(problem.stones)
    assert sum(map(bool, result["answer"])) == result["stones"]


def test_an_illegal_answer_exits_with_1(capsys):
    Path("a.txt").write_text("0 0 H 0\n3 0 H 0\n\n")
    assert main(["pack", "p.txt", "--check", "a.txt", "--json"]) == 1
    reason = "stone 2 shares no edge with an earlier stone"
    assert json.loads(capsys.readouterr().out) == {"legal": False, "reason": reason}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("p.txt --seconds nan", "--seconds must be"),
        ("p.txt --threads -1", "--threads must be"),
        ("p.txt --seed -1", "--seed must be"),
        ("p.txt --png p.jpg", "must end in .png"),
        ("p.txt --png missing/p.png", "there is no folder"),
        ("p.txt --check p.txt", "p.txt, line 1: expected X Y SIDE ANGLE"),
        ("- --check -", "only one"),
        ("missing.txt", "missing.txt: No such file"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(capsys, arguments, message):
    assert main(["pack", *arguments.split()]) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert message in error
