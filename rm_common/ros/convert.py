"""Our values to and from standard ROS messages.

A `write_...` function fills in a blank message, and a `read_...` function takes one apart. They
only touch fields, so they serve rclpy's classes and those of the `rosbags` library alike.
"""

import array
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rm_common import can_records
from rm_common.camera import distortion_coefficients
from rm_common.errors import InputError
from rm_common.geometry import Pose, Twist, Vector
from rm_common.lenses import DISTORTION_MODELS, binned, checked_intrinsics
from rm_common.messages import (
    Attitude,
    CanFrame,
    ImuReading,
    Intrinsics,
    Jog,
    Joints,
    Odometry,
    PoseEstimate,
    Scan,
    StaticTransform,
)

Message = Any
_UNKNOWN = 1e6  # a variance
_SCAN_RAYS, _SCAN_RANGE = 1440, 20.0


@dataclass(frozen=True)
class Context:
    """How to make a blank message of a named type, and how this robot's frames are named."""

    new: Callable[[str], Message]
    frame_prefix: str = ""
    clock_lead: Callable[[], float] = lambda: 0.0  # of the stamps' clock over our own, in seconds

    def frame(self, name: str) -> str:
        return name if name == "map" else self.frame_prefix + name

    def stamp(self, message: Message, seconds: float, frame: str = "") -> None:
        write_time(message.header.stamp, seconds and seconds + self.clock_lead())  # 0 is no stamp
        message.header.frame_id = self.frame(frame) if frame else ""


def write_time(time: Message, seconds: float) -> None:
    whole = math.floor(seconds)
    carry, time.nanosec = divmod(round((seconds - whole) * 1e9), 10**9)
    time.sec = whole + carry


def read_stamp(message: Message) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nanosec * 1e-9)


def write_pose(position: Message, orientation: Message, pose: Pose) -> None:
    position.x, position.y = float(pose.x), float(pose.y)
    orientation.z, orientation.w = math.sin(pose.yaw / 2), math.cos(pose.yaw / 2)


def read_pose(message: Message) -> Pose:
    q = message.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w**2 + q.x**2 - q.y**2 - q.z**2)
    if not math.isfinite(message.position.x + message.position.y + yaw):
        raise InputError("the pose is not finite")
    return Pose(message.position.x, message.position.y, yaw)


def write_twist(message: Message, twist: Twist) -> None:
    message.linear.x, message.linear.y = float(twist.vx), float(twist.vy)
    message.angular.z = float(twist.yaw_rate)


def read_twist(message: Message) -> Twist:
    return Twist(message.linear.x, message.linear.y, message.angular.z)


def write_stamped_twist(message: Message, value: tuple[float, Twist], context: Context) -> None:
    context.stamp(message, value[0], "base_link")
    write_twist(message.twist, value[1])


def read_stamped_twist(message: Message) -> tuple[float, Twist]:
    return read_stamp(message), read_twist(message.twist)


def write_odometry(message: Message, odometry: Odometry, context: Context) -> None:
    context.stamp(message, odometry.stamp, "odom")
    message.child_frame_id = context.frame("base_link")
    write_pose(message.pose.pose.position, message.pose.pose.orientation, odometry.pose)
    write_twist(message.twist.twist, odometry.twist)
    # Dead reckoning drifts without bound, so a filter should fuse the twist, not the pose.
    message.pose.covariance = _covariance(0.05, 0.02)
    message.twist.covariance = _covariance(_speed_sigma(odometry.twist) + odometry.slip, 0.01)


def read_odometry(message: Message) -> Odometry:
    twist = read_twist(message.twist.twist)
    slip = round(math.sqrt(abs(message.twist.covariance[0])) - _speed_sigma(twist), 9)
    return Odometry(read_stamp(message), read_pose(message.pose.pose), twist, max(slip, 0.0))


def _speed_sigma(twist: Twist) -> float:
    """While the wheels grip."""
    return 0.01 + 0.02 * twist.speed


