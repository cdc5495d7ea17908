"""Send zero current to every motor, after the nodes were killed together with their watchdogs.

It does not stop a node that still runs. It exits with 1 if a bus did not take the frames.
"""

import argparse
import sys

from rm_cli.configuration import add_settings_options, any_settings_from
from rm_drivers.bus import interface_refusal
from rm_drivers.zeroer import Zeroer, send_farewells
from rm_robots.fighters import ROBOTS

NOT_SENT = 1


def add_options(parser: argparse.ArgumentParser) -> None:
    add_settings_options(parser, ROBOTS)


def run(options: argparse.Namespace) -> int:
    settings = any_settings_from(options)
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
