"""List every setting with its value, unit and range, or check a parameter file."""

import argparse
import itertools

from rm_cli.configuration import add_settings_options, any_settings_from, values_from
from rm_common.settings import Declaration, declarations, value_of
from rm_robots.fighters import ROBOTS
from rm_sim.bricklayer.settings import TRUTH


def add_options(parser: argparse.ArgumentParser) -> None:
    add_settings_options(parser, ROBOTS)


def run(options: argparse.Namespace) -> int:
    settings = any_settings_from(options)
    given = values_from(options)
    # The truth repeats the robot's own settings, so it shows only where it was given.
    declared = {n: d for n, d in declarations(settings).items() if n in given or TRUTH not in n}
    for group, names in itertools.groupby(declared, key=lambda name: name.partition(".")[0]):
        print(f"\n### {group}\n\n| Name | Value | Unit | Range | Meaning |\n|---|---|---|---|---|")
        for name in names:
            value, about = value_of(settings, name), declared[name]
            shown = f"{value:g}" if isinstance(value, float) else value
            print(
                f"| `{name}` | {shown} | {about.unit} | {_allowed(about)} | {about.description} |"
            )
    return 0


def _allowed(declaration: Declaration) -> str:
    if declaration.limits:
        return "{:g} to {:g}".format(*declaration.limits)
    return ", ".join(declaration.choices or ())
