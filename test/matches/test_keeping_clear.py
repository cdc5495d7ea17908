"""A robot with scanners, among people, in stage one."""

import math

import numpy as np
import pytest
from matches.test_events import far_match, match_with, run_to
from matches.test_match import report_of

from rm_common import topics
from rm_common.base import Sensors
from rm_common.dimensions import Dimensions
from rm_common.geometry import Pose, Twist
from rm_common.limits import SCAN_REACTION, SpeedLimits
from rm_common.messages import Odometry, Scan, Stage
from rm_common.ros.bags import new_bag, open_bag
from rm_nav.free_space import NO_BOXES
from rm_nav.obstacle_tracker import ObstacleTracker
from rm_sim.physics.scene import OFF_STAGE

WATCHFUL = {"robot.scanners": True, "mission.field_clear": False}


def test_the_robot_stops_for_a_person_at_full_speed_and_then_finishes():
    match = far_match("5 person", settings=WATCHFUL)
    while tuple(match.world.data.mocap_pos[0, :2]) == OFF_STAGE:
        match.tick()
    assert match.referee.contacts.top_speed() > 2.0
    match.play_until(60)
    report = report_of(match)
    assert (report["outcome"], report["cells"]) == ("done", 1)
    assert report["person_contacts"] == report["castle_contacts"] == 0


def test_the_robot_waits_for_a_person_who_blocks_its_only_way():
    match = match_with("1000 person", settings=WATCHFUL)
    match.world.data.mocap_pos[0, :2] = 1.08, 1.08  # before its start corner
    run_to(match, 8.0)
    assert math.dist(match.referee.robot_pose().point, match.settings.sim.start.point) < 0.05
    match.world.data.mocap_pos[0, :2] = OFF_STAGE
    run_to(match, 13.0)
    assert math.dist(match.referee.robot_pose().point, match.settings.sim.start.point) > 0.5
    assert match.stopwatches[0].state.stage is Stage.PLAYING


@pytest.mark.parametrize("seconds", [0.0, 5.0])
def test_without_scans_the_robot_does_not_start_or_stops(seconds):
    match = far_match(settings=WATCHFUL)
    run_to(match, seconds)
    match.robots[0].hardware.scanner = None
    match.play_until(10.0)
    assert report_of(match)["reason"] == "no scans arrive from the laser scanners"
    assert match.world.time < max(seconds + 2.0, 3.1)


@pytest.mark.parametrize("acceleration", [0.2, 1.0, 3.5, 3.8])
def test_scanners_allow_the_speed_from_which_it_stops_within_two_metres(acceleration):
    limits = SpeedLimits(acceleration=acceleration)
    speed = limits.with_sensors(Sensors(scanners=True)).path_speed
    assert 1.5 < speed * SCAN_REACTION + speed**2 / (2 * acceleration) < 1.8
    assert limits.with_sensors(Sensors()).path_speed < 1.0


def test_the_floor_behind_a_hit_is_hidden():
    tracker, robot = ObstacleTracker(Dimensions()), Pose(3.0, 3.0, math.pi / 2)
    wall = tuple((1.0, y) for y in np.arange(-0.12, 0.12, 0.014))
    tracker.update(Odometry(1.0, Pose(), Twist()), robot, Scan(1.0, wall), lambda: NO_BOXES)
    places = {(3.0, 3.9): False, (3.0, 4.5): True, (3.5, 4.5): False, (3.0, 1.5): False}
    assert {place: tracker.hidden(np.array([place])) for place in places} == places


def test_a_scan_survives_a_bag(tmp_path):
    with new_bag(tmp_path / "bag") as bag:
        bag.write(topics.SCAN, 1.0, Scan(1.0, ((2.0, 0.0), (3.0, 0.0), (-1.0, -1.0))))
    with open_bag(tmp_path / "bag") as bag:
        ((_, scan),) = bag.read({"/scan": topics.SCAN})
    assert np.array(scan.points) == pytest.approx(np.array([(2, 0), (-1, -1)]), abs=0.005)
