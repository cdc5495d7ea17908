"""What the robots' definitions have in common."""

from collections.abc import Iterable
from typing import Any

from rm_chassis.settings import ChassisSettings
from rm_common import topics as t
from rm_common.base import Base
from rm_common.runtime.component import Spec

CHASSIS = Spec(
    "chassis",
    "rm_chassis.component:ChassisComponent",
    ChassisSettings,
    {"robot.base": Base},
    inputs=(
        *t.DRIVE.values(),
        *(t.CMD_VEL, t.CMD_VEL_STAMPED, t.DRIVE_MODE, t.ESTOP, t.RESET),
        *(t.IMU, t.IMU_RAW, t.TF_STATIC, t.ENERGY, t.GUARD_STATE, t.RECORDED_ODOM),
        t.GIMBAL_HEADING,
    ),
    outputs=(
        t.ODOM,
        t.TF,
        t.JOINT_STATES,
        t.CHASSIS_STATE,
        t.CHASSIS_CAN,
        t.ESTOP,
        t.RESET,
        t.WISH,
    ),
    services=("chassis/enable", "estop", "estop/reset"),
    can=t.CHASSIS_CAN,
)


def recorded_topics(specs: Iterable[Spec], images: t.Topic[Any]) -> list[t.Topic[Any]]:
    """What a bag keeps: the sensors, what the robot was told, and what it made of them."""
    every = dict.fromkeys(topic for spec in specs for topic in (*spec.inputs, *spec.outputs))
    other_images = {t.IMAGE, t.COMPRESSED_IMAGE} - {images}
    own = [topic for topic in every if topic.recorded and topic not in other_images]
    return [*own, t.DESCRIPTION, t.PARAMETERS]
