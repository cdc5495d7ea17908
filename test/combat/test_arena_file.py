"""An arena's file, as people write it."""

import math

import pytest

from rm_common.armour import Team
from rm_common.errors import InputError
from rm_sim.arena.layout import BUILT_IN, read_arena

TEXT = BUILT_IN.read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_reads_the_same_however_it_was_saved(encoding, tmp_path):
    (path := tmp_path / "arena.yaml").write_bytes(
        ("# 场地\n" + TEXT).replace("\n", "\r\n").encode(encoding)
    )
    assert read_arena(path) == read_arena()


def test_blue_gets_reds_things_turned_by_half_a_turn():
    red = read_arena().starts["infantry"][0]
    blue = red.of(Team.BLUE)
    assert (blue.x, blue.y, abs(blue.heading), blue.route) == (-red.x, -red.y, math.pi, red.route)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected `name: value`"),
        ("ramp: []", "line 1: unknown name 'ramp'; did you mean ramps"),
        ("cover:\n- {x: 1, y: 0}\n- {lenght: 2}", "line 3: .*did you mean length"),
        ("cover:\n- {x: 1, x: 2}", "x is given twice"),
        ("cover:\n- {x: 1 m}", "line 2: x must be a number"),
        ("cover:\n- {heading: 90}", "outside its range of .* rad"),
        ("cover:\n- {x: 1}", "line 2: each entry needs its x and its y"),
        ("cover:\n\t- {x: 1}", "use spaces, not tabs"),
        ("cover: {x: 1}", "expected a list"),
        ("ramps:\n- {x: 0, y: 0, length: 1, height: 0.4}", "may be 0.29 m high"),
        ("infantry:\n- {x: 7, y: 0}", "inside the walls"),
        ("cover: [{x: 2, y: 0}]\ninfantry: [{x: -2, y: 0}]", "line 2: .*from cover"),
        ("infantry: [{x: 0.1, y: 0}]", "blue's included"),
        ("infantry: [{x: 2, y: 0, route: [[1]]}]", r"written \[x, y\]"),
        ("cover: &a [*a]", "expected `name: value`"),
        ("cover: [" + "{x: 1}," * 41 + "]", "at most 40"),
        ("#" * 100_001, "at most 100000 bytes"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named_with_its_line(text, cause, tmp_path):
    (path := tmp_path / "arena.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_arena(path)
