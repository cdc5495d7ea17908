"""The components that fighting robots are made of."""

from typing import Any

from rm_common import topics as t
from rm_common.messages import Driver
from rm_common.runtime.component import Spec
from rm_common.turret import GimbalGeometry, Turret
from rm_drivers.referee_link import RefereeSettings
from rm_gimbal.settings import AimSettings, GimbalSettings
from rm_mission.combat.settings import OpponentSettings
from rm_vision.armour.settings import ArmourSettings

# Of any component in the chassis' place, and of any that works the gimbal by itself.
CARRIER_INPUTS: tuple[t.Topic[Any], ...] = (*t.DRIVE.values(), t.CMD_VEL, t.ESTOP, t.RESET)
CARRIER_OUTPUTS: tuple[t.Topic[Any], ...] = (t.ODOM, t.TF, t.CHASSIS_STATE, t.ESTOP, t.RESET)
LOOKOUT_INPUTS: tuple[t.Topic[Any], ...] = (
    *(t.ODOM, t.GIMBAL_STATE, t.GIMBAL_HEADING, t.LAUNCHER_STATE),
    *(t.TARGET, t.REFEREE_STATE, t.HURT),
)
LOOKOUT_OUTPUTS: tuple[t.Topic[Any], ...] = (t.GIMBAL_COMMAND, t.DRIVE[Driver.MISSION])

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
OPPONENT = Spec(
    "opponent",
    "rm_mission.combat.opponent:Opponent",
    OpponentSettings,
    inputs=LOOKOUT_INPUTS,
    outputs=(*LOOKOUT_OUTPUTS, t.DRIVE_MODE),
    beat=t.ODOM,
)
