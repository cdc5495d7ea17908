"""Plot the step response of one control loop. Try other gains with --set."""

import argparse
import dataclasses
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from rm_arm.arm import Arm
from rm_chassis.chassis import Chassis
from rm_cli.configuration import add_settings_options, settings_with, values_from
from rm_cli.step_response import Response, StepTest
from rm_cli.terminal import confirm
from rm_common.errors import InputError
from rm_common.field import FIELD_SIZE
from rm_common.files import replacing
from rm_common.geometry import Pose
from rm_drivers.session import run_on_bus
from rm_robots.bricklayer.components import ARM, CHASSIS
from rm_sim.bricklayer.settings import AllSettings, simulated

DECLINED = 1
# Each loop's usual step, its largest, and their unit.
_LOOPS = {
    "wheels": (0.5, 1.5, "m/s"),
    "lift": (0.5, 1.2, "rad"),
    "jaws": (0.03, 0.06, "m"),
    "chain": (0.17, 0.3, "m"),
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("loop", choices=_LOOPS)
    parser.add_argument("--step", type=float, metavar="SIZE", help="in m/s, rad or m")
    parser.add_argument("--real", action="store_true", help="move the robot, not the simulator")
    parser.add_argument(
        "--out", type=Path, default=Path("out"), metavar="DIR", help="folder for tune-LOOP.png"
    )
    add_settings_options(parser)


def run(options: argparse.Namespace) -> int:
    values = values_from(options)
    settings = settings_with(values if options.real else simulated(values))
    usual, largest, unit = _LOOPS[options.loop]
    step = usual if options.step is None else options.step
    if not 0 < step <= largest:
        raise InputError(f"--step must be above 0 and at most {largest} {unit}, not {step:g}")
    if options.loop != "wheels" and not settings.robot.has_arm:
        raise InputError("robot.has_arm is false, so only the wheels can be tuned")
    options.out.mkdir(parents=True, exist_ok=True)
    action = f"drive {1.5 * step:.1f} m forward" if options.loop == "wheels" else "home its arm"
    if options.real and not confirm(f"The robot will {action}. Is it empty, and the way clear?"):
        return DECLINED
    test = StepTest(step)
    (_on_robot if options.real else _in_simulator)(test, options.loop, settings)
    where = "measured" if options.real else "simulated"
    title = f"{options.loop}, a step of {step:g} {unit} ({where})\n{_figures(test.response)}"
    picture = options.out / f"tune-{options.loop}.png"
    _plot(test.response, title, unit, picture)
    print(f"{title}\nWrote {picture}.")
    return 0


def _in_simulator(test: StepTest, loop: str, settings: AllSettings) -> None:
    from rm_sim.bricklayer.hardware import Hardware, SimulatedRobot, new_world
    from rm_sim.physics.scene import Scene

    random = np.random.default_rng(settings.sim.seed)
    world = new_world(Scene({}, (), Pose(FIELD_SIZE / 2, FIELD_SIZE / 2)), settings, random)
    robot = SimulatedRobot(Hardware(world, 0, settings, random), [CHASSIS, ARM], settings)
    chassis, arm = robot.host["chassis"].controller, robot.host["arm"].controller
    robot.control()
    for _ in test.wheels(chassis) if loop == "wheels" else test.joint(arm, loop):
        world.step()
        robot.control()


def _on_robot(test: StepTest, loop: str, settings: AllSettings) -> None:
    if loop == "wheels":
        chassis = Chassis(settings.robot.base, settings.chassis)
        run_on_bus(settings.chassis.can, chassis.step, test.wheels(chassis))
    else:
        no_beam = dataclasses.replace(settings.arm.beam, source="none")
        arm = Arm(settings.robot, dataclasses.replace(settings.arm, beam=no_beam))
        script = test.joint(arm, loop)
        run_on_bus(settings.arm.can, lambda now, frames: arm.step(now, frames, None), script)


def _figures(response: Response) -> str:
    rise, settling = (
        "not reached" if seconds is None else f"{seconds:.3f} s"
        for seconds in (response.rise_time, response.settling_time)
    )
    return f"rise time {rise}, overshoot {response.overshoot:.1%}, settling time {settling}"


def _plot(response: Response, title: str, unit: str, path: Path) -> None:
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    upper, lower = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    upper.axhline(response.step, color="grey", linestyle="--")
    upper.plot(response.times, response.values)
    upper.set(title=title, ylabel=f"response [{unit}]")
    lower.plot(response.times, response.currents, "C1")
    lower.set(xlabel="time [s]", ylabel="current [A]")
    with replacing(path) as draft:
        figure.savefig(draft)
