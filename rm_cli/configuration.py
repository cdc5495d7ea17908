"""The `--config`, `--set` and `--robot` options."""

import argparse
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rm_common.errors import InputError
from rm_common.parameter_file import read_parameters
from rm_common.settings import Declaration, Values, declarations, parse_setting
from rm_robots.fighters import FIGHTERS
from rm_robots.fighters.definition import Fighter
from rm_sim.bricklayer.settings import AllSettings, checked
from rm_sim.combat import settings as combat


def add_settings_options(parser: argparse.ArgumentParser, robots: Sequence[str] = ()) -> None:
    """With `robots`, the command serves any of them, and by default the first."""
    if robots:
        about = "default: %(default)s"
        parser.add_argument("--robot", choices=robots, default=robots[0], help=about)
    parser.add_argument("--config", type=Path, metavar="FILE", help="a ROS 2 parameter file")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change one setting, such as chassis.kp=1.2; `rmbot settings` lists them",
    )


def fighter_from(options: argparse.Namespace) -> Fighter | None:
    """None stands for the bricklayer."""
    return FIGHTERS.get(getattr(options, "robot", ""))


def settings_from(options: argparse.Namespace) -> AllSettings:
    """The bricklayer's: the defaults, then the file, then each `--set`."""
    return settings_with(values_from(options))


def any_settings_from(options: argparse.Namespace) -> AllSettings | combat.AllSettings:
    fighter = fighter_from(options)
    return combat.checked(fighter, values_from(options)) if fighter else settings_from(options)


def settings_with(values: Values) -> AllSettings:
    """The defaults with these values, which are obeyed even if they earn a warning."""
    settings = checked(values)
    for warning in (*settings.chassis.gain_warnings(), *settings.arm.gain_warnings(settings.robot)):
        print(f"rmbot: warning: {warning}", file=sys.stderr)
    return settings


def declared_for(options: argparse.Namespace) -> dict[str, Declaration]:
    fighter = fighter_from(options)
    return declarations(combat.checked(fighter) if fighter else AllSettings())


def values_from(
    options: argparse.Namespace, declared: Mapping[str, Declaration] = {}
) -> dict[str, Any]:
    """What the file and each `--set` say, by dotted name."""
    declared = declared or declared_for(options)
    values = read_parameters(options.config, declared) if options.config else {}
    return values | assigned(options.set, declared)


def assigned(assignments: Iterable[str], declared: Mapping[str, Declaration]) -> dict[str, Any]:
    values = {}
    for assignment in assignments:
        name, equals, text = map(str.strip, assignment.partition("="))
        try:
            if not equals:
                raise InputError(f"expected NAME=VALUE, not {assignment!r}")
            values[name] = parse_setting(name, text, declared)
        except InputError as error:
            raise InputError(f"--set: {error}") from None
    return values


def shorthands(
    options: argparse.Namespace, names: Mapping[str, str], declared: Mapping[str, Declaration]
) -> dict[str, Any]:
    """The values of the options that are short for a setting."""
    given = {option: getattr(options, option) for option in names}
    return {
        names[option]: declared[names[option]].parse(f"--{option.replace('_', '-')}", str(text))
        for option, text in given.items()
        if text is not None
    }
