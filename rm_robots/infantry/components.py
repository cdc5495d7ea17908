"""The infantry's one definition. Every host runs this list."""

from rm_common import topics as t
from rm_common.runtime.component import Spec
from rm_common.turret import GimbalGeometry, Turret
from rm_drivers.referee_link import RefereeSettings
from rm_gimbal.settings import AimSettings, GimbalSettings
from rm_robots.shared import CHASSIS
from rm_vision.armour.settings import ArmourSettings

REFEREE = Spec(
    "referee",
    "rm_drivers.referee_link:RefereeLink",
    RefereeSettings,
    inputs=(t.REFEREE_BYTES,),
    outputs=(t.REFEREE_STATE, t.ENERGY, t.SHOT, t.HURT),
)
GIMBAL = Spec(
    "gimbal",
    "rm_gimbal.component:GimbalComponent",
    GimbalSettings,
    {"robot.gimbal": GimbalGeometry},
    inputs=(
        *(t.GUNNER, t.GIMBAL_COMMAND, t.AIM_PLAN, t.GIMBAL_IMU, t.ODOM),
        *(t.REFEREE_STATE, t.SHOT, t.ESTOP, t.RESET),
    ),
    outputs=(
        t.GIMBAL_STATE,
        t.GIMBAL_HEADING,
        t.LAUNCHER_STATE,
        t.JOINT_STATES,
        t.TF,
        t.GIMBAL_CAN,
    ),
    services=("gimbal/enable", "launcher/arm"),
    can=t.GIMBAL_CAN,
)
ARMOUR = Spec(
    "armour",
    "rm_vision.armour.component:ArmourVision",
    ArmourSettings,
    inputs=(t.IMAGE, t.COMPRESSED_IMAGE, t.CAMERA_INFO),
    outputs=(t.PLATES, t.ARMOUR_IMAGE),
)
AIM = Spec(
    "aim",
    "rm_gimbal.aiming.component:Aim",
    AimSettings,
    {"robot": Turret},
    inputs=(t.PLATES, t.GIMBAL_STATE, t.LAUNCHER_STATE, t.REFEREE_STATE),
    outputs=(t.AIM_PLAN, t.TARGET, t.TARGET_MARKERS),
    beat=t.GIMBAL_STATE,
)
# The node that a person drives it through keeps to wall time, so no lockstep runs it.
OPERATORS: dict[str, dict[str, type]] = {"gunner": {}}


def infantry(camera: bool = True) -> list[Spec]:
    """In the order that values flow. Without its `camera`, something else must give the plates."""
    return [REFEREE, CHASSIS, GIMBAL, *[ARMOUR] * camera, AIM]
