"""`rmbot zero`: sends zero current to every motor, when the nodes and watchdogs are dead."""

import argparse
import sys

from rm_cli.configuration import add_settings_options, settings_from

NOT_SENT = 1


def add_parser(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "zero",
        help="send zero current to every motor",
        description="A motor may keep its last current for ever. This ends that, after the nodes "
        "were killed together with their watchdogs. It does not stop a node that still runs. "
        "Exits with 1 if a bus did not take the frames.",
    )
    add_settings_options(parser)
    return parser


def run(options: argparse.Namespace) -> int:
    settings = settings_from(options)

    from rm_drivers.bus import interface_refusal
    from rm_drivers.zeroer import Zeroer, send_farewells

    buses = settings.buses
    zeroers = {node: Zeroer(bus) for node, bus in buses.items() if not interface_refusal(bus)}
    send_farewells(list(zeroers.values()))
    problems = {
        node: interface_refusal(bus) or zeroers[node].problem for node, bus in buses.items()
    }
    for node, problem in problems.items():
        where = f"the {node} on {buses[node].channel}"
        if problem:
            print(f"rmbot zero: cannot reach {where}: {problem}", file=sys.stderr)
        else:
            print(f"Sent zero current to {where}.")
    return NOT_SENT if any(problems.values()) else 0
