"""The bricklayer's one definition. Every host runs this list, and topic lists derive from it."""

from typing import Any

from rm_arm.settings import ArmSettings
from rm_common import actions
from rm_common import topics as t
from rm_common.base import Sensors
from rm_common.dimensions import Dimensions
from rm_common.limits import SpeedLimits
from rm_common.messages import ArmAction, Driver
from rm_common.runtime.component import Spec
from rm_mission.settings import CopilotSettings, MissionSettings
from rm_nav.settings import GuardSettings, LocaliserSettings
from rm_planner.settings import PlannerSettings
from rm_robots.shared import CHASSIS as CHASSIS
from rm_vision.settings import VisionSettings

ARM = Spec(
    "arm",
    "rm_arm.component:ArmComponent",
    ArmSettings,
    {"robot": Dimensions},
    inputs=(t.ARM_REQUEST, t.JOG, t.BEAM, t.ESTOP, t.RESET),
    outputs=(t.ARM_STATE, t.JOINT_STATES, t.ARM_CAN),
    services=("arm/enable", *(f"arm/{action.value}" for action in ArmAction)),
    actions=(actions.MOVE_ARM,),
    can=t.ARM_CAN,
)
VISION = Spec(
    "vision",
    "rm_vision.component:Vision",
    VisionSettings,
    {"robot": Dimensions},
    inputs=(
        *(t.IMAGE, t.COMPRESSED_IMAGE, t.CAMERA_INFO, t.ODOM, t.CALIBRATION),
        *(t.ALIGN_REQUEST, t.PILE_REQUEST, t.ESTOP, t.GIVEN_DETECTIONS),
    ),
    outputs=(
        *(t.DETECTIONS, t.STAMP_DELAY, t.DEBUG_IMAGE, t.DETECTION_MARKERS, t.MOUNT),
        *(t.DRIVE[Driver.ALIGNMENT], t.ALIGN_STATE, t.PILE_POSE),
    ),
    services=("align/start", "align/cancel"),
    beat=t.ODOM,
)
PLANNER = Spec(
    "planner",
    "rm_planner.component:Planner",
    PlannerSettings,
    {"mission": SpeedLimits, "robot": Sensors},
    inputs=(t.LAYOUT, t.MARKS, t.GIVEN_PLAN, t.SPEED_LIMITS, t.REPLAN),
    outputs=(t.PLAN, t.PLANNER_STATE, t.PLAN_MARKERS, t.OWN_PLAN),
    services=("planner/plan",),
)
LOCALISER = Spec(
    "localiser",
    "rm_nav.component:LocaliserComponent",
    LocaliserSettings,
    {"robot": Dimensions},
    inputs=(
        *(t.ODOM, t.DETECTIONS, t.STAMP_DELAY, t.CAMERA_INFO, t.CHASSIS_STATE, t.ARM_STATE),
        *(t.PLAN, t.INITIAL_POSE, t.MISSION_MEMORY, t.KEPT_LOCALISATION, t.KEPT_MAP),
    ),
    outputs=(
        t.LOCALISATION,
        t.POSE,
        t.TF,
        t.MAP,
        t.MAP_MARKERS,
        t.CALIBRATION,
        t.KEPT_MEMORY,
        t.BRICK_MOVES,
    ),
    services=("localiser/save",),
    beat=t.ODOM,
)
GUARD = Spec(
    "guard",
    "rm_nav.guard:Guard",
    GuardSettings,
    {"robot": Dimensions},
    inputs=(
        *(
            t.ODOM,
            t.CHASSIS_STATE,
            t.WISH,
            t.ARM_STATE,
            t.LOCALISATION,
            t.MAP,
            t.BRICK_MOVES,
            t.SCAN,
        ),
        *(t.PATH, t.GUARDING),
    ),
    outputs=(t.GUARD_STATE,),
    beat=t.ODOM,
)

_EXECUTIVE_INPUTS: tuple[t.Topic[Any], ...] = (
    *(t.ODOM, t.CHASSIS_STATE, t.LOCALISATION, t.ARM_STATE, t.ALIGN_STATE),
    *(t.MAP, t.CALIBRATION, t.SCAN, t.GUARD_STATE, t.GOAL_POSE),
)
_EXECUTIVE_OUTPUTS: tuple[t.Topic[Any], ...] = (
    *(t.DRIVE[Driver.MISSION], t.ARM_REQUEST, t.ALIGN_REQUEST),
    *(t.MISSION_STATE, t.PATH, t.KEPT_LOCALISATION, t.KEPT_MAP),
)
MISSION = Spec(
    "mission",
    "rm_mission.stage_one.mission:Mission",
    MissionSettings,
    {"robot": Dimensions},
    inputs=(*_EXECUTIVE_INPUTS, t.PLAN, t.OWN_PLAN, t.ALLIANCE, t.KEPT_MEMORY),
    outputs=(
        *_EXECUTIVE_OUTPUTS,
        t.ALLIANCE,
        t.MISSION_MARKERS,
        t.SPEED_LIMITS,
        t.MISSION_MEMORY,
        t.REPLAN,
    ),
    services=("mission/start", "mission/pause", "mission/abort"),
    actions=(*actions.SKILLS, actions.PLAY),
    beat=t.ODOM,
)
COPILOT = Spec(
    "copilot",
    "rm_mission.stage_two.copilot:Copilot",
    CopilotSettings,
    {"robot": Dimensions, "mission": MissionSettings},
    inputs=(*_EXECUTIVE_INPUTS, t.PILE_POSE, t.FIELD, t.ORDER),
    outputs=(*_EXECUTIVE_OUTPUTS, t.PILE_REQUEST, t.COPILOT_STATE),
    services=("copilot/start_clock", "copilot/carry_on", "copilot/pause", "copilot/abort"),
    actions=(*actions.SKILLS, actions.STACK),
    beat=t.ODOM,
)
# The nodes that people drive it through keep to wall time, so no lockstep runs them. Each is given
# with the settings that it shares.
OPERATORS: dict[str, dict[str, type]] = {"remote": {}, "console": {"robot": Dimensions}}


def bricklayer(stage: int = 1, has_arm: bool = True) -> list[Spec]:
    """In the order that values flow."""
    executive = MISSION if stage == 1 else COPILOT
    return [CHASSIS, *[ARM] * has_arm, VISION, PLANNER, LOCALISER, executive, GUARD]
