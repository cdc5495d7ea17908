"""The `--config` and `--set` options."""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rm_common.errors import InputError
from rm_common.parameter_file import read_parameters
from rm_common.settings import declarations, parse_setting
from rm_sim.bricklayer.settings import AllSettings, checked


def add_settings_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="a ROS 2 parameter file")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change one setting, such as mission.speed=1.5; `rmbot settings` lists them",
    )


def settings_from(options: argparse.Namespace) -> AllSettings:
    """The defaults, then the file, then each `--set`."""
    return settings_with(values_from(options))


def settings_with(values: Mapping[str, Any]) -> AllSettings:
    """The defaults with these values, which are obeyed even if they earn a warning."""
    settings = checked(values)
    for warning in (*settings.chassis.gain_warnings(), *settings.arm.gain_warnings(settings.robot)):
        print(f"rmbot: warning: {warning}", file=sys.stderr)
    return settings


def values_from(options: argparse.Namespace) -> dict[str, Any]:
    """What the file and each `--set` say, by dotted name."""
    declared = declarations(AllSettings())
    values = read_parameters(options.config, declared) if options.config else {}
    for assignment in options.set:
        name, equals, text = map(str.strip, assignment.partition("="))
        try:
            if not equals:
                raise InputError(f"expected NAME=VALUE, not {assignment!r}")
            values[name] = parse_setting(name, text, declared)
        except InputError as error:
            raise InputError(f"--set: {error}") from None
    return values
