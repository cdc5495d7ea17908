import io

import pytest

from rm_common.errors import InputError
from rm_planner.packing.files import (
    format_answer,
    format_problem,
    parse_answer,
    parse_problem,
    read_problem,
)
from rm_planner.packing.problem import Placement, Problem, Score
from rm_planner.packing.random_problem import random_problem
from rm_planner.packing.referee import IllegalAnswerError, score

HOOK = frozenset({(0, 0), (1, 0), (2, 0), (0, 1)})
DOMINO = frozenset({(0, 0), (1, 0)})
PROBLEM = Problem(frozenset((x, y) for x in range(5) for y in range(4)), (HOOK, DOMINO, DOMINO))
LINES = format_problem(PROBLEM).splitlines()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: text.replace("\r\n", "\n").rstrip(),
        lambda text: "\ufeff" + text.replace("\r\n", " \r\n") + "\r\n\r\n",
        lambda text: text.replace("\r\n\r\n", "\r\n"),
    ],
)
def test_a_problem_reads_however_it_was_saved(save):
    problem = random_problem(1, side=12)
    stream = io.BytesIO(save(format_problem(problem)).encode())
    assert read_problem(stream, "p") == problem


@pytest.mark.parametrize(
    ("number", "line", "message"),
    [
        (3, "0" * 31, "line 3: row 3 of the field needs 32 digits, 0 or 1, but has 31"),
        (3, "2" * 32, "line 3: .* holds '2'"),
        (34, "0", "line 34: the number of stones must be 1 to 256, not '0'"),
        (34, "257", "line 34: the number of stones"),
        (34, "4", "line 60: the file ends before row 1 of stone 4 of 4"),
        (34, "2", "line 53: the file goes on after stone 2 of 2"),
        (44, "00000000", "line 51: stone 2 of 3 needs 1 to 16 cells, but has 0"),
        (45, "00100000", "line 51: the cells of stone 2 of 3 are not joined"),
    ],
)
def test_a_malformed_problem_gets_its_line_and_the_cause(number, line, message):
    with pytest.raises(InputError, match=f"^p, {message}"):
        parse_problem("\n".join([*LINES[: number - 1], line, *LINES[number:]]), "p")


@pytest.mark.parametrize(
    ("data", "message"), [(b"0" * 100_001, "limit of 100,000"), ("0".encode("utf-16"), "not UTF-8")]
)
def test_a_file_that_is_too_large_or_not_text_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read_problem(io.BytesIO(data), "p")


def test_an_answer_keeps_its_skips_at_both_ends():
    answer = (None, Placement(-2, 3, True, 270), None)
    assert format_answer(answer) == "\r\n-2 3 T 270\r\n\r\n"
    assert parse_answer(format_answer(answer), "a", 3) == answer
    assert parse_answer("\n -2\t3 t 270 \n\n\n\n", "a", 3) == answer


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 0 H 0\n\n", "line 3: .* each of the 3 stones, .* has 2"),
        ("\n\n\n0 0 H 0\n", "line 4: .* has 4"),
        ("\n0 0 X 0\n\n", "line 2: expected X Y SIDE ANGLE"),
        ("0 0 H 45\n\n\n", "line 1: the angle"),
    ],
)
def test_a_malformed_answer_gets_its_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_answer(text, "a", 3)


def test_a_stone_is_mirrored_first_and_then_turned_clockwise():
    assert Placement(0, 0, False, 90).cells(HOOK) == {(7, 0), (7, 1), (7, 2), (6, 0)}
    assert Placement(-6, -5, True, 90).cells(HOOK) == {(1, 2), (1, 1), (1, 0), (0, 2)}


def test_a_legal_answer_is_scored():
    assert score(PROBLEM, parse_answer("0 0 H 0\n\n1 1 H 0\n", "a", 3)) == Score(14, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("-1 0 H 0\n\n\n", r"stone 1 leaves the field at \(-1, 0\)"),
        ("3 0 H 0\n\n\n", r"stone 1 lies on an obstacle at \(5, 0\)"),
        ("0 0 H 0\n2 0 H 0\n\n", "stone 2 overlaps stone 1"),
        ("0 0 H 0\n3 1 H 0\n\n", "stone 2 shares no edge"),  # only a corner
        ("0 0 H 0\n3 1 H 0\n1 1 H 0\n", "stone 2 shares no edge"),  # only with a later stone
    ],
)
def test_one_illegal_stone_voids_an_answer(text, message):
    with pytest.raises(IllegalAnswerError, match=message):
        score(PROBLEM, parse_answer(text, "a", 3))
