"""The infantry's share of hits, by target and distance, and its time to kill (12 min)."""

import argparse
import math
import time
from collections.abc import Sequence

import numpy as np

from rm_cli.configuration import add_settings_options, values_from
from rm_common import topics
from rm_common.geometry import Twist
from rm_common.messages import DriveMode, Driver
from rm_common.settings import Values
from rm_robots.fighters import FIGHTERS
from rm_sim.arena.crew import Crew
from rm_sim.arena.drill import RangeDrill
from rm_sim.arena.firing_range import FiringRange
from rm_sim.combat.settings import checked, simulated

_TARGETS, _DISTANCES = ("still", "strafe", "reverse", "spin:6", "spin:12"), (3.0, 5.0, 7.0)
_SPINNING_UP = 1.5  # s
_RUNS, _SECONDS = 3, 25.0  # each run is another robot, with errors of its own


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first-seed", type=int, default=0, metavar="N")
    add_settings_options(parser, ["infantry"])


def run(options: argparse.Namespace) -> None:
    values, seed = values_from(options), options.first_seed
    print(
        "| Hits, % (of shots) | " + " | ".join(f"{d:g} m" for d in _DISTANCES) + " |",
        "|---" * 4 + "|",
        sep="\n",
    )
    rates, costs, penalties = [], [], 0
    for target in _TARGETS:
        cells = []
        for distance in _DISTANCES:
            began, seed = time.process_time(), seed + _RUNS
            drills = [
                drill("infantry", target, distance, seed - n - 1, _SECONDS, values)
                for n in range(_RUNS)
            ]
            costs.append((time.process_time() - began) / sum(each.world.time for each in drills))
            rates += [each.report()["shots"] / _SECONDS for each in drills]
            penalties += sum(each.report()["penalties"] for each in drills)
            cells.append(share(drills))
        print(f"| {target} | {' | '.join(cells)} |", flush=True)
    print(f"\nAt least {min(rates):.1f} shots a second, {penalties} health lost to penalties,")
    print(f"and at least {1 / max(costs):.1f} x real time on one core.\n")
    for target in ("spin:7", "spin:14"):
        kills = (drill("infantry", target, 2.0, seed + n, 8.0, values).report() for n in range(5))
        print(
            f"300 health at 2 m, {target}: {[each['kill_seconds'] for each in kills]} s", flush=True
        )
    errors = ", ".join(f"{1000 * steadiness(seed + n, values):.2f}" for n in range(5))
    print(f"The barrel's error over a chassis that spins at 6 rad/s: {errors} mrad RMS")


def drill(
    robot: str, target: str, distance: float, seed: int, seconds: float, values: Values
) -> RangeDrill:
    given = {**values, "sim.target": target, "sim.distance": distance, "sim.seed": seed}
    played = RangeDrill(fighter := FIGHTERS[robot], checked(fighter, simulated(fighter, given)))
    played.play_until(seconds)
    played.cease_fire()
    return played


def share(drills: Sequence[RangeDrill]) -> str:
    hits, shots = (
        sum(getattr(d.range.hardware.judge, name) for d in drills) for name in ("hits", "shots")
    )
    return f"{100 * hits / max(shots, 1):.1f} ({shots})"


def steadiness(seed: int, values: Values, seconds: float = 10.0) -> float:
    """How far the true barrel strays from where it pointed, with no camera to correct it."""
    fighter = FIGHTERS["infantry"]
    settings = checked(fighter, simulated(fighter, {**values, "sim.seed": seed}))
    crew = Crew((firing_range := FiringRange(fighter, settings)).hardware, fighter.components()[:3])
    barrel, directions = firing_range.world.data.site("muzzle").xmat, []
    crew.host.publish(topics.DRIVE_MODE, DriveMode(spin=True, by_gimbal=True))
    while firing_range.clock < _SPINNING_UP + seconds:
        if firing_range.clock > 0.0:
            crew.host.publish(topics.DRIVE[Driver.REMOTE], (0.0, Twist()))
        if firing_range.clock > _SPINNING_UP:
            directions.append(barrel[::3].copy())
        crew.control()
        firing_range.step()
    assert crew.host.latest[topics.ODOM].twist.yaw_rate > 5.5
    return math.sqrt(((np.array(directions) - directions[0]) ** 2).sum(axis=1).mean())
