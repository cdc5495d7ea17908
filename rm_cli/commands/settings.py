"""`rmbot settings`: every setting with its value, as the tables of the reference page."""

import argparse
import itertools
from functools import reduce

from rm_cli.configuration import add_settings_options, settings_from
from rm_common.settings import Declaration, declarations


def add_parser(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "settings",
        help="list the settings, or check a parameter file",
        description="Print every setting with its value, unit and range, as Markdown.",
    )
    add_settings_options(parser)
    return parser


def run(options: argparse.Namespace) -> int:
    settings = settings_from(options)
    declared = declarations(settings)
    for group, names in itertools.groupby(declared, key=lambda name: name.partition(".")[0]):
        print(f"\n### {group}\n\n| Name | Value | Unit | Range | Meaning |\n|---|---|---|---|---|")
        for name in names:
            value, about = reduce(getattr, name.split("."), settings), declared[name]
            shown = f"{value:g}" if isinstance(value, float) else value
            print(
                f"| `{name}` | {shown} | {about.unit} | {_allowed(about)} | {about.description} |"
            )
    return 0


def _allowed(declaration: Declaration) -> str:
    if declaration.limits:
        return "{:g} to {:g}".format(*declaration.limits)
    return ", ".join(declaration.choices or ())
