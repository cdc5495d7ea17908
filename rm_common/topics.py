"""Every topic: the value that it carries, how often, and the ROS message that stands for it."""

import builtins
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from typing import Any, Generic, TypeVar

from rm_common import combat, messages
from rm_common.alliance import TeamReport
from rm_common.base import CameraMount
from rm_common.camera import Image
from rm_common.geometry import Twist
from rm_common.limits import SpeedLimits
from rm_common.raid import CopilotState, Order
from rm_common.ros import convert, markers, records, tables
from rm_common.ros.convert import Context, Message

Value = TypeVar("Value")
_MARKERS = "visualization_msgs/msg/MarkerArray"


class Qos(Enum):
    RELIABLE = "reliable"
    SENSOR = "sensor"  # published reliably and subscribed best-effort, which suits any peer
    BOTH = "both"  # subscribed twice, because a reliable subscription misses best-effort senders
    LATCHED = "latched"


@dataclass(frozen=True, eq=False)
class Topic(Generic[Value]):
    name: str
    type: str
    write: Callable[[Message, Value, Context], None] | None = None
    read: Callable[[Message], Value] = lambda message: message
    qos: Qos = Qos.RELIABLE
    period: float = 0.0  # s between its values while there is no news; 0 if it has no rate
    lasting: bool = False  # its latest value still holds after time has gone back
    recorded: bool = True
    kind: builtins.type[Value] | None = None  # of a record

    def __deepcopy__(self, _: object) -> "Topic[Value]":
        return self  # it is known by its identity

    def encode(self, value: Value, context: Context) -> Message:
        assert self.write is not None, f"{self.name} is only read"
        message = context.new(self.type)
        self.write(message, value, context)
        return message


def record(
    name: str, kind: type[Value], qos: Qos = Qos.RELIABLE, frame: str = "", **more: Any
) -> Topic[Value]:
    """A topic whose message has the fields of a dataclass."""
    write, read = partial(records.write, frame=frame), partial(records.read, kind)
    return Topic(name, records.type_name(kind), write, read, qos, kind=kind, **more)


def _plain(name: str, kind: str, qos: Qos, **more: Any) -> Topic[Any]:
    def write(message: Message, value: Any, _: Context) -> None:
        message.data = value

    return Topic(name, f"std_msgs/msg/{kind}", write, lambda message: message.data, qos, **more)


def _markers(name: str, **more: Any) -> Topic[Sequence[markers.Cuboid]]:
    return Topic(name, _MARKERS, markers.write, qos=Qos.LATCHED, **more)


def _pictures(name: str, kind: str, form: str, **more: Any) -> Topic[tuple[float, Image]]:
    def later(function: str) -> Callable[..., Any]:  # only who uses images must load OpenCV
        return lambda *given: pkgutil.resolve_name(f"rm_common.ros.images:{function}")(*given)

    write, read = later(f"write_{form}"), later(f"read_{form}")
    return Topic(name, f"sensor_msgs/msg/{kind}", write, read, Qos.SENSOR, **more)


def _kept(topic: Topic[Value]) -> Topic[Value]:
    """A copy that another component publishes, and so that outlasts a restart of the owner."""
    return replace(topic, name=f"{topic.name}/kept", qos=Qos.LATCHED, period=0.0)


CLOCK: Topic[float] = Topic(
    "/clock", "rosgraph_msgs/msg/Clock", lambda m, now, _: convert.write_time(m.clock, now)
)
TF = Topic("/tf", "tf2_msgs/msg/TFMessage", convert.write_transform)
TF_STATIC = Topic("/tf_static", TF.type, read=convert.read_static_transforms, qos=Qos.LATCHED)
JOINT_STATES = Topic("joint_states", "sensor_msgs/msg/JointState", convert.write_joints)
DESCRIPTION: Topic[str] = _plain("robot_description", "String", Qos.LATCHED)
PARAMETERS: Topic[str] = _plain("parameters", "String", Qos.LATCHED)  # as a parameter file
ESTOP: Topic[bool] = _plain("estop", "Bool", Qos.BOTH)
RESET: Topic[None] = Topic("estop/reset", "std_msgs/msg/Empty", lambda *_: None)

