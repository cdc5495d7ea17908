"""The sentry's and the drone's figures, and duels with and without the assist (4 min)."""

import argparse
import math
import time

import numpy as np

from rm_cli.benchmarks.hits import drill, share
from rm_common import topics
from rm_common.armour import Team
from rm_common.combat import FlightCommand
from rm_robots.fighters.drone import DRONE
from rm_sim.arena.drill import RangeDrill
from rm_sim.arena.duel import Duel
from rm_sim.combat.settings import checked, simulated
from rm_sim.fighters.drone import Drone

_SETTLED, _SAMPLE = 0.1, 0.05  # m and s


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--first-seed", type=int, default=0, metavar="N")


def run(options: argparse.Namespace) -> None:
    seeds = range(options.first_seed, options.first_seed + 10)
    for robot, target, seconds in (("infantry", "sentry", 24.0), ("sentry", "strafe", 12.0)):
        drills = [drill(robot, target, 5.0, seed, seconds, {}) for seed in seeds[:3]]
        print(f"The {robot} against `{target}` at 5 m: {share(drills)} % of shots", flush=True)
    for seed in seeds[:5]:
        error, settling, shots = flight(seed)
        print(f"Drone {seed}: {error:.3f} m RMS over {shots} shots; it settles in {settling:.2f} s")
    print("\n| Seed | With the assist | Winner | Seconds | Hits with | Without | x real time |")
    print("|---" * 7 + "|")
    for seed in seeds:
        assisted, began = list(Team)[seed % 2], time.process_time()
        own = {assisted.opponent.value: {"opponent.assist": False}}
        duel = Duel({team: ["infantry"] for team in Team}, {"sim.seed": seed}, own)
        duel.play_until(math.inf)
        robots = sorted(duel.report()["robots"], key=lambda robot: robot["side"] != assisted.value)
        hits = " | ".join(f"{robot['hits']} of {robot['shots']}" for robot in robots)
        speed = duel.world.time / (time.process_time() - began)
        row = f"| {seed} | {assisted.value} | {duel.winner} | {duel.clock:.1f} | {hits}"
        print(f"{row} | {speed:.1f} |", flush=True)


def flight(seed: int, seconds: float = 15.0) -> tuple[float, float, int]:
    """Its true error as it fires, and the time until a 1 m step is within 0.1 m for 1 s."""
    values = {"sim.target": "still", "sim.seed": seed}
    played = RangeDrill(DRONE, checked(DRONE, simulated(DRONE, values)))
    played.play_until(0.0)
    drone, goal = played.range.hardware.body, np.array(played.host.latest[topics.FLIGHT_STATE].goal)
    assert isinstance(drone, Drone)

    def errors(duration: float) -> np.ndarray:
        found = []
        for _ in range(round(duration / _SAMPLE)):
            played.play_until(played.range.clock + _SAMPLE)
            found.append(math.dist(drone.from_pad()[0], goal))
        return np.array(found)

    holding, shots = errors(seconds), played.range.hardware.judge.shots
    goal[seed % 2] += 1.0
    played.host.publish(topics.FLIGHT_COMMAND, FlightCommand(place=tuple(goal)))
    calm = np.lib.stride_tricks.sliding_window_view(errors(5.0) < _SETTLED, round(1 / _SAMPLE)).all(
        axis=1
    )
    settling = (calm.argmax() + 1) * _SAMPLE if calm.any() else math.inf
    return math.sqrt((holding**2).mean()), float(settling), shots
