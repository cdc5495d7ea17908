"""Building a castle, taking it and another apart, and the adviser's times (8 min)."""

import argparse
import itertools
import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rm_cli.configuration import add_settings_options, values_from
from rm_common.field import Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.messages import Occupation
from rm_common.piles import Colours
from rm_planner.adviser import Build, Take, TimeModel, Unload
from rm_planner.pace import CELLS, FIRST_STATION, Pace, driving_times
from rm_planner.rules import Pile, Side
from rm_robots.bricklayer.settings import for_stage_two
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.matches.trial import COLOUR, Moment, Trial
from rm_sim.referees.stage_two import strip_at
from rm_sim.reports.docs_pictures import DocsPictures

_SITES = (48, 49, 41, 40)  # in turn; each has the other three as castles beside it
_TIMES = ("pick", "stow", "place", "stack", "prise")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, default=20, metavar="N")
    parser.add_argument("--first-seed", type=int, default=0, metavar="N")
    parser.add_argument("--layers", type=int, choices=(2, 3, 4), default=2)
    parser.add_argument("--picture", type=Path, help="of the first seed's steps; needs GL")
    add_settings_options(parser)


def run(options: argparse.Namespace) -> None:
    settings = checked(simulated(for_stage_two(values_from(options))))
    print(
        f"| Seed | Result | Wrong descriptions | Off centre, mm | {' | '.join(_TIMES)} |",
        "|---" * 9 + "|",
        sep="\n",
    )
    measured = []
    for seed in range(options.first_seed, options.first_seed + options.seeds):
        cell = _SITES[seed % len(_SITES)]
        trial = Trial(settings, seed, castles=[other for other in _SITES if other != cell])
        pictures = DocsPictures(trial) if options.picture and not seed else None
        problem, off_centre = _build_and_dismantle(trial, cell, options.layers)
        if pictures is not None:
            pictures.save(options.picture)
        moments, stranger = list(trial.moments), _SITES[(seed + 1) % len(_SITES)]
        problem = problem or _dismantle(trial, stranger, [(COLOUR,) * 4])
        driver = trial.match.teams[Side.DEFENDERS][1].describer
        row = f"| {seed} | {problem or 'done'} | {driver.mistakes} of {driver.descriptions} |"
        if problem:
            print(row + " |" * 6, flush=True)
            continue
        measured.append(_handling_times(moments, 2 * options.layers))
        print(f"{row} {1000 * off_centre:.0f} | {_cells(measured[-1])} |", flush=True)
    means = list(map(statistics.fmean, zip(*filter(None, measured), strict=True)))
    print(f"| Mean, s | {len(measured)} of {options.seeds} | | | {_cells(means)} |")
    print(f"\nDetour that matches the planner's mean driving time: {_detour():.2f}")


def _cells(seconds: list[float]) -> str:
    return " | ".join(f"{value:.1f}" for value in seconds)


def _build_and_dismantle(trial: Trial, cell: int, layers: int) -> tuple[str, float]:
    """What went wrong, as the referee sees it, and how far the castle stood from the middle."""
    referee, before = trial.referee, {brick.number: brick.pose for brick in trial.referee.lying()}
    neighbours = [brick.number for pile in referee.in_cells().values() for brick in pile]
    loads = [(COLOUR,) * 4, *([(COLOUR,) * 2 * (layers - 2)] if layers > 2 else [])]
    for load, height in zip(loads, (2, layers), strict=False):
        if problem := trial.play(Build(cell, load, height)):
            return f"building: {problem}", 0.0
    if referee.position().piles.get(cell) != Pile.castle([COLOUR], layers):
        return "no castle stands", 0.0
    built = referee.in_cells()[cell]
    middle = np.mean([brick.pose.point for brick in built], axis=0).tolist()
    if problem := _dismantle(trial, cell, loads[::-1]):
        return problem, 0.0
    after = {brick.number: brick.pose for brick in referee.lying()}
    if any(math.dist(before[n].point, after[n].point) > 0.002 for n in neighbours):
        return "another castle was moved", 0.0
    return "", math.dist(middle, cell_centre(cell))


def _dismantle(trial: Trial, cell: int, loads: Sequence[Colours]) -> str:
    bricks = trial.referee.in_cells()[cell]
    for load in loads:
        if problem := trial.play(Take(cell, load)) or trial.play(Unload(COLOUR, load)):
            return f"dismantling cell {cell}: {problem}"
    after = {brick.number: brick.pose for brick in trial.referee.lying()}
    home = all(strip_at(after.get(brick.number, Pose())) is COLOUR for brick in bricks)
    return "" if home else "a brick is not on its strip"


def _handling_times(moments: list[Moment], bricks: int) -> list[float]:
    """The first four bricks' building and the last four's dismantling, in the adviser's terms."""
    changes = [now for before, now in itertools.pairwise(moments) if now.aboard != before.aboard]
    if len(changes) != 4 * bricks:  # a wrong description has cost a trip
        return []
    loaded, laid, taken, unloaded = changes[:4], changes[4:8], changes[-8:-4], changes[-4:]

    def span(first: Moment, last: Moment) -> float:
        """From the end of the drive before the first to the end of the move with the last."""
        driving = (m for m in moments if m.time < first.time and m.doing is Occupation.DRIVING)
        end = next(m for m in moments if m.moves_done > last.moves_done)
        return end.time - max(m.time for m in driving)

    cycle = (unloaded[-1].time - unloaded[0].time) / 3
    place = span(unloaded[0], unloaded[-1]) - 3 * cycle
    stow = cycle - place
    pick = (loaded[-1].time - loaded[0].time) / 3 - stow
    stack = (span(laid[0], laid[-1]) - place) / 3
    prise = (span(taken[0], taken[-1]) - pick) / 3 - stow
    return [pick, stow, place, stack, prise]


def _detour() -> float:
    """Between any two cells, arriving on whichever side is quickest."""
    pace = Pace()
    table = driving_times(pace, [Pose()])[:FIRST_STATION, :FIRST_STATION]
    planned = table.reshape(-1, len(Colour), CELLS).min(axis=1).mean()
    apart = [
        math.dist(*map(cell_centre, pair)) for pair in itertools.product(range(CELLS), repeat=2)
    ]
    model, detours = TimeModel(pace.speed, pace.acceleration), np.linspace(1.0, 3.0, 21)
    means = [statistics.fmean(map(replace(model, detour=d).drive, apart)) for d in detours]
    return float(np.interp(planned, means, detours))