CMD_VEL = Topic("cmd_vel", "geometry_msgs/msg/Twist", read=convert.read_twist, qos=Qos.SENSOR)
CMD_VEL_STAMPED: Topic[tuple[float, Twist]] = Topic(
    "cmd_vel",
    "geometry_msgs/msg/TwistStamped",
    convert.write_stamped_twist,
    convert.read_stamped_twist,
    Qos.SENSOR,
)
DRIVE = {
    driver: replace(CMD_VEL_STAMPED, name=f"{name}/cmd_vel")
    for driver, name in (
        (messages.Driver.REMOTE, "remote"),
        (messages.Driver.PHONE, "phone"),
        (messages.Driver.ALIGNMENT, "align"),
        (messages.Driver.MISSION, "mission"),
        (messages.Driver.CMD_VEL, "api"),
    )
}
WISH = replace(CMD_VEL_STAMPED, name="chassis/wish", qos=Qos.RELIABLE)
GUARDING = record("guard/request", messages.Guarding)
GUARD_STATE = record("guard/state", messages.GuardState, frame="base_link", period=0.1)
DRIVE_MODE = record("chassis/mode", messages.DriveMode)
ENERGY = record("chassis/energy", messages.EnergyReading, Qos.SENSOR, period=0.1)
CHASSIS_STATE = record("chassis/state", messages.ChassisState, period=0.1)
CHASSIS_CAN: Topic[list[messages.CanFrame]] = Topic(
    "chassis/can", "std_msgs/msg/UInt8MultiArray", convert.write_can, convert.read_can
)
ODOM = Topic(
    "odom", "nav_msgs/msg/Odometry", convert.write_odometry, convert.read_odometry, period=0.02
)
RECORDED_ODOM = replace(ODOM, name="recorded/odom", recorded=False)  # in a replay
IMU = Topic(
    "imu/data", "sensor_msgs/msg/Imu", convert.write_imu, convert.read_imu, Qos.SENSOR, period=0.01
)
IMU_RAW = replace(IMU, name="imu/data_raw")

ARM_REQUEST = record("arm/request", messages.ArmRequest)
ARM_STATE = record("arm/state", messages.ArmState, period=0.06)
ARM_CAN = replace(CHASSIS_CAN, name="arm/can")
JOG = Topic(
    "arm/jog", "sensor_msgs/msg/JointState", convert.write_jog, convert.read_jog, Qos.SENSOR
)
BEAM: Topic[bool] = _plain("arm/beam", "Bool", Qos.SENSOR, period=0.1)

IMAGE = _pictures("camera/image_raw", "Image", "image")
COMPRESSED_IMAGE = _pictures("camera/image_raw/compressed", "CompressedImage", "compressed")
DEBUG_IMAGE = _pictures("vision/debug_image", "Image", "image", period=0.1, recorded=False)
CAMERA_INFO = Topic(
    "camera/camera_info",
    "sensor_msgs/msg/CameraInfo",
    convert.write_camera_info,
    convert.read_camera_info,
    Qos.SENSOR,
    lasting=True,
)
DETECTIONS = Topic(
    "detections", "rm_robot/msg/Observation", tables.write_observation, tables.read_observation
)
GIVEN_DETECTIONS = replace(DETECTIONS, name="detector/detections", qos=Qos.SENSOR)
DETECTION_MARKERS = Topic(
    "detections/markers", _MARKERS, markers.write_observation, period=0.1, recorded=False
)
MOUNT = record("vision/mount", CameraMount, Qos.LATCHED)
STAMP_DELAY = record("vision/stamp_delay", messages.StampDelay)
ALIGN_REQUEST = record("align/request", messages.AlignRequest)
ALIGN_STATE = record("align/state", messages.Progress, Qos.LATCHED)
PILE_REQUEST = record("pile/request", messages.LookRequest)
PILE_POSE = record("pile/pose", messages.Sighting, frame="odom")
SCAN = Topic(
    "scan",
    "sensor_msgs/msg/LaserScan",
    convert.write_scan,
    convert.read_scan,
    Qos.SENSOR,
    period=0.1,
)

LAYOUT: Topic[list[int]] = Topic(
    "layout", "std_msgs/msg/Int32MultiArray", read=lambda message: list(message.data)
)
MARKS = record("console/marks", messages.Marks)
PLAN = Topic("plan", "rm_robot/msg/FieldPlan", tables.write_plan, tables.read_plan, Qos.LATCHED)
GIVEN_PLAN = replace(PLAN, name="console/plan", qos=Qos.RELIABLE)
REPLAN = record("planner/request", messages.Replan)
OWN_PLAN = replace(PLAN, name="planner/own_plan", qos=Qos.RELIABLE)
PLANNER_STATE = record("planner/state", messages.PlannerState, Qos.LATCHED)
PLAN_MARKERS = _markers("plan/markers")

