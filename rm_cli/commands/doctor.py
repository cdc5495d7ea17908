"""Check the robot's motors, remote and sensors, and give the cure for what is wrong.

Nothing moves without --move. It exits with 1 if something is wrong.
"""

import argparse
from collections.abc import Iterable, Iterator, Mapping

from rm_cli.checks import check_beam, check_camera, check_gimbal_zeros, check_referee, check_remote
from rm_cli.configuration import add_settings_options, any_settings_from, fighter_from
from rm_cli.terminal import confirm
from rm_common.errors import InputError
from rm_drivers.nudge import Nudge
from rm_drivers.session import run_on_bus
from rm_drivers.settings import BusSettings
from rm_drivers.survey import Finding, survey_bus
from rm_robots.bricklayer.settings import BricklayerSettings
from rm_robots.fighters import ROBOTS
from rm_robots.fighters.definition import FighterSettings

SOMETHING_WRONG = 1
_LISTENING_TIME = 1.0  # s
_MADE_SAFE = {"gimbal": "Is the launcher empty", "rail": "Is the sentry clear of the ends"}
_MOVED = 0.1  # rad of the shaft


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--camera", default="/dev/video0", metavar="DEVICE", help="default: %(default)s"
    )
    parser.add_argument(
        "--move", action="store_true", help="then nudge each motor, and ask which way it went"
    )
    add_settings_options(parser, ROBOTS)


def run(options: argparse.Namespace) -> int:
    settings = any_settings_from(options)
    if (fighter := fighter_from(options)) and not fighter.real:
        raise InputError(f"the {fighter.name} is simulated only, so there is nothing to check")
    buses = settings.buses
    sound = {node: _show(survey_bus(bus, node, _LISTENING_TIME)) for node, bus in buses.items()}
    verdicts = [
        *sound.values(),
        _show(_own_checks(settings, sound)),
        _show([check_camera(options.camera)]),
    ]
    if options.move:
        verdicts += [_check_directions(node, buses[node]) for node in buses if sound[node]]
    return 0 if all(verdicts) else SOMETHING_WRONG


def _own_checks(
    settings: BricklayerSettings | FighterSettings, sound: Mapping[str, bool]
) -> Iterator[Finding]:
    if isinstance(settings, BricklayerSettings):
        yield check_remote(settings.remote.port, _LISTENING_TIME)
        yield from map(check_beam, [settings.arm.beam] * settings.robot.has_arm)
        return
    if sound["gimbal"]:
        yield check_gimbal_zeros(settings.gimbal.can, settings.robot.gimbal)
    yield check_remote(settings.gunner.port, _LISTENING_TIME, "gunner")
    yield check_referee(settings.referee.port, 1.5 * _LISTENING_TIME)


def _show(findings: Iterable[Finding]) -> bool:
    """Print them, and say whether all are good."""
    all_good = True
    for finding in findings:
        print(
            f"{'ok ' if finding.good else 'BAD'}  {finding.subject}: {finding.detail}", flush=True
        )
        if finding.remedy:
            print(f"       -> {finding.remedy}")
        all_good &= finding.good
    return all_good


def _check_directions(node: str, bus: BusSettings) -> bool:
    safe = _MADE_SAFE.get(node, "Are the wheels off the ground")
    if not confirm(f"The {node} will move. {safe}, and hands clear?"):
        return False
    wiring, findings = bus.wiring(), []
    for index, motor in enumerate(wiring):
        nudge = Nudge(wiring, index)
        run_on_bus(bus, nudge.step, nudge.script())
        if nudge.turned[index] < _MOVED:
            remedy = "move the joint off its end stop by hand, and check its phase wires"
            findings.append(Finding(str(motor), False, "it did not turn", remedy))
        elif confirm(f"Did {motor} {motor.forward}?"):
            findings.append(Finding(str(motor), True, "it turns the right way"))
        else:
            flipped = motor.sign != bus.MOTORS[index].sign
            change = f"take {motor.motor_id} out of" if flipped else f"add {motor.motor_id} to"
            remedy = f"{change} {node}.can.reversed; if another motor moved, correct {node}.can.ids"
            findings.append(Finding(str(motor), False, "it turns the wrong way", remedy))
    return _show(findings)
