"""The tables here are shallow, and so quick to build, and the cache is in a temporary folder."""

import csv
import io
import json
import os
import random
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from rm_cli.main import main
from rm_common.errors import InputError
from rm_planner.cube import search
from rm_planner.cube import tables as table_module
from rm_planner.cube.net import SOLVED, format_net, parse_net, read_net
from rm_planner.cube.search import solve
from rm_planner.cube.stickers import MOVES, turned
from rm_planner.cube.tables import build_tables, cache_file, load_tables, save_tables
from rm_planner.cube.two_phase import shorten

AFTER_F = "555\n555\n444\n" + "111 522 333 446\n" * 3 + "222\n666\n666\n"
UP_FRONT_RIGHT, UP_FRONT, UP_RIGHT, UP_FRONT_LEFT = (8, 18, 11), (7, 10), (5, 19), (6, 9, 38)


@pytest.fixture(scope="module")
def tables():
    return build_tables(depth=6)


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield
    if cache_file().is_file():
        cache_file().unlink()  # pytest keeps old folders, and this is large


@pytest.fixture
def cube(tables, monkeypatch, capsys):
    """Runs the command on a scramble, and returns its status, output and errors."""
    monkeypatch.setattr(table_module, "build_tables", lambda _report: tables)

    def run(scramble, *options):
        Path("cube.txt").write_text(format_net(turned(SOLVED, scramble.split())))
        return main(["cube", "cube.txt", *options]), *capsys.readouterr()

    return run


def cycled(*cycles):
    """The solved cube, with each sticker of each cycle moved on to the next place."""
    stickers = list(SOLVED)
    for cycle in cycles:
        for source, target in zip(cycle, np.roll(cycle, -1), strict=True):
            stickers[target] = SOLVED[source]
    return "".join(stickers)


def test_a_clockwise_turn_of_front_gives_the_known_net():
    assert format_net(turned(SOLVED, ["F"])) == AFTER_F


@pytest.mark.parametrize(
    "text",
    [
        AFTER_F.rstrip(),
        "\ufeff" + AFTER_F.replace("\n", " \r\n\r\n"),
        AFTER_F.replace(" ", ""),
        " ".join(AFTER_F),
    ],
)
def test_a_net_reads_however_it_was_typed(text):
    assert read_net(io.BytesIO(text.encode()), "c") == turned(SOLVED, ["F"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: a net needs 9 lines, but this has 0"),
        (AFTER_F + "666", "line 10: a net needs 9 lines, but this has 10"),
        (AFTER_F.replace("444", "44"), "line 3: a row of Up needs 3 stickers, but this has 2"),
        (AFTER_F.replace("222", "2?2"), r"line 7: '\?' is not a digit"),
        (AFTER_F.replace("222", "223"), "there are 8 of '2', 10 of '3'"),
        (format_net(cycled(UP_FRONT_RIGHT)), "twisted clockwise: Up-Right-Front"),
        (format_net(turned(cycled(UP_FRONT_RIGHT[::-1]), "RUF")), "twisted anticlockwise$"),
        (format_net(cycled(UP_FRONT)), "an edge is flipped: Up-Front"),
        (format_net(cycled(*zip(UP_FRONT, UP_RIGHT, strict=True))), "are swapped"),
        (format_net(cycled(UP_FRONT_LEFT[1:])), "Up-Front-Left corner reads 541, which no"),
        (format_net(cycled((10, 25))), "edges have the same colours"),
        (format_net(cycled((4, 10))), "the centres of Up and Front are one colour"),
        ("U" * 53, "a facelet string has 54 stickers, but this has 53"),
        ("R U\nRw2 F", "line 2: 'Rw2' is not a turn of one face"),
        ("5" * 10_001, "limit of 10,000 bytes"),
    ],
)
def test_a_malformed_or_impossible_cube_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_net(io.BytesIO(text.encode()), "c")


def test_lengths_match_a_breadth_first_search_over_stickers(tables):
    layers, seen = [[SOLVED]], {SOLVED}
    for _ in range(3):
        layers.append(sorted({turned(s, [move]) for s in layers[-1] for move in MOVES} - seen))
        seen.update(layers[-1])
    assert [len(layer) for layer in layers] == [1, 12, 114, 1068]
    for length, layer in enumerate(layers):
        for stickers in layer if length < 3 else layer[::10]:
            moves = solve(stickers, tables).moves
            assert (len(moves), turned(stickers, moves)) == (length, SOLVED)


@pytest.mark.parametrize("seed", range(10))
def test_a_scramble_in_any_colours_is_undone_in_no_more_turns(tables, seed):
    chance = random.Random(seed)
    solved = "".join(9 * colour for colour in chance.sample("WYROGB", 6))
    stickers = parse_net(format_net(turned(solved, chance.choices(MOVES, k=10))), "c")
    moves = solve(stickers, tables).moves
    assert len(moves) <= 10
    assert turned(stickers, moves) == solved