def write_estimate(message: Message, estimate: PoseEstimate, context: Context) -> None:
    context.stamp(message, estimate.stamp, "map")
    write_pose(message.pose.pose.position, message.pose.pose.orientation, estimate.pose)
    message.pose.covariance = _covariance(estimate.position_sigma, estimate.yaw_sigma)


def read_estimate(message: Message) -> PoseEstimate:
    _require_map(message)
    sigmas = (math.sqrt(abs(message.pose.covariance[n])) for n in (0, -1))
    return PoseEstimate(read_stamp(message), read_pose(message.pose.pose), *sigmas)


def write_goal_pose(message: Message, pose: Pose, context: Context) -> None:
    context.stamp(message, 0.0, "map")
    write_pose(message.pose.position, message.pose.orientation, pose)


def read_goal_pose(message: Message) -> Pose:
    _require_map(message)
    return read_pose(message.pose)


def _require_map(message: Message) -> None:
    if message.header.frame_id not in ("", "map"):
        raise InputError(f"the pose is in {message.header.frame_id}, not in map")


def write_transform(
    message: Message, value: tuple[float, str, str, Pose], context: Context
) -> None:
    stamp, parent, child, pose = value
    link = context.new("geometry_msgs/msg/TransformStamped")
    context.stamp(link, stamp, parent)
    link.child_frame_id = context.frame(child)
    write_pose(link.transform.translation, link.transform.rotation, pose)
    message.transforms = [link]


def read_static_transforms(message: Message) -> list[StaticTransform]:
    transforms = []
    for link in message.transforms:
        q, child = link.transform.rotation, link.child_frame_id.lstrip("/")
        if not 0.0 < (length := math.hypot(q.x, q.y, q.z, q.w)) < math.inf:
            raise InputError(f"the rotation of {child} is not a quaternion")
        rotation = q.x / length, q.y / length, q.z / length, q.w / length
        transforms.append(StaticTransform(link.header.frame_id.lstrip("/"), child, rotation))
    return transforms


def read_path(message: Message) -> tuple[float, list[Pose]]:
    return read_stamp(message), [read_pose(stamped.pose) for stamped in message.poses]


def write_path(message: Message, value: tuple[float, Sequence[Pose]], context: Context) -> None:
    context.stamp(message, value[0], "map")
    message.poses = [context.new("geometry_msgs/msg/PoseStamped") for _ in value[1]]
    for stop, pose in zip(message.poses, value[1], strict=True):
        stop.header = message.header
        write_pose(stop.pose.position, stop.pose.orientation, pose)


def write_imu(message: Message, reading: ImuReading, context: Context) -> None:
    context.stamp(message, reading.stamp, reading.frame)
    message.orientation_covariance[0] = -1.0  # no orientation
    rate, push = message.angular_velocity, message.linear_acceleration
    rate.x, rate.y, rate.z = reading.angular_velocity
    push.x, push.y, push.z = reading.up


def read_imu(message: Message) -> ImuReading:
    """Up is the orientation's where there is one, and otherwise the accelerometer's."""
    q, push, rate = message.orientation, message.linear_acceleration, message.angular_velocity
    up = acceleration = push.x, push.y, push.z
    if message.orientation_covariance[0] >= 0.0 and (q.x or q.y):
        up = _up_by(q)
    frame = message.header.frame_id.lstrip("/")
    return ImuReading(read_stamp(message), frame, (rate.x, rate.y, rate.z), up, acceleration)


def _up_by(q: Message) -> Vector:
    level = q.w * q.w - q.x * q.x - q.y * q.y + q.z * q.z
    return 2 * (q.x * q.z - q.w * q.y), 2 * (q.y * q.z + q.w * q.x), level


def read_attitude(message: Message) -> Attitude:
    """From the orientation where there is one, and otherwise from the accelerometer."""
    q, push, rate = message.orientation, message.linear_acceleration, message.angular_velocity
    raw = (q.x, q.y, q.z, q.w, push.x, push.y, push.z, rate.x, rate.y, rate.z)
    up = push.x, push.y, push.z
    if message.orientation_covariance[0] >= 0.0 and (q.x or q.y or not any(up)):
        up = _up_by(q)
    if not (math.isfinite(sum(up)) and any(up)):
        raise InputError("the sensor gives neither an orientation nor an acceleration")
    return Attitude(read_stamp(message), up, tuple(filter(math.isfinite, raw)))


