import math

import pytest
from rm_nav.localiser import Localiser

from rm_common.field import CELL_SIZE, Colour, cell_centre
from rm_common.geometry import Pose, Twist
from rm_common.messages import Detection, Kind, Observation, Odometry
from rm_nav.settings import LocaliserSettings

BELIEVED, TRUE = Pose(4.2, 4.2, 0.0), Pose(4.22, 4.185, 0.03)
CASTLES = {28: Colour.GREEN, 36: Colour.RED}
CROSS = [(5 * CELL_SIZE, 4 + n / 20) for n in range(12)]
CROSS += [(4.75 + n / 20, 5 * CELL_SIZE) for n in range(12)]


def sighting(cell, colour):
    pose = Pose(*cell_centre(cell)).relative_to(TRUE)
    return Detection(Kind.CASTLE, colour, pose, (0, 0, 1, 1))


def error_after(detections=(), points=(), driven=0.0):
    """The images are exposed at the true pose, and arrive after the robot has driven on."""
    localiser = Localiser(CASTLES, BELIEVED, LocaliserSettings())
    localiser.add_odometry(Odometry(0.0, Pose(), Twist()))
    localiser.add_odometry(Odometry(0.06, Pose(driven), Twist()))
    for _ in range(5):
        seen = tuple(TRUE.inverse().apply(point) for point in points)
        localiser.add_observation(Observation(0.0, tuple(detections), seen))
    result = localiser.localisation(0.06)
    error = result.odom_in_map.compose(Pose(driven)).relative_to(TRUE.compose(Pose(driven)))
    return math.hypot(error.x, error.y), abs(error.yaw), result.blind_distance


@pytest.mark.parametrize("driven", [0.0, 0.12])
def test_grid_lines_correct_the_pose_however_late_the_image(driven):
    distance, angle, _ = error_after(points=CROSS, driven=driven)
    assert distance < 0.006
    assert angle < 0.008


def test_castles_correct_the_pose():
    distance, angle, blind = error_after([sighting(*castle) for castle in CASTLES.items()])
    assert (distance < 0.015, angle < 0.015, blind) == (True, True, 0.0)


def test_things_that_are_not_on_the_map_change_nothing():
    stray = [(4.2 + CELL_SIZE, 4.0 + n / 50) for n in range(20)]
    assert error_after([sighting(37, Colour.RED)], stray) == error_after()
    assert error_after()[2] == math.inf


def test_while_an_images_time_is_in_doubt_only_lines_along_the_way_count():
    localiser = Localiser(CASTLES, BELIEVED, LocaliserSettings())
    localiser.stamp_sigma = 0.05
    for stamp in (0.0, 0.1):
        localiser.add_odometry(Odometry(stamp, Pose(2.0 * stamp), Twist(2.0)))
    believed = BELIEVED.compose(Pose(0.2))
    seen = tuple(believed.compose(Pose(0.03, -0.02)).inverse().apply(point) for point in CROSS)
    for _ in range(5):
        localiser.add_observation(Observation(0.1, (), seen))
    result = localiser.localisation(0.1)
    moved = result.odom_in_map.compose(Pose(0.2)).relative_to(believed)
    assert moved.x == pytest.approx(0.0, abs=0.003)
    assert moved.y < -0.008
    assert result.blind_distance == 0.0
