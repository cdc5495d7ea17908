"""Manual driving: the arbiter's twist to the robot, and the guard's objections to the phone."""

import math

from rm_common.geometry import Twist
from rm_common.messages import Driver, Guarding, Mode, Outcome
from rm_console.phone.link import RobotLink, RobotStatus
from rm_console.phone.settings import ConsoleSettings
from rm_console.phone.teleop_arbiter import TeleopArbiter

NO_GUARD = "the guard node does not answer; start it, or switch the guard off to drive"
GRIPPER_DOWN = "waiting for the gripper to rise, since it would drag bricks along"
_NOTICEABLE = 0.1  # m/s or rad/s
_NOTICE_TIME = 0.5  # s
_RETRY = 1.0  # s between requests to the arm
_REPEAT = 0.1  # s between requests to the guard


class Driving:
    def __init__(self, link: RobotLink, lever: float, settings: ConsoleSettings) -> None:
        self.arbiter = TeleopArbiter(settings, lever)
        self.guarded = True
        self.castles: tuple[int, ...] = ()  # cells, which the robot may not have on its map yet
        self._link, self._margins = link, settings.guard
        self._in_command = False
        self._notice = ""
        self._noticed = self._asked = self._raised = -math.inf

    def notice(self, name: str, now: float) -> str:
        """Why the robot does not do what this hand asks."""
        from_guard = self._notice if now - self._noticed < _NOTICE_TIME else ""
        return self.arbiter.notice(name, now) or from_guard

    def step(self, status: RobotStatus, now: float) -> None:
        """Call at about 50 Hz."""
        if status.chassis is None or status.chassis.mode is not Mode.RUNNING:
            self.arbiter.halt()
        twist = self.arbiter.twist(now)
        moving = twist not in (None, Twist())
        touched = moving or (twist is not None and self.arbiter.is_touched(now))
        if touched and not self._in_command:
            self._link.take_over()
        self._in_command = touched
        if twist is not None:
            self._ask_guard(now)
            self._link.drive(self._heed(twist, status, now) if moving and self.guarded else twist)

    def let_go(self) -> None:
        """Brake now, without waiting for the chassis to time out."""
        self.arbiter.halt()
        if self._in_command:
            self._link.drive(Twist())

    def _ask_guard(self, now: float) -> None:
        if abs(now - self._asked) >= _REPEAT:
            self._asked, own = now, self._margins
            margins = own.clearance, own.braking, own.delay
            self._link.guard(Guarding(0.0, Driver.PHONE, self.guarded, *margins, self.castles))

    def _heed(self, wanted: Twist, status: RobotStatus, now: float) -> Twist:
        """With the guard on, the robot drives only if there is one, and with its gripper up."""
        if (guard := status.guard) is None:
            self._notice, self._noticed = NO_GUARD, now
            return Twist()
        if (arm := status.arm) and arm.homed and arm.mode is Mode.RUNNING and not arm.raised:
            if arm.progress.outcome is not Outcome.RUNNING and abs(now - self._raised) > _RETRY:
                self._raised = now  # a stop has left it there
                self._link.raise_gripper()
            self._notice, self._noticed = GRIPPER_DOWN, now
            return Twist()
        safe = guard.twist
        lost = math.hypot(wanted.vx - safe.vx, wanted.vy - safe.vy, wanted.yaw_rate - safe.yaw_rate)
        if (
            guard.reason
            and guard.driver is Driver.PHONE
            and (lost > _NOTICEABLE or safe == Twist())
        ):
            self._notice, self._noticed = guard.reason, now
        return wanted