def write_joints(message: Message, joints: Joints, context: Context) -> None:
    context.stamp(message, joints.stamp)
    message.name, message.position = list(joints.names), array.array("d", joints.positions)
    message.velocity = array.array("d", joints.velocities)
    message.effort = array.array("d", joints.efforts)


def write_jog(message: Message, jog: Jog, _: Context) -> None:
    message.name = ["lift", "jaws", "chain"]
    message.velocity = array.array("d", (jog.lift, jog.jaws, jog.chain))


def read_jog(message: Message) -> Jog:
    try:
        return Jog(**dict(zip(message.name, message.velocity, strict=True)))
    except (TypeError, ValueError):
        raise InputError("give one velocity for each name among lift, jaws and chain") from None


def write_camera_info(message: Message, value: tuple[float, Intrinsics], context: Context) -> None:
    stamp, lens = value
    context.stamp(message, stamp, "camera_optical")
    message.width, message.height = lens.width, lens.height
    message.distortion_model, count = DISTORTION_MODELS[len(lens.distortion) > 5]
    message.d = array.array("d", distortion_coefficients(lens)[:count])
    matrix = np.array(
        [[lens.focal_x, 0, lens.centre_x], [0, lens.focal_y, lens.centre_y], [0, 0, 1]]
    )
    message.k, message.r = matrix.ravel(), np.eye(3).ravel()
    message.p = np.pad(matrix, ((0, 0), (0, 1))).ravel()


def read_camera_info(message: Message) -> tuple[float, Intrinsics]:
    size = message.width, message.height
    lens = checked_intrinsics(size, message.k, message.distortion_model, message.d, message.p)
    roi, binning = message.roi, (message.binning_x, message.binning_y)
    window = roi.x_offset, roi.y_offset, roi.width, roi.height
    return read_stamp(message), binned(lens, window, binning)


def write_scan(message: Message, scan: Scan, context: Context) -> None:
    """As a merger of scans would: the nearest hit in each direction."""
    context.stamp(message, scan.stamp, "base_link")
    step = math.tau / _SCAN_RAYS
    message.angle_min, message.angle_max, message.angle_increment = 0.0, math.tau - step, step
    message.range_max = _SCAN_RANGE
    x, y = np.reshape(scan.points, (-1, 2)).T
    ranges = np.full(_SCAN_RAYS, math.inf)
    np.minimum.at(ranges, np.rint(np.arctan2(y, x) / step).astype(int), np.hypot(x, y))
    message.ranges = array.array("f", ranges)


def read_scan(message: Message) -> Scan:
    if (frame := message.header.frame_id).rpartition("/")[2] != "base_link":
        raise InputError(f"the scan is in {frame!r}; merge the scanners into one in base_link")
    ranges = np.array(message.ranges, float)
    angles = message.angle_min + message.angle_increment * np.arange(len(ranges))
    hit = (ranges > message.range_min) & (ranges < message.range_max)
    points = ranges[hit, None] * np.column_stack([np.cos(angles[hit]), np.sin(angles[hit])])
    return Scan(read_stamp(message), tuple(map(tuple, points.tolist())))


def write_bytes(message: Message, data: bytes, _: Context) -> None:
    message.data = array.array("B", data)


def write_can(message: Message, frames: Sequence[CanFrame], context: Context) -> None:
    message.data = array.array("B", can_records.pack_frames(frames, context.clock_lead()))


def read_can(message: Message) -> list[CanFrame]:
    return can_records.unpack_frames(bytes(message.data))


def _covariance(position_sigma: float, yaw_sigma: float) -> np.ndarray:
    return np.diag([position_sigma**2] * 2 + [_UNKNOWN] * 3 + [yaw_sigma**2]).ravel()
