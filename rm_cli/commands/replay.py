"""Run vision, and odometry or the aim assist, over a bag, and plot the results.

It needs no ROS.
"""

import argparse
import sys
from pathlib import Path

from rm_cli import aim_replay
from rm_cli.bag_results import FILES, write_results
from rm_cli.bag_run import BagRun, parse_remaps
from rm_cli.configuration import (
    add_settings_options,
    declared_for,
    fighter_from,
    settings_with,
    values_from,
)
from rm_cli.recorded_parameters import recorded_parameters
from rm_common import topics
from rm_common.files import check_writable
from rm_common.ros.bags import Bag, open_bag
from rm_robots.fighters import BRICKLAYER, FIGHTERS, ROBOTS
from rm_sim.combat import settings as combat


def add_options(parser: argparse.ArgumentParser) -> None:
    add, rule = parser.add_argument, "read a topic as ours, as in /image_raw:=camera/image_raw"
    add("bag", type=Path, metavar="BAG", help="a bag's folder, .mcap or .db3 file")
    add("--remap", action="append", default=[], metavar="FROM:=TO", help=rule)
    add("--out", type=Path, default="out", metavar="DIR", help="for the plot and the tables")
    add("--robot", choices=ROBOTS, help="by default, the one whose topics the bag has")
    add_settings_options(parser)


def run(options: argparse.Namespace) -> int:
    options.bag.stat()
    result: BagRun | aim_replay.AimRun
    with open_bag(options.bag) as bag:
        options.robot = options.robot or _robot_in(bag)
        given, remaps, fighter = (
            values_from(options),
            parse_remaps(options.remap),
            fighter_from(options),
        )
        for file in aim_replay.FILES if fighter else FILES:
            check_writable(options.out / file)
        name = bag.find(topics.PARAMETERS, {})
        texts = (text for _, text in bag.read({name: topics.PARAMETERS} if name else {}))
        values = recorded_parameters(texts, str(options.bag), declared_for(options)) | given
        if fighter:
            result = aim_replay.AimRun(bag, combat.checked(fighter, values), remaps)
        else:
            result = BagRun(bag, settings_with(values), remaps)
    files = (
        write_results(result, options.out)
        if isinstance(result, BagRun)
        else result.write(options.out)
    )
    for note in result.notes:
        print(f"{options.bag}: {note}", file=sys.stderr)
    print(*result.summary(), f"Wrote {', '.join(map(str, files))}.", sep="\n")
    return 0


def _robot_in(bag: Bag) -> str:
    if not bag.find(topics.GIMBAL_STATE, {}):
        return BRICKLAYER
    own = (
        name
        for name, each in FIGHTERS.items()
        if each.carrier.can and bag.find(each.carrier.can, {})
    )
    return next(own, next(iter(FIGHTERS)))
