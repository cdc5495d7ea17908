import io
from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rm_common.errors import InputError
from rm_common.field import Colour
from rm_planner.board import builtin_board
from rm_planner.castle_file import MAX_BYTES, read_boards

NUMBERS = "24 25 19 4 49 56 28 30 50 43 36 7 11 22 57 58\n"
BY_COLOUR = "24 25 19 4\n49 56 28 30\n50 43 36 7\n11 22 57 58\n"
DRAWING = "....B..R\n...Y....\n...B..Y.\nBB..G.G.\n....R...\n...R....\n.GR.....\nGYY.....\n"
SPACED_DRAWING = "".join(" ".join(row) + "\n" for row in DRAWING.split())

TYPINGS = {
    "clean": lambda text: text,
    "commas": lambda text: text.replace(" ", ", "),
    "full-width commas": lambda text: text.replace(" ", "\N{FULLWIDTH COMMA}"),
    "semicolons": lambda text: text.replace(" ", ";"),
    "tabs": lambda text: text.replace(" ", "\t"),
    "lower case": str.lower,
    "CR LF": lambda text: text.replace("\n", "\r\n"),
    "BOM": lambda text: "\ufeff" + text,
    "comments": lambda text: "# round 1\n" + text.replace("\n", "  # 2 checked\n"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "no last newline": str.rstrip,
    "list": lambda text: f"[{text}]",
    "ellipsis": lambda text: text.replace("...", "\N{HORIZONTAL ELLIPSIS}"),
}


def read(content):
    data = content.encode() if isinstance(content, str) else content
    return read_boards(io.BytesIO(data), "castles.txt")


@pytest.mark.parametrize("typing", TYPINGS)
@pytest.mark.parametrize("text", [NUMBERS, BY_COLOUR, DRAWING, SPACED_DRAWING], ids=range(4))
def test_a_board_reads_the_same_however_it_is_typed(text, typing):
    assert read(TYPINGS[typing](text)) == [builtin_board(2)]


def labelled(order, form="{colour}: {cells}", between="\n", comma=" ", names=None):
    def group(colour):
        cells = comma.join(map(str, builtin_board(2).castles_of(Colour(colour))))
        return form.format(colour=names[colour] if names else colour, cells=cells)

    return between.join(map(group, order.split()))


CHINESE = {"blue": "蓝", "green": "绿", "red": "红", "yellow": "黄"}
LETTERS = {colour: colour[0].upper() for colour in CHINESE}
WIDE_COLON = "\N{FULLWIDTH COLON}"
LABELLINGS = {
    "words": {},
    "one line": {"between": " / "},
    "letters": {"form": "{colour} {cells}", "between": " ", "names": LETTERS},
    "glued letters": {"form": "{colour}{cells}", "comma": ",", "names": LETTERS},
    "Chinese": {"form": f"{{colour}}{WIDE_COLON}{{cells}}", "comma": "、", "names": CHINESE},
    "Chinese sentence": {"form": "{colour}色城堡是{cells}", "between": "。", "names": CHINESE},
    "label above": {"form": "{colour}\n{cells}"},
    "label after": {"form": "{cells} ({colour})"},
    "comment after": {"form": "{cells}  # {colour}"},
    "comment above": {"form": "# {colour} castles\n{cells}"},
    "bullets": {"form": "- **{colour}**: {cells}", "comma": ", "},
}
WRAPPINGS = {
    "bare": "{}",
    "greeting": "Hi all, the layout for round 2:\n{}\nGood luck!",
    "Chinese greeting": f"大家好{WIDE_COLON}{{}}。",
    "full stop": "{}.",
    "fence": "```text\n{}\n```",
    "invisible marks": "\u200e\u2066{}\u2069\u200b",
}


@pytest.mark.parametrize("labelling", LABELLINGS)
def test_labels_give_the_colours_in_any_order_and_any_wrapping(labelling):
    for order, wrapping in product(permutations(CHINESE), WRAPPINGS.values()):
        text = wrapping.format(labelled(" ".join(order), **LABELLINGS[labelling]))
        assert read(text) == [builtin_board(2)], text


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("text", [NUMBERS, BY_COLOUR.replace("\n", " / "), BY_COLOUR], ids=range(3))
def test_bare_numbers_keep_their_order_in_any_wrapping(text, wrapping):
    assert read(WRAPPINGS[wrapping].format(text.strip(" /\n"))) == [builtin_board(2)]


def test_a_comment_that_names_all_colours_gives_their_order():
    order = "red yellow blue green"
    assert read(f"# {order}\n" + labelled(order, "{cells}", " ")) == [builtin_board(2)]


def test_a_file_may_hold_several_boards_of_either_form():
    first_and_last_rows = " ".join(map(str, [*range(8), *range(56, 64)])) + "\n"
    boards = read(DRAWING + DRAWING + first_and_last_rows + BY_COLOUR)
    assert boards == [builtin_board(number) for number in (2, 2, 13, 2)]
    assert boards[2].name == "castles.txt, board 3"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BY_COLOUR.replace("36", "24"), ", line 3: cell 24 is repeated"),
        (BY_COLOUR.replace("56", "64"), ", line 2: cell 64 is outside 0 to 63"),
        (NUMBERS.replace("56", "-1"), ", line 1: cell -1 is outside 0 to 63"),
        (NUMBERS.replace("56", "5.6"), ", line 1: '5.6' is not a cell number"),
        (NUMBERS.replace("56", "9" * 5000), ", line 1: '999999999999...9999999999999' is not"),
        (BY_COLOUR.replace(" 36", ""), ", lines 1-4: a board needs 16 castles, but this has 15"),
        (BY_COLOUR.replace("58", "58 0"), ", lines 1-4: a board needs 16 castles, but this has 17"),
        (NUMBERS[3:] + "0 " + NUMBERS, ", line 1: a board needs 16 castles, but this has 15"),
        (NUMBERS + "1 2", ", line 2: a board needs 16 castles, but this has 2"),
        ("#REF!" + NUMBERS[2:] + NUMBERS, ", line 1: '#REF' is not a cell number"),
        (BY_COLOUR.replace("50", "pink 50"), ", line 3: 'pink' is not a cell number or a colour"),
        (
            "R " + NUMBERS.replace("50", "B 50"),
            ", line 1: a board needs 4 blue castles, but this has 8",
        ),
        ("red blue green yellow\n" + BY_COLOUR, ", line 1: rows or columns?"),
        (DRAWING.replace("BB", "BP"), ", line 4: a drawn row has 'P', which is not B G R Y or ."),
        (DRAWING.replace("BB.", "BB"), ", line 4: a drawn row needs 8 cells, but this has 7"),
        (DRAWING[9:], ", lines 1-7: a drawn board needs 8 rows, but this has 7"),
        (DRAWING.replace("BB", "B."), ", lines 1-8: a board needs 4 blue castles, but this has 3"),
        ("# nothing yet\n", ": no board found"),
        (NUMBERS.encode() + b"\xe9\n", ", line 2: not UTF-8 text"),
        (NUMBERS.encode("utf-16"), ", line 1: not UTF-8 text"),
        (b" " * (MAX_BYTES + 1), ": larger than a castle file's limit of 1,000,000 bytes"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_fault_is_named_with_its_place(content, message):
    with pytest.raises(InputError) as raised:
        read(content)
    assert str(raised.value).startswith("castles.txt" + message)


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from([BY_COLOUR, DRAWING]), st.integers(0, 70), st.text(max_size=4))
def test_any_typo_gives_whole_boards_or_one_line(text, position, typo):
    try:
        outcome = [len(board.castles) for board in read(text[:position] + typo + text[position:])]
    except InputError as error:
        outcome = len(str(error).splitlines())
    assert outcome in ([16], 1)
