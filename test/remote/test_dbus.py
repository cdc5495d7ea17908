import fcntl
import os
import random
import struct
import termios

import pytest
from hardware import remote_frame
from hypothesis import given
from hypothesis import strategies as st

from rm_console.controls import from_remote
from rm_console.device import Orders
from rm_console.operator import Operator
from rm_console.settings import RemoteSettings
from rm_drivers.dbus import Key, Parser, Switch, decode, open_port

PERIOD = 0.014
LOW, MID, HIGH = 364, 1024, 1684
STATES = {
    "resting": remote_frame(),
    "resting, with a dial": remote_frame((1029, MID, 1020, MID), dial=MID),
    "resting in arm mode": remote_frame(right=1, left=1, dial=MID),
    "driving": remote_frame((800, MID, 1300, HIGH), dial=MID),
    "driving by keys": remote_frame(mouse=(-12, 3), keys=Key.W | Key.SHIFT),
    "plausible one byte later too": remote_frame((774, 1595, 1113, 1641), 1, 3, (-93, 99), keys=1),
    "jogging": remote_frame((LOW, 1400, MID, MID), left=1),
    "stopped": remote_frame((MID, MID, MID, HIGH), left=2),
}


@pytest.mark.parametrize(
    ("start", "channels", "switches"),
    [
        ("05 04 20 00 01 D8", (1029, 1024, 1024, 1024), (Switch.UP, Switch.MIDDLE)),
        ("00 04 20 00 01 58", (1024, 1024, 1024, 1024), (Switch.UP, Switch.UP)),
    ],
)
def test_published_frames_decode_to_their_known_values(start, channels, switches):
    frame = decode(bytes.fromhex(start) + bytes(12))
    assert (frame.channels, (frame.right_switch, frame.left_switch), frame.dial) == (
        channels,
        switches,
        0,
    )


def test_mouse_keys_and_dial_are_little_endian():
    frame = decode(bytes.fromhex("00 04 20 00 01 F8  F6 FF 00 00 00 00  01 00  11 80  94 06"))
    assert (frame.mouse_x, frame.left_button, frame.dial) == (-10, True, 1684)
    assert frame.keys == Key.W | Key.SHIFT | Key.B


@pytest.mark.parametrize(
    "data",
    [
        bytes(18),
        b"\xff" * 18,
        remote_frame(left=0),
        remote_frame((1700,) * 4),
        remote_frame(dial=5),
    ],
)
def test_impossible_frames_are_rejected(data):
    assert decode(data) is None


def random_frames(generator, count):
    """Sticks that wander or rest, with the mouse and keys in use some of the time."""
    frame = None
    for _ in range(count):
        if frame is None or generator.random() < 0.2:
            busy = generator.random() < 0.5
            frame = remote_frame(
                [generator.choice([1024, generator.randint(364, 1684)]) for _ in range(4)],
                generator.choice([1, 3]),
                generator.choice([1, 3]),
                [busy * generator.randint(-300, 300) for _ in range(2)],
                keys=busy * generator.getrandbits(4),
                dial=generator.choice([0, 1024]),
            )
        yield frame


def values(frame):
    """Everything that a frame says, each value with its name."""
    others = ("right_switch", "left_switch", "mouse_x", "left_button", "right_button", "dial")
    return {
        *enumerate(frame.channels),
        *((key.name, frame.keys & key) for key in Key),
        *((name, getattr(frame, name)) for name in others),
    }


@pytest.mark.parametrize("seed", [*range(6), 22, 85, 97, 112])
@pytest.mark.parametrize("batched", [False, True])
def test_with_bytes_lost_and_reads_split_only_values_that_were_sent_come_out(seed, batched):
    generator, parser, delivered, pending = random.Random(seed), Parser(), 0, b""
    frames = list(random_frames(generator, 400))
    for number, frame in enumerate(frames):
        if number % 25 == 24:
            lost = generator.randrange(18)
            frame = frame[:lost] + frame[lost + 1 :]
        pending += frame
        # An adapter that batches hands over bytes at moments that have nothing to do with frames.
        for piece in range(3):
            cut = generator.randint(0, len(pending)) if batched or piece < 2 else len(pending)
            data, pending = pending[:cut], pending[cut:]
            if (found := parser.feed(data, number * PERIOD + piece * 0.001)) is not None:
                recent = [values(decode(each)) for each in frames[max(number - 8, 0) : number + 1]]
                assert values(found) <= set().union(*recent)
                delivered += 1
    assert delivered > (150 if batched else 290)


