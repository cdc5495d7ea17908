"""The base of every node: settings as parameters, values as topics, and diagnostics."""

import dataclasses
import importlib
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_srvs.srv import SetBool, Trigger

from rm_common.actions import Action, Goal, Request
from rm_common.errors import InputError
from rm_common.ros import convert, restart_file
from rm_common.ros.goal_server import POLL_PERIOD, GoalServer
from rm_common.runtime.component import ERROR, OK, WARN, Health, Listener, Outlet, Reply, Value
from rm_common.settings import Declaration, declarations, value_of, with_values
from rm_common.steady_clock import StampConverter, SteadyClock
from rm_common.topics import Qos, Topic

Settings = TypeVar("Settings")
Group = TypeVar("Group")
_COMPLAINT_TIME = 2.0  # s for which bad input shows in the diagnostics


class _Publisher(Generic[Value]):
    """A publisher that takes our own values."""

    def __init__(self, publisher: Any, topic: Topic[Value], context: convert.Context) -> None:
        self._publisher, self._topic, self._context = publisher, topic, context

    @property
    def wanted(self) -> bool:
        return bool(self._publisher.get_subscription_count())

    def __call__(self, value: Value) -> None:
        self._publisher.publish(self._topic.encode(value, self._context))


class RobotNode(Node, Generic[Settings]):  # type: ignore[misc]
    """Its times are ROS's, less any step of the wall clock. Stamps are converted both ways."""

    def __init__(self, name: str, defaults: Settings, live: bool = True, **options: Any) -> None:
        super().__init__(name, **options)
        about = ParameterDescriptor(description="Put before every frame but map", read_only=True)
        prefix = self.declare_parameter("frame_prefix", "", about).value.strip("/")
        self.steady_clock = SteadyClock()
        self.on_sim_time = bool(self.get_clock().ros_time_is_active)
        self.sim_time_lead = 0.0  # of simulated time, over a node that must keep to real time
        self.conversion = convert.Context(_blank_message, prefix and f"{prefix}/", self._clock_lead)
        self._declared = declarations(defaults)
        self.settings = self.declare_group(defaults, "", live)
        self.add_on_set_parameters_callback(self._set_parameters)
        self._timer_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self._complaints: dict[str, tuple[float, str]] = {}
        self._logged_health = (OK, "")
        self._goals: GoalServer | None = None
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.every(1.0, self._publish_diagnostics)

    def start(self) -> None:
        """Begin any work that runs beside the executor."""

    def running(self) -> bool:
        """False once the node has finished. Raises what has stopped one of its threads."""
        return True

    def configure(self, settings: Settings) -> None:
        """Take up changed settings, or raise InputError to refuse them."""

    def health(self) -> Health:
        raise NotImplementedError

    def now(self) -> float:
        if self.on_sim_time:
            return float(self.get_clock().now().nanoseconds * 1e-9)
        return self.steady_clock.now()

    def declare_group(self, defaults: Group, prefix: str, live: bool = False) -> Group:
        """Declare settings as parameters. Those that nodes share must not be `live`."""
        values = {}
        for name, declaration in declarations(defaults).items():
            descriptor = _descriptor(declaration, read_only=not (live and declaration.live))
            default = value_of(defaults, name)
            values[name] = self.declare_parameter(prefix + name, default, descriptor).value
            declaration.check(prefix + name, values[name])
        return with_values(defaults, values)

    def outlet(self, topic: Topic[Value], frames: str = "") -> Outlet[Value]:
        """`frames` names another robot, whose frames are under ours."""
        qos = _profile(topic, depth=1 if topic.qos is Qos.LATCHED else 20, best_effort=False)
        publisher = self.create_publisher(interface(topic.type), topic.name, qos)
        prefix = self.conversion.frame_prefix + (frames and f"{frames}/")
        return _Publisher(
            publisher, topic, dataclasses.replace(self.conversion, frame_prefix=prefix)
        )

    def listen(
        self, topic: Topic[Value], callback: Listener[Value], depth: int = 20, lossy: bool = True
    ) -> None:
        """Call back with each message's value. A bad message is reported, and otherwise ignored."""
        to_steady = StampConverter(self.steady_clock)

        def receive(message: Any) -> None:
            stamp = hasattr(message, "header") and convert.read_stamp(message)
            if stamp:
                own = stamp - self.sim_time_lead if self.on_sim_time else to_steady(stamp)
                if own != stamp:
                    convert.write_time(message.header.stamp, own)
            try:
                callback(topic.read(message))
            except InputError as error:
                self.complain(topic.name, str(error))

        usual, kind = lossy and topic.qos is Qos.SENSOR, interface(topic.type)
        for best_effort in (False, True) if topic.qos is Qos.BOTH else (usual,):
            qos = _profile(topic, depth, best_effort)
            self.create_subscription(kind, topic.name, receive, qos)

    def serve(self, name: str, action: Callable[..., Reply], switch: bool = False) -> None:
        def answer(request: Any, response: Any) -> Any:
            response.success, response.message = action(request.data) if switch else action()
            return response

        self.create_service(SetBool if switch else Trigger, name, answer)

    def offer(self, action: Action[Request], accept: Listener[Goal[Request]]) -> None:
        if self._goals is None:
            self._goals = GoalServer(self, self.conversion)
            self.every(POLL_PERIOD, self._goals.poll)
        self._goals.offer(action, interface(action.type), accept)

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """A timer on wall time, which goes on while a simulator or a bag is paused."""
        self.create_timer(seconds, callback, clock=self._timer_clock)

    def log(self, text: str) -> None:
        self.get_logger().info(text)

    def complain(self, source: str, cause: str) -> None:
        if not self._complaints:
            self.get_logger().warning(f"{source}: {cause}", throttle_duration_sec=_COMPLAINT_TIME)
        self._complaints[source] = self.steady_clock.now(), cause

    def _clock_lead(self) -> float:
        return self.sim_time_lead if self.on_sim_time else self.steady_clock.lead().seconds

    def _set_parameters(self, parameters: list[Any]) -> Any:
        values = {p.name: p.value for p in parameters if p.name in self._declared}
        try:
            for name, value in values.items():
                self._declared[name].check(name, value)
            if values:
                settings = with_values(self.settings, values)
                self.configure(settings)
                self.settings = settings
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        try:
            restart_file.note(values)
        except OSError as error:  # a full disk must not keep a limit from being lowered
            self.complain("parameters", f"a respawn would lose the change: {error.strerror}")
        for parameter in parameters:
            if parameter.name == "use_sim_time":
                self.on_sim_time = bool(parameter.value)
        return SetParametersResult(successful=True)

    def _publish_diagnostics(self) -> None:
        level, summary, figures = self.health()
        oldest = self.steady_clock.now() - _COMPLAINT_TIME
        self._complaints = {key: got for key, got in self._complaints.items() if got[0] > oldest}
        if self._complaints and level != ERROR:
            level = WARN
            summary = "; ".join(f"{key}: {got[1]}" for key, got in self._complaints.items())
        if level == ERROR and (level, summary) != self._logged_health:
            self.get_logger().error(summary)
        self._logged_health = level, summary
        self.diagnose(self.get_fully_qualified_name(), level, summary, figures)

    def diagnose(self, name: str, level: int, summary: str, figures: dict[str, object]) -> None:
        texts = {key: f"{v:.4g}" if isinstance(v, float) else str(v) for key, v in figures.items()}
        status = DiagnosticStatus(
            level=bytes([level]),
            name=name,
            message=summary,
            hardware_id="rm_robot",
            values=[KeyValue(key=key, value=text) for key, text in texts.items()],
        )
        message = DiagnosticArray(status=[status])
        self.conversion.stamp(message, self.now())
        self._diagnostics.publish(message)


@cache
def interface(name: str) -> Any:
    """The class of a message, service or action, such as `rm_robot/msg/ArmState`."""
    package, kind, short_name = name.split("/")
    return getattr(importlib.import_module(f"{package}.{kind}"), short_name)


def _blank_message(name: str) -> Any:
    return interface(name)()


def _profile(topic: Topic[Any], depth: int, best_effort: bool) -> Any:
    latched = topic.qos is Qos.LATCHED
    return QoSProfile(
        depth=depth,
        reliability=ReliabilityPolicy.BEST_EFFORT if best_effort else ReliabilityPolicy.RELIABLE,
        durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
    )


def _descriptor(declaration: Declaration, read_only: bool) -> Any:
    unit = f" [{declaration.unit}]" if declaration.unit else ""
    descriptor = ParameterDescriptor(
        description=declaration.description + unit, read_only=read_only
    )
    if declaration.choices:
        descriptor.additional_constraints = f"One of {', '.join(declaration.choices)}"
    if declaration.limits is not None:
        low, high = declaration.limits
        if isinstance(declaration.default, float):
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
        else:
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
    return descriptor
