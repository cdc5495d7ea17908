"""What the chassis and arm nodes share: the motor loop, the safety latch and their interface."""

import contextlib
import dataclasses
import math
import queue
import sys
import threading
from typing import Any, Generic, Protocol, TypeVar

from std_srvs.srv import SetBool

from rm_common import topics
from rm_common.can_records import tick_frame
from rm_common.dimensions import Dimensions
from rm_common.messages import CanFrame, Mode
from rm_common.ros.node import ERROR, OK, WARN, Health, Outlet, RobotNode
from rm_drivers.bus import MotorBus, rival_commands
from rm_drivers.links import Link, LockstepLink, ReplayLink, SteadyLink
from rm_drivers.loop import MotorLoop
from rm_drivers.motors import MotorGroup
from rm_drivers.safety import Safety, silence_message
from rm_drivers.settings import LOCAL, REPLAY, BusSettings, MotorSettings
from rm_drivers.watchdog import HANG_TIMEOUT

REPORT_INTERVAL = 0.02  # s
_SWITCH_INTERVAL = 0.0002  # s; by default Python lets another thread hold the loop up for 5 ms
_CLOCK_STEP = 0.02  # s by which simulated time must move against the loop's before we follow it
_EARLY = 1e-6  # s, so that rounding never costs a whole tick


class Controller(Protocol):
    motors: MotorGroup
    safety: Safety

    def configure(self, settings: Any) -> None: ...


Settings = TypeVar("Settings", bound=MotorSettings)
Controlled = TypeVar("Controlled", bound=Controller)


