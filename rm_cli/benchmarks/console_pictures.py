"""Takes the screenshots of docs/console.md, in a headless Chromium against the simulator."""

import argparse
import io
import tempfile
from pathlib import Path

from phone_rig import SIDEWAYS, UPRIGHT, Client, Phone, chromium, console, wait_for
from PIL import Image

from rm_cli.benchmarks import CHECKOUT

_SCALE, _GAP = 1.5, 24


def shot(
    browser: object,
    client: Client,
    view: str,
    size: dict[str, int],
    locale: str,
    tilt: bool = False,
) -> Image.Image:
    phone = Phone(browser, client.link, size, locale, _SCALE)
    phone.show(view)
    if tilt:
        phone.switch_to_tilt(sideways=size == SIDEWAYS)
    phone.page.wait_for_timeout(4000 if view == "drive" else 300)  # for a trail to form
    picture = Image.open(io.BytesIO(phone.page.screenshot()))
    phone.context.close()
    return picture


def save(rows: list[list[Image.Image]], path: Path) -> None:
    width, height = (side + _GAP for side in rows[0][0].size)
    sheet = Image.new("RGB", (width * len(rows[0]) - _GAP, height * len(rows) - _GAP), "white")
    for row, pictures in enumerate(rows):
        for column, picture in enumerate(pictures):
            sheet.paste(picture, (column * width, row * height))
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=CHECKOUT / "docs" / "images")


def run(options: argparse.Namespace) -> None:
    out = options.out
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        with console(folder, "--sim", "--board", 2) as client:
            wait_for(lambda: client.state()["plan"])
            client.do("play")
            for _ in range(3):
                laid = len(client.state()["laid"])
                wait_for(lambda laid=laid: len(client.state()["laid"]) > laid)
            upright = [shot(browser, client, view, UPRIGHT, "en") for view in ("plan", "drive")]
            sideways = [shot(browser, client, "drive", SIDEWAYS, "en")]
            sideways.append(shot(browser, client, "plan", SIDEWAYS, "zh"))
            client.do("stop")
            upright.append(shot(browser, client, "drive", UPRIGHT, "zh", tilt=True))
        with console(folder, "--sim", "--map", CHECKOUT / "config" / "maze.yaml") as client:
            client.do("clear")
            maze = shot(browser, client, "drive", SIDEWAYS, "zh", tilt=True)
            client.do("layout", layout=[0, 18, 20, 45, 1, 8, 30, 61, 34, 36, 47, 56, 7, 13, 50, 62])
            impossible = shot(browser, client, "plan", SIDEWAYS, "en")
    save([upright], out / "console-upright.png")
    save([sideways, [maze, impossible]], out / "console-sideways.png")
