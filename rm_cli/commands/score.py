"""Score a position of stage two, and draw each cell's worth.

A position: {"castles": [{"cell": 35, "colours": ["red"]}], "roads": {"red": [27, 19]}}
"""

import argparse
import json

from rm_cli.position_options import add_position_options, position_of
from rm_cli.terminal import rendered
from rm_planner.position_drawing import draw_position


def add_options(parser: argparse.ArgumentParser) -> None:
    add_position_options(parser)


def run(options: argparse.Namespace) -> int:
    position = position_of(options)
    if options.json:
        print(json.dumps(position.scores().to_json()))
    else:
        print(rendered(draw_position(position)), end="")
    return 0
