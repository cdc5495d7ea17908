"""Plot the step response of one control loop. Try other gains with --set."""

import argparse
import dataclasses
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from rm_arm.arm import Arm
from rm_chassis.chassis import Chassis
from rm_cli.configuration import add_settings_options, fighter_from, settings_with, values_from
from rm_cli.gimbal_step import GimbalStep
from rm_cli.step_response import Response, StepTest
from rm_cli.terminal import confirm
from rm_common.errors import InputError
from rm_common.field import FIELD_SIZE
from rm_common.files import replacing
from rm_common.geometry import Pose
from rm_common.settings import value_of
from rm_drivers.session import run_on_bus
from rm_robots.bricklayer.components import ARM, CHASSIS
from rm_robots.fighters import ROBOTS
from rm_robots.fighters.definition import Fighter
from rm_sim.bricklayer.settings import AllSettings, simulated
from rm_sim.combat import settings as combat

DECLINED = 1
# Each loop's usual step, its largest, and their unit.
_LOOPS = {
    "wheels": (0.5, 1.5, "m/s"),
    "lift": (0.5, 1.2, "rad"),
    "jaws": (0.03, 0.06, "m"),
    "chain": (0.17, 0.3, "m"),
    "yaw": (0.2, 0.6, "rad"),
    "pitch": (0.15, 0.6, "rad"),
    "friction": (15.0, 30.0, "m/s"),
}
_OF_A_GIMBAL = ("yaw", "pitch", "friction")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("loop", choices=_LOOPS)
    parser.add_argument("--step", type=float, metavar="SIZE", help="in m/s, rad or m")
    parser.add_argument("--real", action="store_true", help="move the robot, not the simulator")
    parser.add_argument(
        "--out", type=Path, default=Path("out"), metavar="DIR", help="folder for tune-LOOP.png"
    )
    add_settings_options(parser, ROBOTS)


def run(options: argparse.Namespace) -> int:
    fighter = fighter_from(options)
    run_test = _fighters_test(options, fighter) if fighter else _bricklayers_test(options)
    usual, largest, unit = _LOOPS[options.loop]
    step = usual if options.step is None else options.step
    if not 0 < step <= largest:
        raise InputError(f"--step must be above 0 and at most {largest} {unit}, not {step:g}")
    options.out.mkdir(parents=True, exist_ok=True)
    action = f"drive {1.5 * step:.1f} m forward" if options.loop == "wheels" else "home its arm"
    if options.loop in _OF_A_GIMBAL:
        action = "move its gimbal" + " and spin its friction wheels" * (options.loop == "friction")
    if options.real and not confirm(f"The robot will {action}. Is it empty, and the way clear?"):
        return DECLINED
    run_test(test := StepTest(step))
    where = "measured" if options.real else "simulated"
    title = f"{options.loop}, a step of {step:g} {unit} ({where})\n{_figures(test.response)}"
    picture = options.out / f"tune-{options.loop}.png"
    _plot(test.response, title, unit, picture)
    print(f"{title}\nWrote {picture}.")
    return 0


def _bricklayers_test(options: argparse.Namespace) -> Callable[[StepTest], None]:
    values = values_from(options)
    settings = settings_with(values if options.real else simulated(values))
    if options.loop in _OF_A_GIMBAL:
        raise InputError(f"the bricklayer has no {options.loop} loop; add --robot infantry")
    if options.loop != "wheels" and not settings.robot.has_arm:
        raise InputError("robot.has_arm is false, so only the wheels can be tuned")
    return partial(
        _on_robot if options.real else _in_simulator, loop=options.loop, settings=settings
    )


def _fighters_test(options: argparse.Namespace, fighter: Fighter) -> Callable[[StepTest], None]:
    values, loop = values_from(options), options.loop
    settings = combat.checked(
        fighter, values if options.real else combat.simulated(fighter, values)
    )
    if loop not in (loops := (*["wheels"] * ("chassis" in settings.buses), *_OF_A_GIMBAL)):
        raise InputError(f"the {fighter.name}'s loops are {', '.join(loops)}")
    if options.real and not fighter.real:
        raise InputError(f"the {fighter.name} is simulated only")

    def run_test(test: StepTest) -> None:
        if loop == "wheels":
            chassis = Chassis(value_of(settings, "robot.base"), value_of(settings, "chassis"))
            node, step, script = "chassis", chassis.step, test.wheels(chassis)
        else:
            gimbal = GimbalStep(settings.robot.gimbal, settings.gimbal)
            node, step, script = "gimbal", gimbal.step, gimbal.script(test, loop)
        if options.real:
            return run_on_bus(settings.buses[node], step, script)
        from rm_sim.arena.firing_range import FiringRange

        world = (firing_range := FiringRange(fighter, settings)).world
        motors = firing_range.hardware.motors[node]
        motors.deliver(step(world.time, motors.feedback()))
        for _ in script:
            world.step()
            motors.deliver(step(world.time, motors.feedback()))
        return None

    return run_test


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
