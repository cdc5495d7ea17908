"""The referee's wire format, and the simulated referee's rules."""

import random
import struct

import pytest

from rm_common import topics
from rm_common.armour import Team
from rm_common.combat import Harm
from rm_common.runtime.component import ERROR
from rm_common.runtime.lockstep import Lockstep
from rm_drivers.referee import Command, Parser, crc8, crc16, encode
from rm_robots.fighters.infantry import InfantrySettings
from rm_robots.fighters.parts import REFEREE
from rm_sim.combat.judge import Judge
from rm_sim.combat.settings import Rules

HURT = bytes.fromhex("a5 01 00 01 36 06 02 02 7d c3")
SHOT = bytes.fromhex("a5 07 00 02 05 07 02 01 01 0a 00 00 e0 41 b2 58")
PRIVATE = bytes.fromhex("a5 0d 00 00 d3 02 04 00 00 c0 3f 00 00 20 40 00 00 00 3f 00 98 1f")


def run(judge, seconds, watts=0.0, buffer=60.0):
    return b"".join(judge.step(tick, watts, buffer) for tick in range(1, round(500 * seconds) + 1))


def test_the_checksums_and_frames_are_the_published_ones():
    assert (crc8(b"123456789"), crc16(b"123456789")) == (0x0B, 0x6F91)
    assert encode(1, Command.HURT, 2) == HURT
    assert encode(2, Command.SHOT, 1, 1, 10, 28.0) == SHOT
    parser = Parser()
    assert list(parser.feed(HURT + PRIVATE + SHOT)) == [
        (Command.HURT, (2,)),
        (Command.SHOT, (1, 1, 10, 28.0)),
    ]
    assert (parser.frames, parser.damaged) == (3, 0)


@pytest.mark.parametrize("seed", range(5))
def test_every_whole_frame_is_found_among_noise_and_damaged_ones(seed):
    dice, stream = random.Random(seed), b""
    for number in range(100):
        frame = encode(number, Command.ROUNDS, number, 0, 0)
        stream += (
            dice.choice([b"", dice.randbytes(9), b"\xa5\xa5", frame[: dice.randrange(1, 13)]])
            + frame
        )
    parser, found, stream = Parser(), [], stream + bytes(200)
    while stream:
        size = dice.randrange(1, 40)
        found, stream = found + list(parser.feed(stream[:size])), stream[size:]
    assert [values[0] for _, values in found] == list(range(100))


def test_what_the_simulated_referee_says_is_what_the_driver_tells():
    judge, host = Judge(Rules(rounds=50), Team.BLUE, 4), Lockstep([REFEREE], InfantrySettings())
    judge.note_shot(27.5)
    judge.note_ball(0.0, 3, 20.0)
    host.publish(topics.REFEREE_BYTES, run(judge, 1.0, 42.0, 55.0))
    host.step()
    state = host.latest[topics.REFEREE_STATE]
    assert (state.team, state.robot_id, state.health, state.rounds) == (Team.BLUE, 104, 240, 49)
    assert (state.heat_limit, state.cooling, state.speed_limit, state.power_limit) == (
        200,
        35,
        30,
        100,
    )
    assert (state.power, state.buffer, state.running) == (42.0, 55, True)
    assert host.latest[topics.SHOT].speed == 27.5
    assert (host.latest[topics.HURT].cause, host.latest[topics.HURT].plate) == (Harm.SHOT, 3)

    host.advance(4.0)  # the server's link has failed, and only the robot's own frames come
    host.publish(topics.REFEREE_BYTES, encode(0, Command.POWER_AND_HEAT, 0, 0, 0.0, 60, 0, 0, 0))
    host.step()
    assert not host.latest[topics.REFEREE_STATE].running


def test_another_seasons_layout_is_named_and_not_misread():
    header = struct.pack("<BHB", 0xA5, 18, 0)
    body = header + bytes([crc8(header)]) + struct.pack("<H", Command.ROBOT) + bytes(range(18))
    host = Lockstep([REFEREE], InfantrySettings())
    host.publish(topics.REFEREE_BYTES, body + struct.pack("<H", crc16(body)))
    host.step()
    level, summary, _ = host["referee"].health()
    assert level == ERROR
    assert "0x0201 has 18 bytes, not 27" in summary
    assert topics.REFEREE_STATE not in host.latest


def test_a_hit_needs_12_metres_a_second_and_50_ms_since_the_last():
    judge = Judge(Rules(), Team.RED, 3)
    balls = (0.0, 0, 11.9), (0.01, 0, 12.1), (0.059, 0, 25.0), (0.06, 1, 25.0), (0.061, 0, 25.0)
    assert [judge.note_ball(*ball) for ball in balls] == [False, True, False, True, True]
    assert judge.health == 220


@pytest.mark.parametrize(("speed", "lost"), [(30.0, 0), (31.0, 25), (36.0, 125), (41.0, 250)])
def test_a_fast_ball_costs_a_share_of_full_health(speed, lost):
    (judge := Judge(Rules(), Team.RED, 3)).note_shot(speed)
    assert judge.penalties == lost


@pytest.mark.parametrize(("shots", "lost"), [(20, 0), (30, 10), (41, 30)])
def test_heat_costs_health_above_the_limit_and_at_once_above_twice_that(shots, lost):
    judge = Judge(Rules(), Team.RED, 3)
    for _ in range(shots):
        judge.note_shot(28.0)
    run(judge, 0.1)
    assert judge.penalties == lost
    assert judge.heat == min(10 * shots, 400) - 3.5


@pytest.mark.parametrize(
    ("watts", "buffer", "lost"), [(150, 1, 0), (105, 0, 5), (115, 0, 10), (150, 0, 20)]
)
def test_overdrawing_an_empty_buffer_costs_health_or_a_sentrys_power(watts, buffer, lost):
    infantry, sentry = (
        Judge(Rules(health=500, cuts_power=cut), Team.RED, 3) for cut in (False, True)
    )
    run(infantry, 0.1, watts, buffer)
    run(sentry, 0.1, watts, buffer)
    assert infantry.penalties == lost
    assert (sentry.penalties, sentry.chassis_cut) == (0, bool(lost))
