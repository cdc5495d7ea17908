"""Simulated figures for the store, the grips and the driving modes."""

import argparse
import math

import numpy as np
from rig import REACH, START, Rig, brick_at, homed

from rm_common import topics
from rm_common.field import BRICK_WIDTH
from rm_common.geometry import Pose, Twist
from rm_common.messages import ArmAction, DriveMode, Driver


def store_step() -> None:
    """The third step, which lifts the most bricks."""
    rig = homed(bricks=[brick_at(REACH, 0.311 * n) for n in range(3)])
    for n in range(3):
        rig.go_to(Pose(0.0, 0.311 * n))
        rig.do(ArmAction.PICK, ArmAction.STOW)
    began = unsettled = rig.world.time
    for _ in range(1000):
        rig.tick()
        if abs(rig.joint("chain") - 0.51) > 0.002:
            unsettled = rig.world.time
    print(f"store: a step with three bricks is within 2 mm after {unsettled - began:.2f} s")


def grip(strategy: str, soft: bool) -> None:
    rig = homed(bricks=[brick_at(REACH)], settings={"arm.grip.strategy": strategy})
    model, parts = rig.world.model, rig.arm.mechanism
    for jaw in ("left_jaw", "right_jaw") * soft:  # soft faces act as a soft object does
        geom = model.body_geomadr[model.joint(jaw).bodyid[0]]
        model.geom_solref[geom], model.geom_solimp[geom, :2] = (-750.0, -80.0), 0.5
    parts.lift.to_layer(0, holding=False)
    rig.run(1.0)
    parts.gripper.close()
    rig.run(4.0)
    amps, squeeze = abs(rig.arm.motors.motors[2].current), BRICK_WIDTH - parts.gripper.gap
    force = amps * 0.18 / (2 * rig.settings.robot.gripper.pinion_radius)
    kind = "soft" if soft else "hard"
    print(
        f"grip: {strategy}, {kind}: {amps:.2f} A, {force:.1f} N, squeezed {squeeze * 1000:.1f} mm"
    )


def by_hand(mode: DriveMode, **arguments: object) -> Rig:
    rig = Rig(**arguments)
    rig.driver = Driver.REMOTE
    rig.run(0.5)
    rig.chassis.set_mode(mode)
    return rig


def spinning() -> None:
    worst = 0.0
    for seed in range(10):
        rig = by_hand(DriveMode(spin=True), seed=seed, start=Pose(2.0, START.y))
        while rig.pose.x < 3.0:
            rig.run(0.02, Twist(1, 0, 0))
            worst = max(worst, abs(rig.pose.y))
    print(f"spin: at 3 rad/s and 1 m/s, the worst of 10 seeds strays {worst * 100:.1f} cm in 3 m")


def braking_and_holding() -> None:
    rig = by_hand(DriveMode(), start=Pose(2.0, START.y))
    rig.run(1.0, Twist(2, 0, 0))
    before = rig.pose.x
    rig.chassis.safety.stop()
    rig.run(1.5)
    print(f"stop: from 2 m/s in {rig.pose.x - before:.2f} m")
    rig = Rig(settings={"sim.slope": math.radians(15)})
    rig.run(1.0)
    before = rig.pose.x
    rig.run(10.0)
    print(f"ramp: creeps {abs(rig.pose.x - before) * 1000:.1f} mm in 10 s on 15 degrees")


def power(limit: float, capacitor: float, boost: bool, readings: bool) -> None:
    """Full stick, reversing or turning 45 degrees every 1.5 s, for a minute."""
    settings = {"chassis.power.limit": limit, "chassis.power.capacitor": capacitor}
    rig, speeds = by_hand(DriveMode(boost=boost), settings=settings), []
    if not readings:
        rig.host.listeners[topics.ENERGY].clear()
    for leg in range(40):
        angle = leg // 2 * math.pi / 4 + leg % 2 * math.pi
        for _ in range(15):
            rig.run(0.1, Twist(3.3 * math.cos(angle), 3.3 * math.sin(angle), 3.0 * (leg % 5 == 4)))
            speeds.append(math.hypot(*rig.world.data.qvel[:2]))
        rig.world.data.qpos[:2] = START.point  # as on an endless floor
    print(
        f"power: {limit:g} W, {capacitor:g} J, boost {boost}, readings {readings}: "
        f"{np.mean(speeds):.2f} m/s, lowest buffer {rig.hardware.meter.lowest_buffer:.0f} J"
    )


def run(_: argparse.Namespace) -> None:
    store_step()
    for name in ("stall", "position", "leaky"):
        grip(name, soft=False)
        grip(name, soft=True)
    spinning()
    braking_and_holding()
    power(0.0, 0.0, boost=False, readings=True)
    power(80.0, 0.0, boost=False, readings=True)
    power(80.0, 0.0, boost=False, readings=False)
    power(80.0, 2000.0, boost=True, readings=True)
