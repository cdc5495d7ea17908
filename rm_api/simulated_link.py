"""A robot in the lockstep simulator. Time passes only while the program waits for it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cv2

from rm_common import topics
from rm_common.errors import InputError
from rm_common.parameter_file import read_parameters
from rm_common.runtime.component import Listener, Value
from rm_common.runtime.lockstep import Lockstep
from rm_common.settings import Declaration, declarations, parse_setting
from rm_planner.settings import LAYOUT
from rm_sim.bricklayer.settings import AllSettings, checked, overridden, simulated, with_a_layout
from rm_sim.bricklayer.worlds import WORLDS, in_world
from rm_sim.matches.stage_one import Match
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import Physics
from rm_sim.reports.stage_one import make_report, write_report

TICKS = round(topics.ODOM.period / TIME_STEP)


def given_values(
    config: str | Path | None, changes: Mapping[str, Any], declared: Mapping[str, Declaration]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The file's, and the changes, both checked."""
    values = read_parameters(Path(config), declared) if config else {}
    return values, {name: parse_setting(name, str(v), declared) for name, v in changes.items()}


def simulated_settings(
    config: str | Path | None, world: str, changes: Mapping[str, Any]
) -> AllSettings:
    values, given = given_values(config, changes, declarations(AllSettings()))
    layout = {name: value for name, value in given.items() if name.partition(".")[2] in LAYOUT}
    if world not in WORLDS:
        raise InputError(f"the world must be {' or '.join(WORLDS)}, not {world!r}")
    values = overridden(values, LAYOUT, layout) | given
    settings = checked(simulated(in_world(world, with_a_layout(values))))
    if settings.sim.robots > 1:
        raise InputError("a simulated program has one robot, so sim.robots must be 1")
    return settings


class LockstepLink:
    patience = 2.0

    def __init__(self, host: Lockstep, world: Physics) -> None:
        self._port, self._world = host.connect(), world
        self.outlet, self.call, self.send_goal = self._port.outlet, host.call, host.send_goal

    def clock(self) -> float:
        return self._world.time

    def listen(self, topic: topics.Topic[Value], callback: Listener[Value]) -> None:
        self._port.listen(topic, callback)

    def close(self) -> None:
        pass


class SimulatedLink(LockstepLink):
    def __init__(self, settings: AllSettings) -> None:
        cv2.setNumThreads(1)  # on images this small, threads cost more than they save
        self._sim, board = settings.sim, settings.sim.layout()
        assert board is not None
        if self._sim.out:
            Path(self._sim.out).mkdir(parents=True, exist_ok=True)
        self._match = match = Match(board, settings, autostart=False)
        super().__init__(match.host, match.world)

    def wait(self) -> None:
        for _ in range(TICKS):
            self._match.tick()

    def report(self) -> dict[str, Any]:
        return dict(self._report())

    def close(self) -> None:
        if self._sim.out:
            write_report(Path(self._sim.out), self._report(), self._match.referee)

    def _report(self) -> Any:
        return make_report(
            self._match.referee, self._match.stopwatches, self.clock(), self._match.settings
        )
