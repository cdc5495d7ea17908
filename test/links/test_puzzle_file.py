import io

import pytest

from rm_common.errors import InputError
from rm_planner.links.puzzle import MOST_LABELS
from rm_planner.links.puzzle_file import MAX_BYTES, read_puzzles
from rm_planner.links.solver import solve


def rows(data):
    data = data if isinstance(data, bytes) else data.encode()
    return [puzzle.rows for puzzle in read_puzzles(io.BytesIO(data), "file")]


@pytest.mark.parametrize(
    "text",
    [
        "a...\n1a.1",
        "\ufeffa...\r\n1a.1\r\n\r\n",
        "# title\n\n  a…  \n\t1a.1  # remark\n# end\n",
        "a . . .\n1,a,.,1\n",
        "4 2\na...\n1a.1",
        "# title\n4\t2\n\na...\n1a.1\n\n0 0\nanything",
    ],
)
def test_a_puzzle_reads_the_same_however_it_was_saved(text):
    assert rows(text) == [("a...", "1a.1")]


@pytest.mark.parametrize(
    "text",
    [
        "[...[\n\\...\\",
        '5 2\n,...,\n"..."',
        "红...红\n🔵...🔵",
        "1 . . . 1\n17 . . . 17",
        "1 0 0 0 1\n17 0 0 0 17",
        "a---a\nb---b",
        "1,,,,1\n17,,,,17",
        "http://pzv.jp/p.html?numlin/5/2/1i1-11i-11",
        "pzprv3.1\nnumlin\n2\n5\n1 . . . 1 \n17 . . . 17 \n0 0 0 0 \n0 0 0 0 \n0 0 0 0 0 \n",
    ],
)
def test_any_symbol_or_number_is_a_label(text):
    (puzzle,) = read_puzzles(io.BytesIO(text.encode()), "file")
    assert [puzzle.numbers[mark] > 0 for mark in puzzle.marks] == [
        True,
        False,
        False,
        False,
        True,
    ] * 2
    assert solve(puzzle, count=True).count == 1


def test_the_most_labels_are_solved_and_one_more_is_refused():
    lines = [f"{label} . {label}\n" for label in range(1, MOST_LABELS + 2)]
    (puzzle,) = read_puzzles(io.BytesIO("".join(lines[:-1]).encode()), "file")
    assert solve(puzzle, count=True).count == 1
    with pytest.raises(InputError, match="at most 250 labels"):
        rows("".join(lines))


def test_a_list_keeps_its_order_its_case_and_rows_of_digits():
    assert rows("2 2\n11\n00\n# next\n\n2 2\naA\naA\n") == [("11", "00"), ("aA", "aA")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "line 1: the file ends without a puzzle"),
        ("a.a\n..\n", "line 2: a row needs 3 cells, but this has 2"),
        ("3 2\na.a\n....\n", "line 3: a row needs 3 cells, but this has 4"),
        ("3 2\na.a\n\n2 1\nbb\n", "line 1: this puzzle should have 2 rows, but has 1"),
        ("3 1\na.a\nb.b\n", "line 3: expected the next puzzle's WIDTH HEIGHT, but found 'b.b'"),
        ("3 0\n", "line 1: a puzzle's width and height are at least 1"),
        ("999999999 999999999\naa\n", "line 1: this puzzle should have"),
        ("a.a\n.b.\n", "line 2: label 'b' needs an even number of ends, but has 1"),
        ("a.a\n#..\n...\n", "line 2: label '#' needs an even number of ends"),
        ("a.a\n\nb.b\n", "line 2: a gap in the grid"),
        ("a.a b.b\n", "line 1: 'a.a' is not a cell"),
        ("12 . 12\n3 . . 3\n", "line 2: a row needs 3 cells, but this has 4"),
        (
            "https://puzz.link/p?nurikabe/3/2/1g12g2",
            "line 1: this is a puzzle of the genre 'nurikabe'",
        ),
        ("numlin/3/1/1g12", "line 1: the link gives more than 3 x 1 cells"),
        ("numlin/9999/9999/11", "line 1: a link's puzzle has 1 to 1,000,000 cells"),
        ("pzprv3\nnumlin\n2\n3\n1 . 1\n", "line 1: this pzprv3 file should have 2 rows of 3"),
        (b"a.a\n\xff..", "line 2: not UTF-8"),
    ],
)
def test_a_fault_gets_its_line_and_cause(text, message):
    with pytest.raises(InputError) as error:
        rows(text)
    assert str(error.value).startswith(f"file, {message}")


def test_a_huge_file_is_refused():
    with pytest.raises(InputError, match="limit"):
        rows(b"." * (MAX_BYTES + 1))
