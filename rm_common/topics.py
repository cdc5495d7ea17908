"""Every topic, with its type, its QoS and the conversions of the value that it carries."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from rm_common import messages
from rm_common.alliance import TeamReport
from rm_common.ros import convert, markers
from rm_common.ros.convert import Context, Message


class Qos(Enum):
    RELIABLE = "reliable"
    SENSOR = "sensor"  # published reliably and subscribed best-effort, which suits any peer
    LATCHED = "latched"


@dataclass(frozen=True)
class Topic:
    name: str
    type: str
    write: Callable[[Message, Any, Context], None] | None = None
    read: Callable[[Message], Any] = lambda message: message
    qos: Qos = Qos.RELIABLE

    def encode(self, value: Any, context: Context) -> Message:
        assert self.write is not None, f"{self.name} is only read"
        message = context.new(self.type)
        self.write(message, value, context)
        return message


def _record(name: str, kind: type, qos: Qos = Qos.RELIABLE) -> Topic:
    reader: Callable[[Message], Any] = convert.record_reader(kind)
    return Topic(name, "diagnostic_msgs/msg/DiagnosticArray", convert.write_record, reader, qos)


def _plain(name: str, kind: str, qos: Qos = Qos.RELIABLE) -> Topic:
    def write(message: Message, value: Any, _: Context) -> None:
        message.data = value

    return Topic(name, f"std_msgs/msg/{kind}", write, lambda message: message.data, qos)


def _markers(name: str) -> Topic:
    return Topic(name, "visualization_msgs/msg/MarkerArray", markers.write, qos=Qos.LATCHED)


CLOCK = Topic(
    "/clock", "rosgraph_msgs/msg/Clock", lambda m, now, _: convert.write_time(m.clock, now)
)
TF = Topic("/tf", "tf2_msgs/msg/TFMessage", convert.write_transform)
TF_STATIC = Topic("/tf_static", TF.type, read=convert.read_static_transforms, qos=Qos.LATCHED)
JOINT_STATES = Topic("joint_states", "sensor_msgs/msg/JointState", convert.write_joints)
ESTOP = _plain("estop", "Bool")
RESET = Topic("estop/reset", "std_msgs/msg/Empty", lambda *_: None)

CMD_VEL = Topic("cmd_vel", "geometry_msgs/msg/Twist", read=convert.read_twist, qos=Qos.SENSOR)
CMD_VEL_STAMPED = Topic(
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
    )
}
DRIVE_MODE = _record("chassis/mode", messages.DriveMode)
ENERGY = _record("chassis/energy", messages.EnergyReading, Qos.SENSOR)
CHASSIS_STATE = _record("chassis/state", messages.ChassisState)
CHASSIS_CAN = Topic(
    "chassis/can", "std_msgs/msg/UInt8MultiArray", convert.write_can, convert.read_can
)
ODOM = Topic("odom", "nav_msgs/msg/Odometry", convert.write_odometry, convert.read_odometry)
IMU = Topic("imu/data", "sensor_msgs/msg/Imu", convert.write_imu, convert.read_imu, Qos.SENSOR)
IMU_RAW = replace(IMU, name="imu/data_raw")

ARM_REQUEST = _record("arm/request", messages.ArmRequest)
ARM_STATE = _record("arm/state", messages.ArmState)
ARM_CAN = replace(CHASSIS_CAN, name="arm/can")
JOG = Topic(
    "arm/jog", "sensor_msgs/msg/JointState", convert.write_jog, convert.read_jog, Qos.SENSOR
)
BEAM = _plain("arm/beam", "Bool", Qos.SENSOR)

CAMERA_INFO = Topic(
    "camera/camera_info",
    "sensor_msgs/msg/CameraInfo",
    convert.write_camera_info,
    convert.read_camera_info,
    Qos.SENSOR,
)
DETECTIONS = Topic(
    "detections", "sensor_msgs/msg/PointCloud2", convert.write_observation, convert.read_observation
)
STAMP_DELAY = _record("vision/stamp_delay", messages.StampDelay)
ALIGN_REQUEST = _record("align/request", messages.AlignRequest)
ALIGN_STATE = _record("align/state", messages.Progress, Qos.LATCHED)

LAYOUT = Topic("layout", "std_msgs/msg/Int32MultiArray", read=lambda message: list(message.data))
PLAN = Topic(
    "plan", "sensor_msgs/msg/PointCloud2", convert.write_plan, convert.read_plan, Qos.LATCHED
)
CONSOLE_PLAN = replace(PLAN, name="console/plan", qos=Qos.RELIABLE)
PLAN_MARKERS = _markers("plan/markers")

INITIAL_POSE = Topic(
    "initialpose",
    "geometry_msgs/msg/PoseWithCovarianceStamped",
    convert.write_estimate,
    convert.read_estimate,
)
POSE = replace(INITIAL_POSE, name="pose")
LOCALISATION = _record("localiser/state", messages.Localisation)

MISSION_STATE = _record("mission/state", messages.MissionState, Qos.LATCHED)
ALLIANCE = _record("alliance", TeamReport)
PATH = Topic("mission/path", "nav_msgs/msg/Path", convert.write_path, qos=Qos.LATCHED)
MISSION_MARKERS = _markers("mission/markers")

JOY = Topic("joy", "sensor_msgs/msg/Joy", qos=Qos.SENSOR)
HANDHELD = Topic("handheld/imu", IMU.type, read=convert.read_attitude, qos=Qos.SENSOR)
SCORE = _plain("sim/score", "Int32", Qos.LATCHED)
