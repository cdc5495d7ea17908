"""Holds the simulator back, so that on a slow computer no node falls behind its clock."""

import math
import threading
import time

_PATIENCE = 3.0  # s of wall time, after which a node is taken to have stopped publishing
_MOST_CATCHING_UP = 0.5  # s, which is more than the mission takes to plan a trip


class Pacer:
    def __init__(self, speed: float) -> None:
        self._speed = speed
        self._news = threading.Condition()
        self._limits: dict[str, float] = {}  # how far each topic lets the clock run
        self._released = (0.0, time.monotonic())

    def heard(self, topic: str, allowed_until: float) -> None:
        with self._news:
            self._limits[topic] = allowed_until
            self._news.notify()

    def forget(self, topic: str) -> None:
        self.heard(topic, math.inf)

    def release(self) -> None:
        """Stop waiting for anyone who has been heard so far."""
        with self._news:
            self._limits.clear()
            self._news.notify()

    def wait(self, now: float) -> None:
        """Return when the clock may pass `now`."""
        with self._news:
            if not self._news.wait_for(lambda: not self._behind(now), _PATIENCE):
                self._limits.update(dict.fromkeys(self._behind(now), math.inf))
        then, wall_then = self._released
        due = wall_then + (now - then) / self._speed
        time.sleep(max(due - time.monotonic(), 0.0))
        # Small delays are made up for, but a long one brings no burst after it.
        self._released = now, max(due, time.monotonic() - _MOST_CATCHING_UP)

    def _behind(self, now: float) -> list[str]:
        return [topic for topic, limit in self._limits.items() if limit < now]
