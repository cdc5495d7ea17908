"""Fighting robots in the lockstep simulator: one on the range, or several programs in a duel."""

import runpy
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import cv2

from rm_api import fighters
from rm_api.errors import Refused
from rm_api.simulated_link import TICKS, LockstepLink, given_values
from rm_common.errors import InputError
from rm_common.settings import declarations
from rm_robots.fighters.definition import Fighter
from rm_sim.arena.crew import Crew
from rm_sim.arena.drill import range_report
from rm_sim.arena.duel import Duel
from rm_sim.arena.firing_range import FiringRange
from rm_sim.combat.settings import checked, simulated

_THINKING = 10.0  # s of wall time that a program may take between two calls
_CLIENTS = {each.KIND: each for each in (fighters.Infantry, fighters.Sentry, fighters.Drone)}


class RangeLink(LockstepLink):
    """The robot has had its time to get ready."""

    def __init__(
        self, fighter: Fighter, config: str | Path | None, changes: Mapping[str, Any]
    ) -> None:
        cv2.setNumThreads(1)  # its patches are too small for threads
        values, given = given_values(config, changes, declarations(checked(fighter)))
        settings = checked(fighter, simulated(fighter, values | given))
        self._range, specs = (
            FiringRange(fighter, settings),
            fighter.components(not settings.sim.true_plates),
        )
        self._crew = Crew(
            self._range.hardware, [spec for spec in specs if spec is not fighter.behaviour]
        )
        while self._range.clock < 0.0:
            self.wait()
        super().__init__(self._crew.host, self._range.world)

    def wait(self) -> None:
        for _ in range(TICKS):
            self._crew.control()
            self._range.step()

    def report(self) -> dict[str, Any]:
        return dict(range_report(self._range, self._range.clock))


class _Over(BaseException):
    """Ends a program from within one of its calls."""


class _Turns(LockstepLink):
    """A program has a thread, but runs only while the duel waits. So a duel repeats exactly."""

    def __init__(self, duel: Duel, number: int, play: Callable[[Any], object]) -> None:
        super().__init__(duel.crews[number].host, duel.world)
        self.name, self.failed, self.over = duel.names[number], False, False
        self._client = _CLIENTS.get(duel.field.entrants[number].fighter.name, fighters.Infantry)
        self._go, self._done = threading.Semaphore(0), threading.Semaphore(0)
        self._running = True
        threading.Thread(target=self._run, args=(play,), name=self.name, daemon=True).start()

    def take_turn(self) -> None:
        if self._running:
            self._go.release()
            if not self._done.acquire(timeout=_THINKING):
                self._running, self.failed = False, True
                print(
                    f"{self.name}: its program has not called the robot for {_THINKING:g} s",
                    file=sys.stderr,
                )

    def wait(self) -> None:
        if not self.over:
            self._done.release()
            self._go.acquire()
        if self.over:
            raise _Over

    def report(self) -> dict[str, Any]:
        raise Refused("in a duel, a robot knows only what its own sensors tell")

    def _run(self, play: Callable[[Any], object]) -> None:
        self._go.acquire()
        try:
            with self._client(self) as robot:
                play(robot)
        except (_Over, SystemExit):
            pass
        except Exception:
            self.failed = True
            print(f"{self.name}: its program has ended with an error", file=sys.stderr)
            traceback.print_exc()
        self._running = False
        self._done.release()


class Programs:
    """Plays a duel in which each of these files' `play(robot)` has a robot."""

    def __init__(self, duel: Duel, files: Mapping[str, Path]) -> None:
        self._duel, self._links = duel, list[_Turns]()
        for name, file in files.items():
            if name not in duel.names:
                raise InputError(f"there is no {name}; the robots are {', '.join(duel.names)}")
            duel.take(number := duel.names.index(name))
            self._links.append(_Turns(duel, number, _load(file)))

    @property
    def failed(self) -> bool:
        return any(link.failed for link in self._links)

    def __enter__(self) -> "Programs":
        return self

    def __exit__(self, *_: object) -> None:
        for link in self._links:
            link.over = True
            link.take_turn()

    def play_until(self, clock: float) -> None:
        """The programs begin with the match."""
        duel = self._duel
        while not duel.winner and duel.clock < clock - 1e-6:
            if duel.world.ticks % TICKS == 0 and duel.clock > -1e-6:
                for link in self._links:
                    link.take_turn()
            duel.tick()


def _load(file: Path) -> Callable[[Any], object]:
    file.stat()
    try:
        play: Callable[[Any], object] | None = runpy.run_path(str(file)).get("play")
    except Exception as error:
        raise InputError(f"{file}: {type(error).__name__}: {error}") from None
    if not callable(play):
        raise InputError(f"{file} has no function `play(robot)`")
    return play
