"""The localiser on made-up sightings, with no pixels or physics."""

import math
from dataclasses import astuple, replace

import numpy as np
import pytest

from rm_common.base import CameraMount
from rm_common.camera import optical_axes
from rm_common.field import CELL_SIZE, FIELD_SIZE, Colour, cell_centre
from rm_common.geometry import Pose, Twist, wrap
from rm_common.messages import (
    ELSEWHERE,
    NO_DETECTIONS,
    Detection,
    Kind,
    Observation,
    Odometry,
    Presence,
)
from rm_common.supply import START_POSES, supply_slots
from rm_nav.localisation.lines import straight_lines
from rm_nav.localisation.localiser import NO_LANDMARK, NOT_PLACED, Localiser
from rm_nav.localisation.pose_filter import ROBOT, PoseFilter
from rm_nav.settings import LocaliserSettings
from rm_planner.board import builtin_board
from rm_sim.devices.camera import INTRINSICS

MOUNT, CASTLES = CameraMount(), builtin_board(2).castles
LANE = Pose(3.2, 4 * CELL_SIZE)
STEP = 0.04
ALONG = np.arange(CELL_SIZE, FIELD_SIZE - CELL_SIZE, 0.04)
GRID = np.array(
    [p for n in range(1, 10) for at in ALONG for p in ((n * CELL_SIZE, at), (at, n * CELL_SIZE))]
)


class Field:
    """The truth, and a localiser that is told of it by a camera on `mount`."""

    def __init__(self, pose, told=None, mount=MOUNT, scale=1.0):
        told = told or pose
        settings = LocaliserSettings(start_pose=f"{told.x} {told.y} {told.yaw}")
        self.localiser = Localiser(MOUNT, settings)
        self.localiser.set_out(CASTLES)
        self.localiser.note_gyro(True)
        self.localiser.matcher.lens = INTRINSICS
        self.pose, self.odom, self.time, self.mount, self.scale = pose, Pose(), 0.0, mount, scale
        self.pieces = [(Kind.BRICK, slot.colour, slot.pose) for slot in supply_slots()]
        self.pieces += [(Kind.CASTLE, c, Pose(*cell_centre(cell))) for cell, c in CASTLES.items()]
        self.random, self.misses = np.random.default_rng(0), []

    def seen(self, points, height, reach):
        """Where a detector that trusts `MOUNT` puts them, and which are in view."""
        local = np.array([(*self.pose.inverse().apply(point), height) for point in points])
        rays = (local - astuple(self.mount)[:3]) @ optical_axes(self.mount).T
        shown = (abs(rays[:, :2]) < rays[:, 2:] * (1.0, 0.75)).all(axis=1)
        shown &= np.linalg.norm(rays, axis=1) < reach
        rays = rays @ optical_axes(MOUNT)
        places = rays[:, :2] * (height - MOUNT.z) / rays[:, 2:] + (MOUNT.x, MOUNT.y)
        return places + self.random.normal(0.0, 0.004, places.shape), shown

    def observation(self):
        places, shown = self.seen(GRID[abs(GRID - self.pose.point).max(axis=1) < 1.5], 0.0, 1.2)
        lines, found = tuple(map(tuple, self.random.permutation(places[shown]).tolist())), []
        for kind, colour, pose in self.pieces:
            if math.dist(pose.point, self.pose.point) < 1.8:
                (place,), (shown,) = self.seen(
                    [pose.point], 0.05 if kind is Kind.BRICK else 0.09, 1.4
                )
                turned = Pose(*place, pose.yaw - self.pose.yaw)
                found += [Detection(kind, colour, turned, (0, 0, 1, 1))] * int(shown)
        return Observation(self.time, tuple(found), lines)

    def run(self, seconds, vx=0.0, vy=0.0, turn=0.0, slip=0.0, blind=False):
        for _ in range(round(seconds / STEP)):
            self.time += STEP
            step = Pose(vx * STEP, vy * STEP, turn * STEP)
            self.odom = self.odom.compose(step)
            self.pose = self.pose.compose(replace(step, x=self.scale * step.x))
            self.localiser.add_odometry(Odometry(self.time, self.odom, Twist(vx, vy, turn), slip))
            self.localiser.add_observation(
                Observation(self.time, (), ()) if blind else self.observation()
            )
            state = self.localiser.localisation(self.time)
            self.error = state.odom_in_map.compose(self.odom).relative_to(self.pose)
            if not state.lost:
                self.misses.append(math.hypot(*self.error.point) / state.position_sigma)
        return state

    def mapped(self, point):
        return min(self.localiser.landmarks.pieces(), key=lambda p: math.dist(p.pose.point, point))

    def assert_found(self, state):
        assert state.lost == ""
        assert astuple(self.error) == pytest.approx((0, 0, 0), abs=0.03)


def test_points_are_gathered_into_lines_and_a_stain_is_dropped():
    cross = [p for n in range(20) for p in ((0.5, n / 20), (0.3 + n / 20, 0.4))]
    stain = [(1.0 + n / 200, 0.8 + n % 3 / 100) for n in range(10)]
    lines = straight_lines((*cross, *stain))
    headings = sorted(abs(wrap(math.atan2(*np.subtract(b, a)[::-1]), math.pi)) for a, b, _ in lines)
    assert headings == pytest.approx([0.0, math.pi / 2], abs=0.01)


