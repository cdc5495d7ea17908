"""Serve the operator's page for a phone, and print the link and QR code that open it.

Without a board, it goes on with the layout and the marks of the last time. With
`--sim --robot infantry`, the page is a duel to play.
"""

import argparse
import asyncio
import signal

import cv2

from rm_cli.board_options import add_board_options, with_board
from rm_cli.configuration import add_settings_options, settings_with, values_from
from rm_cli.console_robot import PlannerAlone, PracticeField, PracticeRaid
from rm_cli.duel_options import add_lineup_options, duel_values, lineups_from
from rm_common.errors import InputError
from rm_console.arena.api import ArenaApi
from rm_console.phone.console import Console
from rm_console.phone.server import HttpsServer, Server
from rm_robots.fighters import BRICKLAYER, ROBOTS
from rm_robots.fighters.drone import DRONE
from rm_robots.fighters.infantry import INFANTRY
from rm_sim.bricklayer.settings import SIDES, simulated

_FOR_A_DUEL = ("red", "blue", "arena", "time_limit")
_FOR_BRICKS = ("stage", "side", "map", "board", "castles", "random")
# Options that are short for a setting.
_SHORTHANDS = {
    "host": "console.host",
    "port": "console.port",
    "map": "console.map",
    "seed": "sim.seed",
}


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--sim", action="store_true", help="with a simulated robot to drive")
    add("--stage", type=int, choices=(1, 2), help="that the simulated robot plays")
    add("--side", choices=SIDES, help="that it plays for in stage two (default: defenders)")
    add("--host", metavar="ADDRESS", help="0.0.0.0 lets phones in (default: this computer only)")
    add("--port", metavar="N", help="0 takes a free one (default: 8443)")
    add("--map", metavar="FILE", help="a ROS map's YAML file, for a maze")
    add("--seed", metavar="N", help="picks the world's errors and noise")
    add_board_options(parser)
    add_lineup_options(parser, "one of --robot")
    add_settings_options(parser, ROBOTS)


def run(options: argparse.Namespace) -> int:
    if options.robot != BRICKLAYER:
        return _play(options)
    _refuse(options, _FOR_A_DUEL)
    for option, name in _SHORTHANDS.items():
        if (value := getattr(options, option)) is not None:
            options.set = [*options.set, f"{name}={value}"]
    values, _ = with_board(options, values_from(options))
    if options.sim:
        side = options.side or values.get("sim.side") or (SIDES[0] if options.stage == 2 else "")
        values = simulated(values | {"sim.robots": 1, "sim.side": side})
    elif options.side or options.stage == 2:
        raise InputError("--stage and --side need --sim; without a robot, just open the Raid tab")
    settings = settings_with({"planner.robots": 0} | values)  # with no robot, there is no time
    if options.map and not options.sim:
        raise InputError("--map needs --sim, as there is no robot to guard otherwise")
    cv2.setNumThreads(1)  # on images this small, threads cost more than they save
    practice = PracticeRaid if settings.sim.side else PracticeField
    behind = practice(settings) if options.sim else PlannerAlone(settings)
    links = behind.planner_link, behind.robot_link
    server = Server(Console(settings.console, settings.robot, *links, simulated=options.sim))
    asyncio.run(server.run(_until_ended(), behind.keep_running()))
    return 0


def _play(options: argparse.Namespace) -> int:
    from rm_cli.console_duel import LiveDuel  # loads MuJoCo

    if not options.sim:
        raise InputError(f"the {options.robot}'s page needs --sim; a real one takes its remote")
    _refuse(options, _FOR_BRICKS)
    cv2.setNumThreads(1)  # its patches are too small for threads
    lineups, short = (
        lineups_from(options, options.robot),
        {"host": "console.host", "port": "console.port"},
    )
    if options.robot == DRONE.name and not (options.red or options.blue):  # it has no armour
        lineups = {team: [*kinds, INFANTRY.name] for team, kinds in lineups.items()}
    duel = LiveDuel(lineups, *duel_values(options, lineups, short))
    server, api = HttpsServer(duel.settings), ArenaApi(duel)
    jobs = _until_ended(), duel.keep_running()
    asyncio.run(server.serve(api.routes(), "arena.html", api.close_sockets, *jobs))
    return 0


def _refuse(options: argparse.Namespace, names: tuple[str, ...]) -> None:
    for name in (name for name in names if getattr(options, name) is not None):
        raise InputError(f"--{name.replace('_', '-')} is not for the {options.robot}; see --robot")


async def _until_ended() -> None:
    ending = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, ending.set)
    await ending.wait()
