"""Find bricks or armour in pictures, videos, bags or a camera. Poses need a calibration."""

import argparse
import itertools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rm_cli import frames
from rm_cli.configuration import add_settings_options, any_settings_from
from rm_cli.findings import Armour, Bricks
from rm_common.errors import InputError
from rm_robots.fighters import BRICKLAYER, ROBOTS
from rm_robots.fighters.definition import FighterSettings
from rm_robots.fighters.infantry import INFANTRY
from rm_vision.calibration.lens_file import read_lens

_BAD_INPUT = 2


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="*", metavar="SOURCE", help="a picture, folder, video or bag, or -")
    add("--armour", action="store_true", help="find armour plates, and not bricks")
    add("--camera", type=int, metavar="N", help="read /dev/videoN until Ctrl-C")
    add("--camera-info", type=Path, metavar="FILE", help="the lens, from ROS, OpenCV or Kalibr")
    add("--topic", metavar="NAME", help="which of a bag's image topics to read")
    add("--every", type=int, default=1, metavar="N", help="take every Nth frame")
    add("--limit", type=int, metavar="N", help="take at most N from each source")
    add("--out", type=Path, default="out/detect", metavar="DIR", help="default: %(default)s")
    add("--json", action="store_true", help="print one object for each image")
    add_settings_options(parser, ROBOTS)


def run(options: argparse.Namespace) -> int:
    if not options.sources and options.camera is None:
        raise InputError("give a picture, a folder, a video, a bag, or --camera")
    for name, least in (("every", 1), ("limit", 1), ("camera", 0)):
        if (value := getattr(options, name)) is not None and value < least:
            raise InputError(f"--{name} must be {least} or more, not {value}")
    if options.armour and options.robot == BRICKLAYER:
        options.robot = INFANTRY.name
    settings = any_settings_from(options)
    frames.silence_decoders()
    lens = read_lens(options.camera_info) if options.camera_info else None
    reporter = (
        Armour(lens, settings.armour, options.out, options.json)
        if isinstance(settings, FighterSettings)
        else Bricks(settings.robot.camera, lens, settings.vision, options.out, options.json)
    )
    end = options.limit and options.limit * options.every - options.every + 1
    problems: list[str] = []

    def report(stream: Iterator[frames.Frame]) -> None:
        with _noting(problems):
            for frame in itertools.islice(stream, 0, end, options.every):
                reporter.report(frame)

    for source in options.sources:
        with _noting(problems):
            for file in frames.expand(source):
                report(frames.read_frames(file, options.topic, _say, lens is not None))
    if options.camera is not None:
        report(frames.camera_frames(options.camera, lens))
    if reporter.pictures and not options.json:
        print(f"Annotated pictures are in {options.out}.")
    for problem in problems:
        _say(problem)
    return _BAD_INPUT if problems else 0


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    """One bad source does not stop the others."""
    try:
        yield
    except InputError as error:
        problems.append(str(error))
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        problems.append(f"{error.filename}: {error.strerror}")


def _say(text: str) -> None:
    print(f"rmbot detect: {text}", file=sys.stderr)
