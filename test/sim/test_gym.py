"""The gym, and each way in which its world differs from the standard one."""

import colorsys
import itertools
import math

import numpy as np
import pytest
from rig import REACH, START, Rig, brick_at, homed

from rm_common import topics
from rm_common.boxes import Box, as_rows, gaps
from rm_common.field import BRICK_LENGTH, BRICK_WIDTH, PAINT, cell_centre
from rm_common.geometry import Pose, Twist
from rm_common.messages import ArmAction, Mode
from rm_common.settings import declarations
from rm_planner.board import builtin_board
from rm_sim.bricklayer.hardware import set_out
from rm_sim.bricklayer.settings import AllSettings, checked
from rm_sim.bricklayer.worlds import GYM, STANDARD, in_world
from rm_sim.physics.set_up import match_scene
from rm_sim.referees.stage_one import Referee

BOARD = builtin_board(2)
DEGREE = math.pi / 180
RANGES = {
    "wheel_friction": (0.4, 0.8),
    "side_slip": (0.0, 0.08),
    "gyro_scale": (0.98, 1.02),
    "rotor_inertia": (0.7, 2.0),
    "backlash": (0.0, 2 * DEGREE),
    "can_delay": (0.0, 0.003),
    "focal_scale": (0.98, 1.02),
    "stamp_delay": (0.04, 0.12),
    "line_brightness": (0.25, 0.75),
    "truth.base.mass": (13.5, 19.5),
    "truth.lift.balance": (0.6, 1.0),
    "truth.camera.z": (0.44, 0.46),
    "truth.camera.tilt": (0.785 - 3 * DEGREE, 0.785 + 3 * DEGREE),
    "truth.camera.roll": (-3 * DEGREE, 3 * DEGREE),
}


def gym(seed, values=None):
    return in_world(GYM, {"sim.seed": seed, **(values or {})})


def test_the_seeds_fill_each_range_with_values_that_the_settings_allow():
    worlds, declared = [gym(seed) for seed in range(80)], declarations(AllSettings())
    for name, (low, high) in RANGES.items():
        shares = [(world[f"sim.{name}"] - low) / (high - low) for world in worlds]
        assert 0.0 <= min(shares) < 0.1, name
        assert 0.9 < max(shares) <= 1.0, name
    for name, value in itertools.chain.from_iterable(world.items() for world in worlds):
        declared[name].check(name, value)


def test_the_gym_tells_the_robot_nothing_and_yields_to_a_given_setting():
    assert all(name.startswith("sim.") for name in gym(1))
    assert gym(1, {"sim.wheel_friction": 0.9}) == gym(1) | {"sim.wheel_friction": 0.9}
    assert in_world(STANDARD, {"sim.seed": 1}) == {"sim.seed": 1}
    assert gym(1, {"robot.base.mass": 30.0})["sim.truth.base.mass"] <= 30.0


def test_the_field_is_set_out_loosely_but_no_two_bricks_overlap():
    settings = checked(gym(3)).sim
    scene = match_scene(BOARD.castles, START, settings, np.random.default_rng(3))
    assert 160 < len(scene.bricks) < 185
    rows = as_rows(Box(slot.pose, BRICK_LENGTH, BRICK_WIDTH) for slot in scene.bricks)
    assert (gaps(rows[:, None], rows) + np.eye(len(rows))).min() >= 0.0
    off = settings.start_offset()
    assert scene.start == Pose(START.x + off.x, START.y + off.y, off.yaw)
    turns = [
        abs(math.remainder(colorsys.rgb_to_hsv(*rgb)[0] - colorsys.rgb_to_hsv(*PAINT[c])[0], 1))
        for c, rgb in scene.paint.items()
    ]
    assert 1 < 360 * max(turns) <= 10


