"""The options that set up a duel, for `rmbot duel` and `rmbot console`."""

import argparse
from collections.abc import Mapping
from typing import Any

from rm_cli.configuration import assigned, shorthands, values_from
from rm_common.armour import Team
from rm_common.errors import InputError
from rm_common.settings import Values, declarations, unknown
from rm_robots.fighters import FIGHTERS
from rm_sim.combat.settings import checked

_OWNER = ":"  # between a robot's name and a setting that is its alone


def add_lineup_options(parser: argparse.ArgumentParser, default: str) -> None:
    for team in Team:
        about = f"its robots, such as infantry,sentry (default: {default})"
        parser.add_argument(f"--{team.value}", metavar="KINDS", help=about)
    parser.add_argument("--arena", metavar="FILE", help="in the place of the built-in one")
    parser.add_argument("--time-limit", metavar="S", help="of a duel")


def lineups_from(options: argparse.Namespace, default: str) -> dict[Team, list[str]]:
    lineups = {
        team: (getattr(options, team.value) or default).lower().replace(",", " ").split()
        for team in Team
    }
    for kind in (kind for kinds in lineups.values() for kind in kinds if kind not in FIGHTERS):
        raise unknown("robot", kind, FIGHTERS)
    return lineups


def duel_values(
    options: argparse.Namespace, lineups: Mapping[Team, list[str]], more: Mapping[str, str] = {}
) -> tuple[dict[str, Any], dict[str, Values]]:
    """Those for every robot, and those that `--set red.sentry:NAME=VALUE` gives to some."""
    kinds = {kind for each in lineups.values() for kind in each}
    declared = {
        n: d for kind in sorted(kinds) for n, d in declarations(checked(FIGHTERS[kind])).items()
    }
    if not declared:
        raise InputError("name each side's robots")
    own: dict[str, Values] = {}
    for text in (text for text in options.set if _OWNER in text.partition("=")[0]):
        owner, _, assignment = map(str.strip, text.partition(_OWNER))
        own[owner] = {**own.get(owner, {}), **assigned([assignment], declared)}
    shared = [text for text in options.set if _OWNER not in text.partition("=")[0]]
    values = values_from(argparse.Namespace(config=options.config, set=shared), declared)
    names = {name: f"sim.{name}" for name in ("seed", "arena", "time_limit")}
    return values | shorthands(options, {**names, **more}, declared), own
