import io

import pytest

from rm_common.errors import InputError
from rm_planner.links.puzzle_file import MAX_BYTES, read_puzzles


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
        ("a.a\n#..\n...\n", "line 2: '#' is not a letter, a digit or '.'"),
        ("a.a\n\nb.b\n", "line 2: a gap in the grid"),
        ("12 . 12\n", "line 1: '12' is not a cell"),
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
