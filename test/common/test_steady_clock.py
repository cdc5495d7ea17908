"""Steps of the wall clock, with both of the computer's clocks in the test's hands."""

import pytest

from rm_common import steady_clock
from rm_common.steady_clock import StampConverter, SteadyClock

EPOCH = 1.8e9


class Clocks:
    def __init__(self):
        self.elapsed = self.stepped = 0.0

    def monotonic(self):
        return 500.0 + self.elapsed

    def time(self):
        return EPOCH + self.elapsed + self.stepped


@pytest.mark.parametrize("step", [-86400.0, -1.0, -0.1, -0.03, 0.03, 0.1, 1.0, 86400.0])
@pytest.mark.parametrize("on_their_way", [0, 1, 5])
def test_a_step_changes_no_stamp_even_of_messages_on_their_way(monkeypatch, step, on_their_way):
    monkeypatch.setattr(steady_clock, "time", clocks := Clocks())
    clock = SteadyClock()
    convert, sent = StampConverter(clock), []
    for tick in range(100):
        clocks.elapsed = tick * 0.02
        clocks.stepped = step * (30 <= tick < 70)
        sent.append((clocks.time(), EPOCH + clocks.elapsed))
        clocks.elapsed += 0.001
        if len(sent) > on_their_way:
            stamp, true = sent.pop(0)
            assert convert(stamp) == pytest.approx(true, abs=1e-5, rel=0)
        assert clock.now() == pytest.approx(EPOCH + clocks.elapsed, abs=1e-5, rel=0)
        assert clock.lead().seconds == pytest.approx(clocks.stepped, abs=1e-5)


def test_an_old_stamp_stays_old(monkeypatch):
    monkeypatch.setattr(steady_clock, "time", clocks := Clocks())
    clock = SteadyClock()
    clocks.stepped = -5.0
    assert clock.now() - StampConverter(clock)(clocks.time() - 2.0) == pytest.approx(2.0)