class MotorNode(RobotNode[Settings], Generic[Settings, Controlled]):
    """The loop has a thread of its own, and so has publishing, which DDS may hold up.

    Hold `lock` to touch `controller`, and give it times on the loop's clock.
    """

    def __init__(self, defaults: Settings, can_topic: topics.Topic, **options: Any) -> None:
        super().__init__(defaults, **options)
        self.robot = self.declare_group(Dimensions(), "robot.")
        self.lock = threading.Lock()
        self.loop_time = -math.inf
        self.to_ros_time = 0.0  # add this to a time on the loop's clock
        self.controller = self.new_controller()
        self._may_self_enable = self.settings.enable_at_start
        self._last_report = -math.inf
        self._recorded: list[CanFrame] | None = None
        self._outbox: queue.Queue[tuple[Outlet, Any] | None] = queue.Queue(maxsize=500)
        self._postman = threading.Thread(target=self._deliver, name="publisher", daemon=True)
        self._bus_settings: BusSettings = self.settings.can  # type: ignore[attr-defined]
        self._can_outlet: Outlet | None = None
        self._link = self._open_link(can_topic)
        self._loop: MotorLoop | None = None
        # Twice, because a reliable subscription is deaf to a best-effort publisher.
        for best_effort in (False, True):
            self.listen(topics.ESTOP, self._stop, best_effort=best_effort)
        self.listen(topics.RESET, self._reset)
        self.create_service(SetBool, f"{self.NAME}/enable", self._enable)
        self.every(0.1, self._look_around)

    def gain_warnings(self) -> list[str]:
        raise NotImplementedError

    def new_controller(self) -> Controlled:
        raise NotImplementedError

    def step(self, now: float, feedback: list[CanFrame]) -> list[CanFrame]:
        raise NotImplementedError

    def report(self) -> None:
        """Called in the loop every `REPORT_INTERVAL`, to `post` what is due."""
        raise NotImplementedError

    def post(self, outlet: Outlet, value: Any) -> None:
        with contextlib.suppress(queue.Full):
            self._outbox.put_nowait((outlet, value))

    def in_ros_time(self, value: Any) -> Any:
        return dataclasses.replace(value, stamp=value.stamp + self.to_ros_time)

    def start(self) -> None:
        for warning in self.gain_warnings():
            self.get_logger().warning(warning)
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self._look_around()
        self._postman.start()
        self._loop = MotorLoop(self._link, self._bus_settings, self._tick)
        self._loop.start()

    def running(self) -> bool:
        if self._loop is not None and self._loop.error is not None:
            raise self._loop.error
        return self._postman.is_alive()

    def destroy_node(self) -> None:
        if self._loop is not None:
            self._loop.close()
        if self._postman.is_alive():
            self._outbox.put(None)
            self._postman.join()
        super().destroy_node()

    def configure(self, settings: Settings) -> None:
        with self.lock:
            self.controller.configure(settings)

    def health(self) -> Health:
        bus = self._link.bus
        with self.lock:
            safety, motors = self.controller.safety, self.controller.motors
            mode, problem = safety.mode, safety.problem or self._unreachable()
            figures: dict[str, object] = {
                "mode": mode.value,
                "ignored frames": motors.ignored_frames,
            }
        unheard = (bus and bus.problem) or not math.isfinite(self.loop_time)
        if isinstance(self._link, LockstepLink) and unheard and not safety.problem:
            return WARN, "waiting for the simulator", figures
        if self._loop is not None:
            timing = self._loop.timing()
            figures["rate [Hz]"] = timing.rate
            figures["p99 period [s]"] = timing.p99_period
            figures["worst gap [s]"] = timing.worst_gap
        if bus is not None:
            figures["ignored frames"] = motors.ignored_frames + bus.foreign_frames
            figures |= {"error frames": bus.error_frames, "failed sends": bus.failed_sends}
        if problem:
            return ERROR, problem, figures
        if warning := "; ".join(self.gain_warnings()):
            return WARN, f"{mode.value}; {warning}", figures
        return OK if mode is Mode.RUNNING else WARN, mode.value, figures

    def _open_link(self, can_topic: topics.Topic) -> Link:
        settings = self._bus_settings
        if settings.interface == REPLAY:
            replay = ReplayLink()
            self.listen(can_topic, replay.feed, depth=200)
            return replay
        self._can_outlet = self.outlet(can_topic)
        # Real motors never wait for a clock that can be paused.
        if settings.interface == LOCAL and self.on_sim_time:
            return LockstepLink(MotorBus(settings))
        return SteadyLink(MotorBus(settings), self.steady_clock)

    def _look_around(self) -> None:
        if isinstance(self._link, SteadyLink) and self.on_sim_time:
            shift = self.now() - self.steady_clock.now()
            if abs(shift - self.to_ros_time) > _CLOCK_STEP:
                self.to_ros_time = shift
        recording = self._can_outlet is not None and self._can_outlet.wanted
        with self.lock:
            self._recorded = (self._recorded or []) if recording else None

    def _tick(self, now: float, feedback: list[CanFrame], problem: str) -> list[CanFrame]:
        with self.lock:
            if now < self.loop_time:
                self._restart()
            self._check_link(now, feedback, problem)
            self.loop_time = now
            command = self.step(now, feedback)
            if self._may_self_enable and not self._unreachable():
                self._may_self_enable = False
                self.controller.safety.enable(True)
            if self._recorded is not None:
                self._recorded += (*feedback, tick_frame(now))
            # On whole multiples of the interval, so that a replay reports the same ticks.
            slot = (now + self.to_ros_time + _EARLY) // REPORT_INTERVAL
            if slot != self._last_report:
                self._last_report = slot
                self.report()
                self._post_recording()
            return command

    def _restart(self) -> None:
        """Time went back: a bag has looped, or the simulator has started again."""
        problem = self.controller.safety.problem if self._link.bus else ""
        self.controller, self.loop_time = self.new_controller(), -math.inf
        self.controller.safety.hold(problem)
        self._may_self_enable = self.settings.enable_at_start

    def _check_link(self, now: float, feedback: list[CanFrame], problem: str) -> None:
        safety = self.controller.safety
        if safety.mode in (Mode.OFF, Mode.COASTING):
            return
        if problem:
            safety.coast(problem)
        elif now - self.loop_time > HANG_TIMEOUT:
            safety.coast(f"the motor loop stalled for {now - self.loop_time:.2f} s; check the load")
        elif rival := rival_commands(feedback, self._bus_settings):
            safety.coast(rival)

    def _unreachable(self) -> str:
        if self._link.bus is not None and self._link.bus.problem:
            return self._link.bus.problem
        motors = self.controller.motors
        silent = motors.silent(self.loop_time) if math.isfinite(self.loop_time) else motors.motors
        return silence_message(silent) if silent else ""

    def _post_recording(self) -> None:
        if self._recorded and self._can_outlet is not None:
            self.post(self._can_outlet, [self.in_ros_time(frame) for frame in self._recorded])
            self._recorded = []

    def _deliver(self) -> None:
        while (letter := self._outbox.get()) is not None:
            letter[0](letter[1])

    def _stop(self, pressed: bool) -> None:
        if pressed:
            with self.lock:
                self.controller.safety.stop()

    def _reset(self, _: object) -> None:
        with self.lock:
            self.controller.safety.reset()

    def _enable(self, request: Any, response: Any) -> Any:
        with self.lock:
            self._may_self_enable = False
            refusal = self._unreachable() if request.data else ""
            refusal = refusal or self.controller.safety.enable(request.data)
        response.success = not refusal
        response.message = refusal or ("enabled" if request.data else "disabled")
        return response