def test_the_derivatives_of_a_sighting_are_those_of_its_position():
    filter_, moving = PoseFilter(Localiser(MOUNT, LocaliserSettings()).given), Twist(1.0, -0.5, 0.7)
    filter_.place(Pose(1.0, 2.0, 0.6), 0.1, 0.1)
    points = np.array([(0.9, -0.3, 0.05), (0.5, 0.4, 0.0)])
    assumed = replace(MOUNT, tilt=0.8, roll=0.03)
    sights = filter_.look(points, assumed, moving)
    for index in range(ROBOT):
        filter_.state[index] += 1e-6
        moved = filter_.look(points, assumed, moving).points - sights.points
        filter_.state[index] -= 1e-6
        assert moved / 1e-6 == pytest.approx(sights.slopes[..., index], abs=1e-4), index


def test_a_wrong_mount_and_wheel_size_are_learned_and_the_sigma_stays_honest():
    true = replace(MOUNT, tilt=MOUNT.tilt + 0.05, yaw=-0.04, roll=0.04)
    field = Field(LANE, mount=true, scale=1.03)
    field.run(0.4)
    field.run(4.0, vx=1.0)
    field.assert_found(field.run(3.0, vy=1.0))
    learned = field.localiser.filter.calibration
    assert astuple(learned.mount) == pytest.approx(astuple(true), abs=0.008)
    assert learned.forward_scale == pytest.approx(1.03, abs=0.008)
    assert max(field.misses) < 3.0


@pytest.mark.parametrize("corner", START_POSES)
@pytest.mark.parametrize("turned", [-0.35, 0.35])
def test_the_start_corner_and_heading_are_found_whatever_it_was_told(corner, turned):
    true = START_POSES[corner].compose(Pose(0.05, -0.06, turned))
    field = Field(true, told=START_POSES["yellow-blue"])
    field.run(0.4)
    field.assert_found(field.run(0.8, turn=-2 * turned))


def test_grid_lines_alone_do_not_place_a_robot_that_stands_somewhere_else_than_told():
    field = Field(Pose(6 * CELL_SIZE, 3 * CELL_SIZE, 0.2), told=START_POSES["yellow-blue"])
    field.pieces = []
    state = field.run(1.0)
    assert (state.lost in (NOT_PLACED, ELSEWHERE), state.position_sigma > 1.0) == (True, True)


def test_without_sightings_or_images_it_says_which():
    field = Field(LANE)
    assert field.run(1.0, blind=True).lost == NO_LANDMARK
    field.localiser.add_odometry(Odometry(1.4, Pose(), Twist()))
    field.localiser.add_odometry(Odometry(1.8, Pose(), Twist()))
    assert field.localiser.localisation(1.8).lost == NO_DETECTIONS


def test_slip_raises_the_sigma_until_it_is_lost_and_then_it_finds_itself():
    field = Field(LANE)
    before = field.run(0.6).position_sigma
    assert field.run(0.12, slip=0.2, blind=True).position_sigma > 2 * before
    field.pose = field.pose.compose(Pose(0.3, -0.2))
    assert "slipped" in field.run(0.2, slip=0.8, blind=True).lost
    field.assert_found(field.run(1.0))


def test_a_robot_that_is_carried_off_notices_that_the_map_is_contradicted():
    field = Field(LANE)
    field.run(0.6)
    field.pose = field.pose.compose(Pose(0.35, -0.3, 0.1))
    assert any("contradicts" in field.run(STEP).lost for _ in range(40))
    field.assert_found(field.run(1.0))


@pytest.mark.parametrize(
    ("off", "mapped"),
    [(Pose(-0.1, 0.16, -0.25), 0), (Pose(-0.17, 0.05, 1.4), 0), (Pose(0.0, 0.19), 1)],
    ids=["into its side", "into its front", "against it"],
)
def test_a_castle_that_is_read_as_a_brick_is_not_mapped_as_one(off, mapped):
    castle = Pose(*cell_centre(36))
    field = Field(Pose(4.0, 4 * CELL_SIZE))
    field.pieces = [piece for piece in field.pieces if piece[2] != castle]
    field.pieces.append((Kind.BRICK, CASTLES[36], castle.compose(off)))
    field.run(0.6)
    field.run(1.0, vx=0.3)
    assert sum(piece.home is None for piece in field.localiser.landmarks.pieces()) == mapped


def test_it_maps_a_moved_castle_a_stray_brick_and_a_missing_one():
    castle, stray = Pose(*cell_centre(36)).compose(Pose(0.05, -0.04, 0.25)), Pose(4.9, 3.75, 0.4)
    field = Field(Pose(4.0, 4 * CELL_SIZE))
    field.pieces = [
        piece for piece in field.pieces if math.dist(piece[2].point, castle.point) > 0.1
    ]
    field.pieces += [(Kind.CASTLE, CASTLES[36], castle), (Kind.BRICK, Colour.RED, stray)]
    field.run(0.6)
    field.run(1.0, vx=0.3)
    for true in (castle, stray):
        assert astuple(field.mapped(true.point).pose) == pytest.approx(astuple(true), abs=0.02)
    slot = supply_slots()[10]
    field = Field(slot.pose.compose(Pose(-0.8, -0.1)))
    field.pieces = [piece for piece in field.pieces if piece[2] != slot.pose]
    field.run(1.5)
    assert field.mapped(slot.pose.point).presence is Presence.GONE
    assert field.mapped(supply_slots()[11].pose.point).presence is Presence.SEEN
