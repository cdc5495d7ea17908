"""The speed of a duel in the browser, while the players spin and fire (1 min)."""

import argparse
import tempfile
import time
from pathlib import Path

from duel_rig import Player
from phone_rig import chromium, console

_SECONDS = 20.0
_HEALTH = "sim.rules.health=50000"  # so that the fight lasts


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pages", type=int, choices=(1, 2, 3), default=1, help="on this computer")
    parser.add_argument("--picture", type=Path, help="a screenshot of the first")


def run(options: argparse.Namespace) -> None:
    arguments = "--sim", "--robot", "infantry", "--set", _HEALTH
    with (
        tempfile.TemporaryDirectory() as folder,
        console(folder, *arguments) as client,
        chromium() as browser,
    ):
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
