"""The speed of a duel in the browser, while the players spin and fire (1 min)."""

import argparse
import tempfile
import time
from pathlib import Path

from duel_rig import Player
from phone_rig import chromium, console

from rm_sim.arena.layout import BUILT_IN

_SECONDS = 20.0
_HEALTH = "sim.rules.health=1500"  # so that the fight lasts
_FACING = "infantry: [{x: -1.9, y: 1.1, heading: -0.52}]"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pages", type=int, choices=(1, 2, 3), default=1, help="on this computer")
    parser.add_argument("--picture", type=Path, help="a screenshot of the first")


def run(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        structures, _, _ = BUILT_IN.read_text(encoding="utf-8").partition("infantry:")
        (arena := Path(folder, "arena.yaml")).write_text(structures + _FACING)
        _measure(
            folder,
            ["--sim", "--robot", "infantry", "--set", _HEALTH, "--arena", str(arena)],
            options,
        )


def _measure(folder: str, arguments: list[str], options: argparse.Namespace) -> None:
    with console(folder, *arguments) as client, chromium() as browser:
        seats = [("seat", "red.infantry"), ("seat", "blue.infantry"), ("watch", "red.infantry")]
        players = [Player(browser, client.link).choose(*seat) for seat in seats[: options.pages]]
        players[0].start()
        for player in players[:2]:
            player.arm()
            player.capture_mouse()
            player.page.mouse.down(button="right")
            player.page.mouse.down()
            player.page.keyboard.down("r")
        before = time.monotonic(), client.state()["simulated_time"], [p.pictures() for p in players]
        time.sleep(_SECONDS)
        seconds, state = time.monotonic() - before[0], client.state()
        rates = [
            round((p.pictures() - n) / seconds, 1) for p, n in zip(players, before[2], strict=True)
        ]
        speed = (state["simulated_time"] - before[1]) / seconds
        print(f"{speed:.2f} x real time, with {rates} pictures a second")
        if options.picture:
            players[0].page.screenshot(path=options.picture)
