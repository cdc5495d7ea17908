"""`rmbot score`: what a stage-two position is worth to each side."""

import argparse
import json

from rm_cli.position_options import add_position_options, position_of, show


def add_parser(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
) -> argparse.ArgumentParser:
    parser = commands.add_parser(
        "score",
        help="score a position of stage two",
        description="Draw a position of stage two with each cell's worth and both sides' scores.",
        epilog='A position: {"castles": [{"cell": 35, "colours": ["red"], "studs": 16, '
        '"layers": 2}], "roads": {"red": [27, 19]}}',
    )
    add_position_options(parser)
    return parser


def run(options: argparse.Namespace) -> int:
    position = position_of(options)
    if options.json:
        print(json.dumps(position.scores().to_json()))
    else:
        from rm_planner.position_drawing import draw_position

        show(draw_position(position))
    return 0
