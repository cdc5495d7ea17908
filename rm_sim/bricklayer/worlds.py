"""The worlds that scores are quoted in. Each is a set of `sim` settings, drawn from the seed."""

import math
from typing import Any

import numpy as np

from rm_common.settings import Values, declarations, value_of
from rm_sim.bricklayer.settings import TRUTH, AllSettings, checked

STANDARD, GYM = WORLDS = ("standard", "gym")
_DEGREE = math.pi / 180
_STREAM = 1  # keeps these draws apart from those of the match itself


def in_world(world: str, values: Values) -> dict[str, Any]:
    """The values, and that world's for each setting that was not given."""
    return {**(_gym(checked(values)) if world == GYM else {}), **values}


def _gym(believed: AllSettings) -> dict[str, Any]:
    """A student-built robot in a school hall."""
    draw = np.random.default_rng([believed.sim.seed, _STREAM]).uniform
    distance, bearing, delay = 0.1 * math.sqrt(draw()), draw(0, math.tau), draw(0.04, 0.12)
    start = distance * math.cos(bearing), distance * math.sin(bearing), draw(-20, 20) * _DEGREE
    world = {
        "wheel_friction": draw(0.4, 0.8),
        "wheel_radius_error": 0.03,
        "side_slip": draw(0.0, 0.08),
        "gyro_scale": draw(0.98, 1.02),
        "gyro_bias": 3 * _DEGREE,
        "rotor_inertia": draw(0.7, 2.0),
        "backlash": draw(0, 2) * _DEGREE,
        "can_delay": draw(0.0, 0.003),
        "can_loss": 0.01,
        "focal_scale": draw(0.98, 1.02),
        "camera_delay": delay,
        "stamp_delay": delay,
        "camera_jitter": 0.005,
        "camera_drops": 0.1,
        "camera_variety": 1.0,
        "hue_error": 10.0,
        "line_brightness": draw(0.25, 0.75),
        "castle_error": 0.05,
        "castle_heading_error": 15 * _DEGREE,
        "position_error": 0.04,
        "heading_error": 8 * _DEGREE,
        "missing_bricks": 0.1,
        "start_error": " ".join(f"{part:.4f}" for part in start),
    }
    robot = believed.robot
    truth = {"base.mass": robot.base.mass * draw(0.9, 1.3), "lift.balance": draw(0.6, 1.0)}
    for names, most in ((("x", "y", "z"), 0.01), (("tilt", "yaw", "roll"), 3 * _DEGREE)):
        for name in names:
            truth[f"camera.{name}"] = value_of(robot.camera, name) + draw(-most, most)
    declared = declarations(robot)
    return {
        **{f"sim.{name}": value for name, value in world.items()},
        **{TRUTH + name: _within(value, declared[name].limits) for name, value in truth.items()},
    }


def _within(value: float, limits: tuple[float, float] | None) -> float:
    """A belief at the end of its range must not carry the truth beyond it."""
    return min(max(value, limits[0]), limits[1]) if limits else value
