"""The floor that a robot needs for a motion, as rows of `rm_common.boxes`."""

import math
from typing import NamedTuple

import numpy as np

from rm_common.boxes import gaps
from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_LENGTH
from rm_common.geometry import Pose, Twist
from rm_nav.curve import TURN_SCALE
from rm_nav.trajectory import Trajectory

GAP = 0.08  # m between two robots' claims
_SPACING = 0.15  # m between the boxes along a way
_PADDING = 0.02  # m around the chassis, for what lies between two boxes
_ARM_OUT = 0.5  # s at each end of a motion, in which the arm may be stretched out


class Claim(NamedTuple):
    boxes: Floats
    times: Floats  # when the robot passes each, from the start of the motion


def standing(robot: Dimensions, pose: Pose) -> Floats:
    return _outlines(robot, np.array([(pose.x, pose.y, pose.yaw)]), np.array([True]))


def coming_to_rest(robot: Dimensions, pose: Pose, twist: Twist, deceleration: float) -> Floats:
    """Straight on, as after a stop or a fault."""
    seconds = twist.speed / deceleration / 2
    boxes = 1 + int(twist.speed * seconds / _SPACING)
    ahead = (Pose(twist.vx * t, twist.vy * t) for t in np.linspace(0.0, seconds, boxes).tolist())
    return np.vstack([standing(robot, pose.compose(step)) for step in ahead])


def sweeping(robot: Dimensions, trajectory: Trajectory) -> Claim:
    poses, times = trajectory.poses, np.array(trajectory.times)
    steps = np.linalg.norm(np.diff(poses, axis=0) * (1, 1, 2 * TURN_SCALE), axis=1)
    marks = np.cumsum([0.0, *steps]) // _SPACING
    chosen = [*np.unique(marks, return_index=True)[1], len(poses) - 1]
    poses, times = poses[chosen], times[chosen]
    arm_out = np.minimum(times, trajectory.duration - times) <= _ARM_OUT
    return Claim(_outlines(robot, poses, arm_out), times)


def gap_between(first: Floats, second: Floats) -> float:
    return float(gaps(first[:, None], second).min(initial=math.inf))


def _outlines(robot: Dimensions, poses: Floats, arm_out: np.ndarray) -> Floats:
    parked = robot.lift.gripper_x(robot.angle_outside_store(holding=True, clearance=0.03))
    front = np.where(arm_out, robot.lift.gripper_x(0.0), parked) + BRICK_LENGTH / 2
    rear, (x, y, yaw) = robot.base.length / 2, poses.T
    ahead, half_width = (front - rear) / 2, np.full(len(poses), robot.base.width / 2)
    centres = x + ahead * np.cos(yaw), y + ahead * np.sin(yaw)
    return np.column_stack([*centres, yaw, (front + rear) / 2 + _PADDING, half_width + _PADDING])