INITIAL_POSE = Topic(
    "initialpose",
    "geometry_msgs/msg/PoseWithCovarianceStamped",
    convert.write_estimate,
    convert.read_estimate,
    lasting=True,
)
POSE = replace(INITIAL_POSE, name="pose")
LOCALISATION = record("localiser/state", messages.Localisation, frame="map", period=0.04)
CALIBRATION = record("localiser/calibration", messages.Calibration, Qos.LATCHED)
MAP = Topic(
    "localiser/map", "rm_robot/msg/FieldMap", tables.write_map, tables.read_map, Qos.LATCHED
)
MAP_MARKERS = _markers("localiser/markers", period=1.0, recorded=False)
BRICK_MOVES = record("localiser/brick_moves", messages.BrickMoves, Qos.LATCHED)
KEPT_LOCALISATION, KEPT_MAP = _kept(LOCALISATION), _kept(MAP)

GOAL_POSE = Topic(
    "goal_pose", "geometry_msgs/msg/PoseStamped", convert.write_goal_pose, convert.read_goal_pose
)
MISSION_STATE = record("mission/state", messages.MissionState, Qos.LATCHED)
MISSION_MEMORY = record("mission/memory", messages.MissionMemory, Qos.LATCHED, period=1.0)
KEPT_MEMORY = replace(_kept(MISSION_MEMORY), recorded=False)
SPEED_LIMITS = record("mission/limits", SpeedLimits, Qos.LATCHED)
ALLIANCE = record("alliance", TeamReport, frame="map", period=0.1)
PATH = Topic(
    "mission/path", "nav_msgs/msg/Path", convert.write_path, convert.read_path, Qos.LATCHED
)
MISSION_MARKERS = _markers("mission/markers")
FIELD = record("copilot/field", messages.FieldBricks)
ORDER = record("copilot/order", Order)
COPILOT_STATE = record("copilot/state", CopilotState, Qos.LATCHED, period=0.25)

GIMBAL_COMMAND = record("gimbal/command", combat.GimbalCommand, Qos.SENSOR)
GUNNER = replace(GIMBAL_COMMAND, name="remote/gimbal")
GIMBAL_STATE = record("gimbal/state", combat.GimbalState, frame="aim", period=0.01)
GIMBAL_HEADING = record("gimbal/heading", combat.GimbalHeading, frame="base_link", period=0.02)
GIMBAL_IMU = replace(IMU, name="gimbal/imu", period=0.004)
GIMBAL_CAN = replace(CHASSIS_CAN, name="gimbal/can")
LAUNCHER_STATE = record("launcher/state", combat.LauncherState, period=0.1)
PLATES = record("armour/plates", combat.Plates, frame="camera_optical")
ARMOUR_IMAGE = replace(DEBUG_IMAGE, name="armour/debug_image")
TARGET = record("aim/target", combat.Target, frame="aim")
TARGET_MARKERS = Topic("aim/markers", _MARKERS, markers.write_target, period=0.05, recorded=False)
AIM_PLAN = record("aim/plan", combat.AimPlan, frame="aim")
REFEREE_BYTES: Topic[bytes] = Topic(
    "referee/serial", CHASSIS_CAN.type, convert.write_bytes, lambda message: bytes(message.data)
)
REFEREE_STATE = record("referee/state", combat.RefereeState, period=0.02)
SHOT, HURT = record("referee/shot", combat.Shot), record("referee/hurt", combat.Hurt)
RAIL_STATE = record("rail/state", combat.RailState, frame="odom", period=0.1)
RAIL_CAN, FLIGHT_CAN = (replace(CHASSIS_CAN, name=f"{node}/can") for node in ("rail", "flight"))
FLIGHT_COMMAND = record("flight/command", combat.FlightCommand, Qos.BOTH)
PILOT = replace(FLIGHT_COMMAND, name="remote/flight", qos=Qos.SENSOR)
FLIGHT_STATE = record("flight/state", combat.FlightState, frame="odom", period=0.02)
FLIGHT_IMU = replace(GIMBAL_IMU, name="flight/imu")
FIX = record("flight/fix", combat.Fix, Qos.SENSOR, frame="odom", period=0.05)

JOY: Topic[Any] = Topic("joy", "sensor_msgs/msg/Joy", qos=Qos.SENSOR, recorded=False)
HANDHELD = Topic(
    "handheld/imu", IMU.type, read=convert.read_attitude, qos=Qos.SENSOR, recorded=False
)
HANDHELD_HELD: Topic[bool] = _plain("handheld/held", "Bool", Qos.SENSOR, recorded=False)
SCORE: Topic[int] = _plain("sim/score", "Int32", Qos.LATCHED)
