"""The ways in which `rmbot sim` shows and records a match of either stage."""

import argparse
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from rm_robots.bricklayer.components import bricklayer
from rm_robots.bricklayer.urdf import urdf
from rm_sim.matches.stage_one import Match
from rm_sim.matches.stage_two import StageTwo
from rm_sim.reports.spectators import time_lapse, video, viewer

VIDEO, LAPSE = "match.mp4", "match.gif"


@contextmanager
def watching(
    match: Match | StageTwo, options: argparse.Namespace, folder: Path
) -> Iterator[Callable[[], None]]:
    """Gives a function to call once a frame."""
    with ExitStack() as stack:
        if options.bag:
            from rm_sim.reports.recorder import recording  # slow to load

            specs, model = (
                bricklayer(1 if isinstance(match, Match) else 2),
                urdf(match.settings.robot),
            )
            stack.enter_context(recording(match.host, match.world, specs, model, folder / "bag"))
        spectators = []
        if options.video:
            spectators.append(stack.enter_context(video(match, folder / VIDEO)))
        if options.gif:
            spectators.append(stack.enter_context(time_lapse(match, folder / LAPSE)))
        if options.view:
            spectators.append(stack.enter_context(viewer(match)))

        def show() -> None:
            for spectator in spectators:
                spectator()

        yield show