@given(st.lists(st.binary(max_size=80), max_size=150))
def test_random_bytes_never_crash_drive_or_arm(reads):
    parser, operator = Parser(), Operator(RemoteSettings(), 0.1, toggles=False)
    for number, data in enumerate(reads):
        if (frame := parser.feed(data, number * PERIOD)) is not None:
            operator.hear(from_remote(frame, RemoteSettings()), number * PERIOD)
        assert operator.step(number * PERIOD) == Orders()


def test_a_megabyte_of_noise_holds_no_frame():
    generator, parser = random.Random(1), Parser()
    assert not any(parser.feed(generator.randbytes(72), n * PERIOD) for n in range(14_000))


def orders_from(frames):
    """The orders after each frame's time, with the remote node's timeout. b"" is silence."""
    parser, operator, orders = Parser(), Operator(RemoteSettings(), 0.12, toggles=False), []
    for number, data in enumerate(frames):
        if (frame := parser.feed(data, number * PERIOD)) is not None:
            operator.hear(from_remote(frame, RemoteSettings()), number * PERIOD)
        orders.append(operator.step(number * PERIOD))
    return orders


def with_byte(frame, place, byte):
    return frame[:place] + byte + frame[place + 1 :]


def flipped_bits(frame):
    return [with_byte(frame, n // 8, bytes([frame[n // 8] ^ 1 << n % 8])) for n in range(144)]


def wrong_bytes(frame):
    return [with_byte(frame, n, bytes([value])) for n in range(18) for value in range(0, 256, 15)]


def lost_bytes(frame):
    """What the kernel leaves of a frame with a parity error."""
    return [with_byte(frame, n, b"") for n in range(18)]


@pytest.mark.parametrize("damage", [flipped_bits, wrong_bytes, lost_bytes])
@pytest.mark.parametrize("state", STATES)
def test_one_damaged_frame_changes_no_order(state, damage):
    frame = STATES[state]
    before, after = [remote_frame()] * 6 + [frame] * 3, [frame] * 10
    expected = orders_from([*before, frame, *after])
    for damaged in damage(frame):
        assert orders_from([*before, damaged, *after]) == expected, damaged.hex(" ")


def test_one_damaged_frame_keeps_a_moving_stick_within_its_travel():
    frames = [remote_frame((MID, MID, MID, MID + 30 * n)) for n in range(16)]
    for damaged in flipped_bits(frames[8]):
        parser = Parser()
        for n, data in enumerate([*frames[:8], damaged, *frames[9:]]):
            if (found := parser.feed(data, n * PERIOD)) is not None:
                assert found.channels[:3] == (MID, MID, MID)
                assert MID + 30 * (n - 2) <= found.channels[3] <= MID + 30 * n


def frames_until_stop(frames):
    orders = orders_from([remote_frame()] * 6 + [STATES["driving"]] * 3 + frames)[9:]
    return [each.stop for each in orders].index(True) + 1


@pytest.mark.parametrize("stop", [{"left": 2}, {"right": 2}, {"keys": Key.B}])
def test_a_stop_takes_two_frames_and_at_most_seven_if_one_is_damaged(stop):
    frame = remote_frame((800, MID, 1300, HIGH), dial=MID, **stop)
    assert frames_until_stop([frame] * 3) == 2
    for damaged in flipped_bits(frame) + lost_bytes(frame):
        assert frames_until_stop([damaged] + [frame] * 9) <= 7
        assert frames_until_stop([frame, damaged] + [frame] * 9) <= 7


def test_frames_from_before_a_silence_do_not_count_as_centred_sticks():
    frames = [remote_frame()] * 9 + [b""] * 20 + [STATES["driving"]] * 20
    assert orders_from(frames) == [Orders()] * len(frames)


def test_the_kernel_drops_bytes_with_bad_parity_also_after_a_change_of_timeout():
    ours, theirs = os.openpty()
    dropping = termios.INPCK | termios.IGNPAR
    with open_port(os.ttyname(theirs), timeout=0.02) as port:
        assert termios.tcgetattr(theirs)[0] & dropping == dropping
        port.timeout = 0.5
        assert termios.tcgetattr(theirs)[0] & dropping == dropping
        # Only TCGETS2 tells a speed that is not a standard one. It comes last in the answer.
        assert struct.unpack("36x2I", fcntl.ioctl(theirs, 0x802C542A, bytes(44))) == (100_000,) * 2
    os.close(ours)
    os.close(theirs)
