"""Ways to watch a match. Each is a context that gives a function to call once a frame."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from rm_common import topics
from rm_common.camera import Image as Picture
from rm_common.errors import InputError
from rm_common.files import replacing
from rm_sim.matches.stage_one import Match
from rm_sim.matches.stage_two import StageTwo
from rm_sim.reports.pictures import VIDEO_SIZE, VideoFrames, field_picture
from rm_sim.reports.stage_two import raid_picture
from rm_sim.reports.video_file import FRAME_RATE, video_file

_LAPSE_STEP, _LAPSE_TRAIL = 0.6, 2.0  # s of match time between frames, and of track behind a robot
_LAPSE_SIDE, _LAPSE_COLOURS = 560, 64


@contextmanager
def video(match: Match | StageTwo, path: Path) -> Iterator[Callable[[], None]]:
    referee = match.referee if isinstance(match, Match) else match.referee.robots
    frames = VideoFrames(referee, partial(_overview, match))
    match.host.tap(topics.DEBUG_IMAGE, lambda _: None)  # vision draws it only while it is wanted

    with video_file(path, VIDEO_SIZE) as write:
        yield lambda: write(frames.frame(match.host.latest.get(topics.DEBUG_IMAGE, (0, None))[1]))


@contextmanager
def time_lapse(match: Match | StageTwo, path: Path) -> Iterator[Callable[[], None]]:
    """An animated picture of the field from above, which rests on its last frame."""
    frames: list[Image.Image] = []

    def shoot() -> None:
        picture = _overview(match, _LAPSE_SIDE, _LAPSE_TRAIL)
        frames.append(Image.fromarray(picture[:, :, ::-1]))

    def record() -> None:
        if match.world.time >= len(frames) * _LAPSE_STEP:
            shoot()

    yield record
    shoot()
    # With one palette for all frames, each stores only what has changed.
    ends = Image.fromarray(np.vstack([np.asarray(frames[0]), np.asarray(frames[-1])]))
    palette = ends.quantize(_LAPSE_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    milliseconds = [1000 // FRAME_RATE] * len(rest) + [3000]
    with replacing(path) as draft:
        first.save(draft, save_all=True, append_images=rest, duration=milliseconds, loop=0)


def require_screen() -> None:
    if sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        raise InputError("--view needs a screen, and DISPLAY is not set; --video needs none")


@contextmanager
def viewer(match: Match | StageTwo) -> Iterator[Callable[[], None]]:
    """MuJoCo's window, at no more than real time. If it is closed, the match runs on unseen."""
    import mujoco.viewer  # loads GL

    world = match.world
    with mujoco.viewer.launch_passive(
        world.model, world.data, show_left_ui=False, show_right_ui=False
    ) as window:
        window.cam.type = mujoco.mjtCamera.mjCAMERA_TRACKING
        window.cam.trackbodyid = world.robot_bodies[0]
        window.cam.distance, window.cam.elevation = 3.0, -30.0
        shown = time.monotonic()

        def show() -> None:
            nonlocal shown
            if window.is_running():
                window.sync()
                time.sleep(max(shown + 1 / FRAME_RATE - time.monotonic(), 0.0))
                shown = time.monotonic()

        yield show


def _overview(match: Match | StageTwo, side: int, trail: float = math.inf) -> Picture:
    if isinstance(match, Match):
        return field_picture(match.referee, match.world.time, side, trail)
    return raid_picture(match, side, trail)
