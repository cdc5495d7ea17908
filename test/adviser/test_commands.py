"""`rmbot score` and `rmbot advise`, and the position files that they read."""

import json

import pytest

from rm_cli.main import main

EXAMPLE = {
    "castles": [
        {"cell": 35, "colours": ["red"], "studs": 32, "layers": 4},
        {"cell": 30, "colours": ["green"], "studs": 88, "layers": 6},
    ],
    "roads": {"red": [17, 18, 19, 27, 43, 51, 52], "green": [15, 23, 31, 37, 38]},
}


@pytest.fixture
def rmbot(capsys, tmp_path):
    def run(command, content, *options):
        path = tmp_path / "position.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        try:
            status = main([command, str(path), *map(str, options)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def castle(**fields):
    return {"castles": [{"cell": 9, "colours": ["red"], **fields}]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_rule_books_example_scores_410_however_it_is_saved(rmbot, encoding):
    content = json.dumps(EXAMPLE, indent=2).replace("\n", "\r\n").encode(encoding)
    assert rmbot("score", content, "--json") == (0, '{"defenders": 410, "attackers": 0}\n', "")


def test_the_drawing_shows_each_kind_of_cell_and_both_scores(rmbot):
    piles = [{"cell": 34, "bricks": ["red"] * 3}, {"cell": 0, "bricks": ["red", "blue"]}]
    _, out, _ = rmbot("score", EXAMPLE | {"piles": piles, "carried": {"home": 4, "astray": 1}})
    rows = [" ".join(line.split()) for line in out.splitlines()]
    assert rows[1].startswith("0 (rb2) 0 .")
    assert rows[5] == "32 . . (r3) 18 [R4] 20 . g 46 g 48 ."
    assert rows[-2:] == [
        "Defenders 428: castles 70, roads 358",
        "Attackers 6: bricks home 4, astray 1",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"roads": {"red": [1], "red": [2]}}', "'red' is given twice"),
        (b" " * 200_000, "limit of 100,000 bytes"),
        ([], "must be a JSON object"),
        ({"castle": []}, "did you mean castles?"),
        ({"castles": {"cell": 1}}, "castles must be a list"),
        (castle(cell=64), "a castle: cell must be a whole number from 0 to 63, not 64"),
        (castle(layers=1), "the castle on cell 9: layers must be a whole number from 2"),
        (castle(layers=2.5), "not 2.5"),
        (castle(studs=7), "studs must be a whole number from 8 to 196"),
        (castle(studs=float("nan")), "not nan"),
        (castle(colours=[]), "so 1 or 2, not 0"),
        (castle(colours=["red", "blue", "green"]), "so 1 or 2, not 3"),
        (castle(colours=["pink"]), "one of blue, green, red, yellow, not 'pink'"),
        (
            castle() | {"roads": {"red": [9]}},
            "cell 9 is given twice: as a castle and as a red road",
        ),
        ({"roads": {"red": [1], "blue": [1]}}, "as a blue road and as a red road"),
        ({"roads": {"red": [True]}}, "roads: each of red must be a whole number"),
        ({"roads": {"gren": [1]}}, "did you mean green?"),
        ({"piles": [{"cell": 1, "bricks": []}]}, "the pile on cell 1 has no bricks"),
        ({"carried": {"home": -1}}, "home must be a whole number from 0"),
        (castle(layers=128) | {"roads": {"red": [1]}}, "needs 257 bricks, but the game has 256"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_impossible_position_is_refused_with_the_cause(rmbot, content, cause):
    status, out, error = rmbot("score", content)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error
    assert "position.json: " in error


def test_advice_is_given_in_words_and_as_json(rmbot):
    options = "--side", "attackers", "--left", 3, "--attacker", 39, "--nodes", 1000
    status, out, _ = rmbot("advise", EXAMPLE, *options)
    assert status == 0
    assert "g 48*" in out
    assert "Advice for the attackers: take 1 green from cell 31 (3 s).\nFeared reply: none." in out
    advice = json.loads(rmbot("advise", EXAMPLE, *options, "--json")[1])
    assert advice["expected"] == {"defenders": 410 - 48 - 46 - 44, "attackers": 0}
    assert (advice["move"]["action"], advice["move"]["cell"], advice["exact"]) == ("take", 31, True)


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--left", "nan", "from 0 to 360"),
        ("--defender", 64, "a cell is from 0 to 63"),
        ("--load", "red,pink", "the colours are"),
        ("--load", "red," * 6, "carries 5 bricks"),
        ("--seconds", "inf", "finite"),
        ("--most-layers", 1, "from 2 to 12"),
    ],
)
def test_a_bad_option_is_one_line(rmbot, option, value, cause):
    status, _, error = rmbot("advise", EXAMPLE, option, value)
    assert (status, cause in error, error.count("\n")) == (2, True, 1)
