"""The arm controller: requests, feedback frames and the beam in, command frames out."""

from collections.abc import Iterable

from rm_arm.machine import Machine
from rm_arm.mechanism import ArmFault, Mechanism
from rm_arm.monitor import Monitor
from rm_arm.phases import LIFT_HOMED, Phase
from rm_arm.settings import ArmSettings
from rm_common.control import TickTimer
from rm_common.dimensions import Dimensions
from rm_common.messages import ArmAction, ArmRequest, ArmState, CanFrame, Jog, Mode, Progress
from rm_drivers.motors import MotorGroup
from rm_drivers.safety import Safety


class Arm:
    """Call `step` at 500 Hz. Enabling, stopping and resetting go through `safety`."""

    def __init__(self, robot: Dimensions, settings: ArmSettings) -> None:
        self.motors = MotorGroup(settings.can.wiring())
        self.safety = Safety(self.motors)
        self.mechanism = Mechanism(self.motors.motors, robot, settings)
        self._machine = Machine(self.mechanism)
        self._monitor = Monitor(self.mechanism)
        self._timer = TickTimer()
        self._stamp = 0.0

    def configure(self, settings: ArmSettings) -> None:
        """Change gains and limits while running."""
        self.mechanism.configure(settings)

    def request(self, request: ArmRequest) -> Progress:
        """Whether the action starts. Its outcome appears in `state`."""
        self._follow_latch()
        if request.action is ArmAction.CANCEL or self.safety.mode is Mode.RUNNING:
            return self._machine.request(request)
        problem = self.safety.problem
        reason = f"reset first: {problem}" if problem else "the arm's motors are not enabled"
        return self._machine.refuse(request, reason)

    def jog(self, speeds: Jog) -> None:
        if self.safety.mode is Mode.RUNNING:
            self._machine.jog(speeds)

    def state(self) -> ArmState:
        arm = self.mechanism
        return ArmState(
            stamp=self._stamp,
            mode=self.safety.mode,
            problem=self.safety.problem,
            homed=arm.homed,
            phase=self._machine.phase.value,
            progress=self._machine.progress,
            raised=(arm.homed or self._machine.phase in LIFT_HOMED) and arm.lift.raised,
            holding=arm.holding,
            bricks=(*arm.store.bricks, *([arm.held_colour] if arm.holding else [])),
            lift_angle=arm.lift.axis.position,
            jaw_gap=arm.gripper.gap,
            chain_travel=arm.store.axis.position,
        )

    def step(
        self, now: float, feedback: Iterable[CanFrame], beam_broken: bool | None
    ) -> list[CanFrame]:
        dt, arm, safety = self._timer.tick(now), self.mechanism, self.safety
        self._stamp = now
        self.motors.read(feedback)
        arm.measure(beam_broken)
        safety.inspect(now, dt, arm.settings.max_temperature)
        if self.motors.silent(now):
            arm.homed = False  # turns may go uncounted
        if not safety.coasting.isdisjoint(arm.lift.motors):
            arm.lift.hold_separately()
        self._follow_latch()
        if safety.mode in (Mode.OFF, Mode.COASTING):
            self._let_go()
        else:
            self._run(dt)
        return safety.command(now, arm.currents(dt))

    def _run(self, dt: float) -> None:
        """The monitor goes on watching during a hold, which a second fault could undo."""
        try:
            self._monitor.check(dt)
            self._machine.update(dt)
        except ArmFault as fault:
            self.mechanism.homed &= not fault.loses_home
            self.safety.hold(str(fault))
            self._machine.fault(str(fault))
            self._monitor.restart()

    def _let_go(self) -> None:
        """Track the limp joints, so that nothing jumps when they are enabled."""
        self._machine.cancel("the arm's motors are off")
        self._monitor.restart()

    def _follow_latch(self) -> None:
        faulted = self._machine.phase is Phase.FAULT
        if self.safety.problem and not faulted:
            self._machine.fault(self.safety.problem)
        elif faulted and not self.safety.problem:
            self.mechanism.lift.rejoin()
            self._machine.rest()
            self._machine.cancel("reset")
            self._monitor.restart()