def test_a_search_goes_on_where_its_last_step_ended(tables, monkeypatch):
    descend, levels = search._descend, []
    monkeypatch.setattr(search, "_descend", lambda *a: levels.append(descend(*a)) or levels[-1])
    stickers = turned(SOLVED, "RUFDLBRUFDLB")
    moves = solve(stickers, tables).moves
    assert (len(moves), turned(stickers, moves)) == (12, SOLVED)
    assert any(0 < level < 12 for level in levels)


def test_ctrl_c_says_how_deep_the_search_has_proved(tables):
    def interrupt(depth):
        if depth == 5:
            raise KeyboardInterrupt

    assert solve(turned(SOLVED, "RUFDLBR"), tables, report=interrupt) == (None, 5)


def test_the_command_prints_moves_nets_or_json_and_builds_once(cube):
    status, out, error = cube("R U' F")
    assert (status, out) == (0, "F' U R'\n")
    assert str(cache_file()) in error
    assert error.endswith("Quarter turns: 3, proved shortest.\n")
    status, out, error = cube("R U' F", "--json")
    assert (json.loads(out), error) == (
        {"moves": ["F'", "U", "R'"], "shortest": True, "at_least": 3},
        "",
    )
    assert cube("F", "--nets")[:2] == (0, f"{AFTER_F}\n{format_net(SOLVED)}\n")
    assert cube("")[:2] == (0, "\n")


def test_past_its_time_limit_the_command_gives_its_best_and_what_is_proved(cube):
    scramble = random.Random(0).choices(MOVES, k=60)
    status, out, error = cube(" ".join(scramble), "--json", "--seconds", "0.5")
    answer = json.loads(out)
    assert (status, answer["shortest"], error.startswith("So far")) == (3, False, True)
    assert answer["at_least"] < len(answer["moves"])
    assert turned(SOLVED, scramble + answer["moves"]) == SOLVED


@pytest.mark.parametrize("seed", range(6))
def test_the_two_phase_search_solves_any_cube_ever_better(seed):
    stickers = turned(SOLVED, random.Random(seed).choices(MOVES, k=60 + seed))
    solutions = list(dict.fromkeys(islice(shorten(stickers), 60)))
    assert {turned(stickers, moves) for moves in solutions} == {SOLVED}
    assert solutions == sorted(solutions, key=len, reverse=True)
    assert len(solutions[-1]) <= 31


@pytest.mark.parametrize("seed", range(5))
def test_a_scramble_its_facelets_and_its_cross_are_one_cube(seed):
    moves = random.Random(seed).choices(MOVES, k=25)
    stickers = parse_net(
        "Scramble: " + " ".join(moves).replace("'", "\N{RIGHT SINGLE QUOTATION MARK}"), "c"
    )
    assert (
        turned(stickers, [MOVES[MOVES.index(move) ^ 1] for move in reversed(moves)])[:9] == "U" * 9
    )
    faces = {face: stickers[9 * n : 9 * n + 9] for n, face in enumerate("UFRBLD")}
    assert parse_net("".join(faces[face] for face in "URFDLB"), "c") == stickers
    for indent in ("", "    "):
        rows = (
            indent * (len(band) == 1) + "|".join(faces[face][row : row + 3] for face in band)
            for band in ("U", "LFRB", "D")
            for row in (0, 3, 6)
        )
        assert parse_net("\n".join(rows), "c") == stickers


def test_a_damaged_cache_is_noticed_and_rebuilt(cube, tables):
    path = cache_file()
    save_tables(tables, path)
    with path.open("r+b") as stream:
        stream.seek(1000)
        stream.write(b"\x63")
    assert load_tables(path) is None
    os.truncate(path, 1000)
    assert cube("R R U")[:2] == (0, "U' R R\n")
    assert all(map(np.array_equal, load_tables(path), tables))
    assert list(path.parent.iterdir()) == [path]


def test_a_cache_that_cannot_be_written_costs_only_a_warning(cube):
    Path("cache").touch()
    status, out, error = cube("R U F")
    assert (status, out) == (0, "F' U' R'\n")
    assert "cannot be kept" in error


@pytest.mark.skipif(not os.getenv("RM_DATA"), reason="RM_DATA is not set")
def test_the_published_cubes_take_their_known_lengths(tables):
    folder = Path(os.environ["RM_DATA"], "cube")
    rows = list(csv.reader((folder / "shortest.tsv").read_text().splitlines(), delimiter="\t"))
    for name, length, *_ in rows[1:]:
        assert len(solve(parse_net((folder / name).read_text(), name), tables).moves) == int(length)
