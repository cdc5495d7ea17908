"""What `rmbot range` and `rmbot duel` write, and how they run until Ctrl-C."""

import argparse
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from rm_common.camera import Image
from rm_common.files import check_writable, replacing
from rm_sim.arena.battlefield import Entrant
from rm_sim.arena.crew import Crew
from rm_sim.reports.combat import VIDEO_SIZE
from rm_sim.reports.video_file import video_file

REPORT = "report.json"


def add_output_options(parser: argparse.ArgumentParser, name: str) -> None:
    add = parser.add_argument
    add("--seed", metavar="N", help="picks the world's errors and noise")
    add("--out", type=Path, default="out", metavar="DIR", help=f"for {REPORT} and {name}.png")
    add("--video", action="store_true", help=f"also write DIR/{name}.mp4")
    add("--bag", action="store_true", help="also record the first robot in DIR/bag")


def check_outputs(options: argparse.Namespace, name: str) -> list[str]:
    """Gives their names."""
    names = [REPORT, f"{name}.png", *[f"{name}.mp4"] * options.video]
    for each in names:
        check_writable(options.out / each)
    return names + ["bag"] * options.bag


@contextmanager
def filming(
    options: argparse.Namespace,
    name: str,
    entrant: Entrant,
    crew: Crew,
    halves: Callable[[], list[Image]],
) -> Iterator[Callable[[], None]]:
    """Gives a function to call once a frame."""
    with ExitStack() as stack:
        if options.bag:
            from rm_sim.reports.recorder import recording  # slow to load

            specs, urdf = entrant.fighter.components(), entrant.fighter.urdf(entrant.settings.robot)
            stack.enter_context(
                recording(crew.host, crew.hardware.world, specs, urdf, options.out / "bag")
            )
        if options.video:
            write = stack.enter_context(video_file(options.out / f"{name}.mp4", VIDEO_SIZE))
        yield lambda: write(np.hstack(halves())) if options.video else None


def write_report(folder: Path, report: Mapping[str, object], names: list[str]) -> None:
    with replacing(folder / REPORT) as draft:
        draft.write_text(json.dumps(report, indent=2) + "\n")
    print(f"Wrote {', '.join(names[:-1])} and {names[-1]} in {folder}.")
