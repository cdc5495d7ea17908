import math

import numpy as np
import pytest
from rig import REACH, START, brick_at, homed, move_brick
from vision_rig import needs_gl

from rm_common.field import Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    AlignRequest,
    ArmAction,
    Detection,
    Kind,
    Observation,
    Odometry,
    Outcome,
)
from rm_vision.servoing.alignment import Aligner
from rm_vision.servoing.offset import OffsetFinder
from rm_vision.servoing.tracking import Tracker
from rm_vision.settings import AlignSettings

RED = AlignRequest(1, Colour.RED)


def seen(stamp, *places, colour=Colour.RED):
    bricks = (Detection(Kind.BRICK, colour, Pose(*place), (0, 0, 1, 1)) for place in places)
    return Observation(stamp, tuple(bricks), ())


@pytest.mark.parametrize(
    ("place", "settings"),
    [
        ((0.9, 0.3, 0.4), {}),
        ((0.7, -0.1, -0.3), {"sim.camera_variety": 1.0}),
        ((1.1, 0.2, 0.0), {"sim.camera_delay": 0.3}),
        ((0.75, 0.1, 1.3), {}),
        pytest.param(
            (0.65, 0.05, 0.1),
            {"sim.camera_renderer": "mujoco", "sim.camera_rate": 10.0},
            marks=needs_gl,
        ),
    ],
)
def test_alignment_leads_to_a_pick(place, settings):
    rig = homed(vision=True, bricks=[brick_at(*place)], settings=settings)
    assert rig.align(RED).outcome is Outcome.SUCCEEDED
    assert math.dist(Pose(*place).relative_to(rig.pose).point, (REACH, 0.0)) < 0.008
    rig.do(ArmAction.PICK)
    rig.run(0.1)  # a pick ends while the lift is still rising
    assert rig.brick_position(0)[2] > 0.15


def test_alignment_takes_the_nearest_brick_of_the_wanted_colour():
    bricks = [brick_at(0.65, 0.0, colour=Colour.BLUE), brick_at(0.7, 0.45), brick_at(1.2, -0.2)]
    rig = homed(vision=True, bricks=bricks)
    rig.align(RED)
    assert rig.pose.y == pytest.approx(0.45, abs=0.01)


def test_alignment_takes_the_brick_it_was_asked_for_not_the_nearest():
    rig = homed(vision=True, bricks=[brick_at(0.7, 0.0), brick_at(0.7, 0.311)])
    rig.align(AlignRequest(1, Colour.RED, near=(0.72, 0.28)))
    assert rig.pose.y == pytest.approx(0.311, abs=0.01)


def test_alignment_without_its_colour_stays_put_and_says_why():
    rig = homed(vision=True, bricks=[brick_at(0.7)])
    progress = rig.align(AlignRequest(1, Colour.BLUE))
    assert progress.reason == "the camera sees no blue brick there"
    assert abs(rig.pose.x) < 0.002


def test_when_its_brick_vanishes_alignment_stops_and_does_not_take_the_neighbour():
    rig = homed(vision=True, bricks=[brick_at(1.2, 0.1), brick_at(1.25, 0.24)])

    def snatch():
        if rig.pose.x > 0.1:
            move_brick(rig.world, 0, START.x - 2, START.y)

    assert rig.align(AlignRequest(1, None), snatch).reason == "the camera lost the brick"
    rig.run(0.5)
    assert rig.chassis.odometry().twist.speed < 0.01


@pytest.mark.parametrize(
    ("blind_for", "reason"), [(0.25, ""), (9.0, "no images arrive from the camera")]
)
def test_a_short_gap_in_the_images_is_bridged_and_a_long_one_is_reported(blind_for, reason):
    rig = homed(vision=True, bricks=[brick_at(1.0, 0.2)])
    poll = rig.hardware.camera.poll
    began = rig.world.time + 0.4

    def covered():
        picture = poll()
        return None if 0 < rig.world.time - began < blind_for else picture

    rig.hardware.camera.poll = covered
    assert rig.align(RED).reason == reason


def run_aligner(image_stamp, odometry_until=9.0, place=(0.7, 0.0)):
    """A robot that cannot move, whose image at each time has the given stamp."""
    aligner = Aligner(REACH, AlignSettings())
    aligner.request(RED, 1.0)
    for now in np.arange(1.0, 9.0, 0.02):
        if now <= odometry_until:
            aligner.add_odometry(Odometry(now, Pose(), Twist()))
        aligner.add_observation(seen(image_stamp(now), place))
        command = aligner.step(now)
        if aligner.progress.outcome is not Outcome.RUNNING:
            break
    assert command.twist == Twist()
    return aligner.progress.reason


def test_a_frozen_camera_counts_as_no_camera():
    assert run_aligner(lambda now: min(now, 1.2)) == "no images arrive from the camera"


def test_images_stamped_by_another_clock_are_reported():
    assert run_aligner(lambda now: now - 30) == "the camera's images are stamped 30.00 s ago"


def test_alignment_stops_without_odometry():
    assert run_aligner(lambda now: now, 1.3) == "no odometry arrives from the chassis"


def test_a_robot_that_cannot_get_there_times_out():
    assert run_aligner(lambda now: now) == "the robot did not settle in front of the brick"


def test_a_track_is_steadier_than_its_sightings_while_the_robot_moves():
    tracker, random, brick = Tracker(0.6), np.random.default_rng(0), Pose(1.0, 0.2, math.pi / 2)
    errors = []
    for frame in range(90):
        robot = Pose(0.001 * frame, 0.0, 0.001 * frame)
        true = brick.relative_to(robot)
        x, y, yaw = random.normal((true.x, true.y, true.yaw), 0.005)
        tracker.update(seen(frame / 30, (x, y, yaw - math.pi * (frame % 2))), robot)
        (track,) = tracker.tracks.values()
        errors.append((track.pose.x - brick.x, track.pose.y - brick.y, track.pose.yaw - brick.yaw))
    assert np.sqrt(np.mean(np.square(errors[10:]), axis=0)).max() < 0.0025


@pytest.mark.parametrize(("next_stamp", "same"), [(5.5, True), (5.7, False), (0.0, False)])
def test_a_track_outlives_a_short_gap_but_not_a_long_one_or_a_jump_back(next_stamp, same):
    tracker = Tracker(0.6)
    tracker.update(seen(5.0, (0.7, 0.0)), Pose())
    tracker.update(seen(5.2), Pose())
    (before,) = tracker.tracks
    tracker.update(seen(next_stamp, (0.7, 0.0)), Pose())
    (after,) = tracker.tracks
    assert (after == before) is same


def test_the_offset_keeps_to_its_brick_until_that_has_been_lost_for_a_time():
    finder = OffsetFinder(0.4, AlignSettings(colour="red"))
    assert finder.update(seen(0.0, (0.4, 0.0), colour=Colour.BLUE)) is None
    assert finder.update(seen(0.1, (0.6, 0.06), (0.6, -0.07))).pose.y == 0.06
    assert finder.update(seen(0.2, (0.6, 0.1), (0.6, -0.03))).pose.y == 0.1
    assert finder.update(seen(0.3, (0.6, -0.03))) is None
    assert finder.update(seen(0.9, (0.6, -0.03))).pose.point == pytest.approx((0.2, -0.03))
