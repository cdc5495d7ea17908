"""Finding the delay of the camera's stamps, on sightings that are made up with a known one."""

import math

import numpy as np
import pytest

from rm_common.field import Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import Detection, Kind, Observation, Odometry
from rm_vision.calibration.stamp_delay import FIRST_GUESS, StampDelayEstimator

ROW = [Pose(1.0, 0.186 * n) for n in range(-20, 40)]  # alike, and evenly spaced as in a supply


def shuttling(time):
    return Pose(0.0, 0.6 * (1 - math.cos(2 * time)))


def turning(time):
    return Pose(yaw=0.4 * math.sin(3 * time))


def watch(estimator, path, delay, seconds=3.0, jitter=0.0, began=1.0):
    """Returns the last observation, as corrected, and its true time of exposure."""
    random = np.random.default_rng(1)
    for tick in range(round(seconds * 150)):
        now = began + tick / 150
        if tick % 3 == 0:
            estimator.add_odometry(Odometry(now, path(now), Twist()))
        if tick % 5 == 0:
            exposed = now - max(delay, 0.06)
            seen = [brick.relative_to(path(exposed)) for brick in ROW]
            seen = [p.compose(Pose(*random.normal(0, 0.004, 2))) for p in seen if abs(p.y) < 0.6]
            seen.append(Pose(*random.uniform(0.5, 1.0, 2)))  # a false one
            found = tuple(Detection(Kind.BRICK, Colour.RED, pose, (0, 0, 1, 1)) for pose in seen)
            stamp = exposed + delay + random.uniform(-jitter, jitter)
            corrected = estimator.at_exposure(Observation(stamp, found, ()))
    return corrected, exposed


@pytest.mark.parametrize("path", [shuttling, turning])
@pytest.mark.parametrize("delay", [0.0, 0.033, 0.06, 0.12, 0.15])
def test_the_delay_is_found_and_taken_off(path, delay):
    estimator = StampDelayEstimator()
    corrected, exposed = watch(estimator, path, delay)
    assert corrected.stamp == pytest.approx(exposed, abs=0.005)
    assert estimator.measured
    assert estimator.problem == ""


def test_jitter_on_the_stamps_averages_out():
    estimator = StampDelayEstimator()
    watch(estimator, shuttling, 0.09, seconds=6.0, jitter=0.005)
    assert estimator.estimate.delay == pytest.approx(0.09, abs=0.005)


@pytest.mark.parametrize("path", [lambda time: Pose(), lambda time: Pose(0.0, time)])
def test_standing_or_an_even_speed_teaches_nothing(path):
    estimator = StampDelayEstimator()
    watch(estimator, path, 0.12)
    assert estimator.estimate == FIRST_GUESS
    assert not estimator.measured


def test_a_delay_beyond_the_range_is_reported():
    estimator = StampDelayEstimator()
    watch(estimator, shuttling, 0.19)
    assert "stamped 0.19 s after their exposure" in estimator.problem