def test_castles_stand_off_their_cells_middles():
    (hardware,) = set_out(checked(gym(3)), BOARD.castles)
    poses = Referee(hardware.world, BOARD).castle_poses()
    assert 0.03 < max(math.dist(p.point, cell_centre(cell)) for cell, p in poses.items()) <= 0.05
    assert 8 * DEGREE < max(abs(pose.yaw) for pose in poses.values()) <= 15 * DEGREE


@pytest.mark.parametrize(("twist", "share"), [(Twist(0.5), 1.0), (Twist(0, 0.5), 0.92)])
def test_rollers_lose_sideways_travel_only(twist, share):
    rig = Rig(settings={"sim.side_slip": 0.08, "sim.wheel_radius_error": 0.0})
    rig.run(1.5, twist)
    believed = math.hypot(*rig.chassis.odometry().pose.point)
    assert math.hypot(*rig.pose.point) / believed == pytest.approx(share, abs=0.012)


def test_a_gyro_with_a_wrong_scale_misjudges_a_turn():
    rig = Rig(settings={"sim.gyro_scale": 1.02})
    rig.run(0.5)
    rig.run(1.5, Twist(0, 0, 1.5))
    rig.run(0.5, Twist())
    assert rig.chassis.odometry().pose.yaw / rig.pose.yaw == pytest.approx(1.02, abs=0.004)


def test_backlash_lies_beyond_the_encoders_and_keeps_the_gripper_level():
    rig = homed(bricks=[brick_at(REACH)], settings={"sim.backlash": 2 * DEGREE})
    rig.do(ArmAction.PICK)
    assert abs(rig.joint("lift_play")) == pytest.approx(DEGREE, rel=0.15)
    assert rig.world.data.body("gripper").xmat[8] == pytest.approx(1.0, abs=2e-5)
    for speed in (2.0, -2.0):
        rig.run(0.2, Twist(speed))
        assert rig.joint("front_left_play") == pytest.approx(-DEGREE * speed / 2, rel=0.2)


def test_can_frames_are_lost_and_the_chassis_drives_on():
    rig = Rig(settings={"sim.can_loss": 0.1})
    heard = sum(len(rig.hardware.motors["chassis"].feedback()) for _ in range(500))
    assert heard / 2000 == pytest.approx(0.9, abs=0.025)
    rig.run(1.0, Twist(0.5))
    assert rig.chassis.state().mode is Mode.RUNNING
    assert rig.chassis.odometry().pose.x == pytest.approx(rig.pose.x, abs=0.01)


def test_images_are_dropped_and_their_stamps_jitter():
    rig = Rig(vision=True, settings={"sim.camera_drops": 0.3, "sim.camera_jitter": 0.005})
    stamps = []
    rig.host.tap(topics.IMAGE, lambda picture: stamps.append(picture[0]))
    rig.run(3.0)
    assert 50 < len(stamps) < 75
    lateness = [math.remainder(stamp - 0.061, 1 / 30) for stamp in stamps]
    assert 0.008 < np.ptp(lateness) <= 0.012


def sighted(settings):
    rig = Rig([brick_at(0.8, 0.1, 0.3)], vision=True, settings=settings)
    rig.run(0.15)
    (found,) = rig.host.latest[topics.DETECTIONS].detections
    return found.pose


def test_a_turned_camera_misplaces_a_brick_until_the_settings_tell_of_it():
    turned = {"camera.yaw": 0.05, "camera.roll": -0.05}
    told = sighted({f"robot.{name}": angle for name, angle in turned.items()})
    assert told.point == pytest.approx((0.8, 0.1), abs=0.003)
    assert told.yaw == pytest.approx(0.3, abs=0.015)
    # A camera that looks to the left sees everything further right.
    assert sighted({"sim.truth.camera.yaw": 0.05}).y == pytest.approx(0.1 - 0.05 * 0.57, abs=0.005)


def test_a_longer_lens_than_the_calibrated_one_spreads_the_picture():
    aside = [0.18 - sighted({"sim.focal_scale": scale}).y for scale in (1.0, 1.05)]
    assert aside[1] / aside[0] == pytest.approx(1.05, abs=0.025)
