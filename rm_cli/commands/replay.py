"""Run vision and odometry over a bag, and plot the results. It needs no ROS."""

import argparse
import sys
from pathlib import Path

from rm_cli.bag_results import FILES, write_results
from rm_cli.bag_run import BagRun, parse_remaps
from rm_cli.configuration import add_settings_options, settings_with, values_from
from rm_cli.recorded_parameters import recorded_parameters
from rm_common import topics
from rm_common.files import check_writable
from rm_common.ros.bags import open_bag


def add_options(parser: argparse.ArgumentParser) -> None:
    add, rule = parser.add_argument, "read a topic as ours, as in /image_raw:=camera/image_raw"
    add("bag", type=Path, metavar="BAG", help="a bag's folder, .mcap or .db3 file")
    add("--remap", action="append", default=[], metavar="FROM:=TO", help=rule)
    add("--out", type=Path, default="out", metavar="DIR", help="for the plot and the tables")
    add_settings_options(parser)


def run(options: argparse.Namespace) -> int:
    given = values_from(options)
    options.bag.stat()
    for file in FILES:
        check_writable(options.out / file)
    with open_bag(options.bag) as bag:
        name = bag.find(topics.PARAMETERS, {})
        texts = (text for _, text in bag.read({name: topics.PARAMETERS} if name else {}))
        settings = settings_with(recorded_parameters(texts, str(options.bag)) | given)
        result = BagRun(bag, settings, parse_remaps(options.remap))
    files = write_results(result, options.out)
    for note in result.notes:
        print(f"{options.bag}: {note}", file=sys.stderr)
    print(*result.summary(), f"Wrote {', '.join(map(str, files))}.", sep="\n")
    return 0
