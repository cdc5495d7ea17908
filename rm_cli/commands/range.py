"""Let a simulated infantry, sentry or drone shoot at one target, with its aim assist."""

import argparse
import itertools

import cv2

from rm_cli.combat_output import add_output_options, check_outputs, filming, write_report
from rm_cli.configuration import add_settings_options, declared_for, shorthands, values_from
from rm_cli.interruption import INTERRUPTED, noting_ctrl_c
from rm_cli.terminal import progress_bar
from rm_common import topics
from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.settings import parse_number
from rm_robots.fighters import FIGHTERS
from rm_sim.arena.drill import KILL, RangeDrill, RangeReport
from rm_sim.combat.drill import DRILLS
from rm_sim.combat.settings import checked, simulated
from rm_sim.reports.combat import Screens, draw_shots
from rm_sim.reports.video_file import FRAME_RATE

_NAME = "range"
_SHORTHANDS = {name: f"sim.{name}" for name in ("target", "distance", "seed", "true_plates")}
_LONGEST = 1200.0  # s; the target's health would not last longer


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--target", metavar="DRILL", help=f"{DRILLS} (default: spin:6, in rad/s)")
    add("--distance", metavar="M", help="default: 5")
    add("--seconds", default="20", metavar="S", help="of firing (default: %(default)s)")
    add("--spin", action="store_true", help="spin the infantry's own chassis too")
    about = "feed the assist the true plates with noise, and not images; for training only"
    add("--true-positions", dest="true_plates", action="store_const", const=True, help=about)
    add_output_options(parser, _NAME)
    add_settings_options(parser, list(FIGHTERS))


def run(options: argparse.Namespace) -> int:
    fighter, seconds = (
        FIGHTERS[options.robot],
        parse_number("--seconds", options.seconds, 0.1, _LONGEST),
    )
    values = values_from(options) | shorthands(options, _SHORTHANDS, declared_for(options))
    settings = checked(fighter, simulated(fighter, values))
    if options.spin and "chassis" not in settings.buses:
        raise InputError(f"--spin needs a chassis, and the {fighter.name} has none")
    names = check_outputs(options, _NAME)
    cv2.setNumThreads(1)  # its patches are too small for threads
    drill = RangeDrill(fighter, settings, options.spin)
    screens, host = Screens(drill.range.field), drill.host
    if options.video:
        host.tap(topics.ARMOUR_IMAGE, lambda _: None)  # it is drawn only while it is wanted

    def halves() -> list[Image]:
        return [
            screens.driver(0, fighter.name),
            screens.camera(host.latest.get(topics.ARMOUR_IMAGE, (0, None))[1]),
        ]

    entrant = drill.range.field.entrants[0]
    with (
        noting_ctrl_c() as pressed,
        filming(options, _NAME, entrant, drill.crew, halves) as film,
        progress_bar() as bar,
    ):
        task = bar.add_task("Firing", total=seconds)
        for frame in itertools.count():
            drill.play_until(clock := min(frame / FRAME_RATE, seconds))
            bar.update(task, completed=clock)
            film()
            if pressed.is_set() or clock == seconds:
                break
        drill.cease_fire()
    print(_verdict(report := drill.report()))
    draw_shots(drill.range, report, options.out / f"{_NAME}.png")
    write_report(options.out, report, names)
    return INTERRUPTED * pressed.is_set()


def _verdict(report: RangeReport) -> str:
    shots, hits, seconds = report["shots"], report["hits"], report["seconds"]
    text = f"{hits} of {shots} shots hit in {seconds:g} simulated seconds"
    text += f" ({hits / shots:.0%})." if shots else "."
    if report["kill_seconds"] is not None:
        text += f" {KILL} health fell in {report['kill_seconds']:.1f} s."
    text += f" Penalties: {report['penalties']}."
    if report["assist"] != "camera":
        text += f"\nThe assist was fed {report['assist']}, so this is no result of the robot's."
    return text + (f"\nThe robot says: {report['problem']}." if report["problem"] else "")
