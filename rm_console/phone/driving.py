"""Manual driving: the arbiter's twist, through the collision monitor, to the robot."""

import math

from rm_common.geometry import Twist
from rm_common.messages import Mode
from rm_console.phone.link import RobotLink, RobotStatus
from rm_console.phone.settings import ConsoleSettings
from rm_console.phone.teleop_arbiter import TeleopArbiter
from rm_nav.collision_monitor import CollisionMonitor
from rm_nav.world_model import WorldModel

HELD_BACK = "the guard is holding the robot back from an obstacle"
NO_POSITION = "the guard does not know where the robot is; switch it off to drive"
_NOTICEABLE = 0.1  # m/s or rad/s
_NOTICE_TIME = 0.5  # s


class Driving:
    def __init__(self, link: RobotLink, world: WorldModel, settings: ConsoleSettings) -> None:
        self.arbiter = TeleopArbiter(settings, world.robot.base.lever)
        self._monitor = CollisionMonitor(world, settings.guard)
        self.guarded = True
        self._link = link
        self._in_command = False
        self._notice, self._noticed = "", -math.inf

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
        if moving and not self._in_command:
            self._link.take_over()
        self._in_command = moving
        if twist is not None:
            self._link.drive(self._limit(twist, status, now) if moving and self.guarded else twist)

    def let_go(self) -> None:
        """Brake now, without waiting for the chassis to time out."""
        self.arbiter.halt()
        if self._in_command:
            self._link.drive(Twist())

    def _limit(self, wanted: Twist, status: RobotStatus, now: float) -> Twist:
        if status.pose is None or status.odometry is None or status.localisation is None:
            self._notice, self._noticed = NO_POSITION, now
            return Twist()
        sigma = status.localisation.position_sigma
        safe = self._monitor.limit(wanted, status.pose, status.odometry.twist, status.arm, sigma)
        lost = math.hypot(wanted.vx - safe.vx, wanted.vy - safe.vy, wanted.yaw_rate - safe.yaw_rate)
        if lost > _NOTICEABLE:
            self._notice, self._noticed = HELD_BACK, now
        return safe
