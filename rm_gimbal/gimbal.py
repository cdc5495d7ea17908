"""The gimbal's controller: commands, the IMU and feedback frames in, command frames out."""

import math
from collections.abc import Iterable
from functools import partial

from rm_common.combat import AimPlan, GimbalCommand, GimbalState, RefereeState
from rm_common.control import TickTimer
from rm_common.geometry import Twist, rotate, wrap
from rm_common.messages import CanFrame, ImuReading, Mode
from rm_common.turret import GimbalGeometry
from rm_drivers.motors import MotorGroup
from rm_drivers.safety import Safety
from rm_drivers.settings import LOCAL
from rm_gimbal.attitude import AttitudeFilter, Bearing, Joints
from rm_gimbal.axis import Axis, Setpoint
from rm_gimbal.gunners import Gunners
from rm_gimbal.launcher import Launcher
from rm_gimbal.settings import GimbalSettings
from rm_gimbal.steering import HandSteering, along, is_clear, is_current

NO_IMU = "no readings arrive from the gimbal's IMU"
_IMU_TIMEOUT, _ODOMETRY_TIMEOUT = 0.1, 0.25  # s
_BRIEF, _CARRIED = 0.005, 0.04  # s between odometries for an acceleration, and that it is kept for
_MARGIN = 0.03  # rad between a soft limit and its stop
_BEYOND_STOP, _TIPPED = 0.15, 0.8  # rad
_ON_AIM = 0.006  # rad from the plan, within which it may fire
_ASTRAY, _ASTRAY_TIME = 0.5, 0.3  # rad from the setpoint, for so many seconds
_STILL, _SETTLED = (
    0.02,
    0.3,
)  # m/s or rad/s of the chassis, and s after which it has stopped rocking


class Gimbal:
    """Call `step` at 500 Hz. Enabling, stopping and resetting go through `safety`."""

    def __init__(
        self, geometry: GimbalGeometry, settings: GimbalSettings, gunners: type[Gunners] = Gunners
    ) -> None:
        self.settings, self._geometry, self._imu_axes = settings, geometry, settings.axes()
        self.motors = MotorGroup(settings.can.wiring())
        self.safety = Safety(self.motors)
        self.launcher = Launcher(self.motors.motors[2:], settings.launcher)
        self.gunners = gunners(simulated=settings.can.interface == LOCAL)
        self.attitude, self.plan = AttitudeFilter(), AimPlan(-math.inf)
        self.joints = Joints(-math.inf, 0.0, 0.0, 0.0, 0.0)
        self.bearing = Bearing(0.0, 0.0, 0.0, 0.0)
        self.axes, self._hands = (
            (Axis(settings.yaw), Axis(settings.pitch)),
            (HandSteering(), HandSteering()),
        )
        self._timer, self._mode, self._assisted = TickTimer(), Mode.OFF, False
        self._driven = self._moved = -math.inf
        self._place = self._velocity = self._told = 0j  # of the pivot
        self._astray_for = 0.0

    def configure(self, settings: GimbalSettings) -> None:
        self.settings, self.axes[0].settings, self.axes[1].settings = (
            settings,
            settings.yaw,
            settings.pitch,
        )
        self.launcher.configure(settings.launcher)

    def add_imu(self, reading: ImuReading) -> None:
        (x, i), (y, j), (z, k) = self._imu_axes
        rates, up = reading.angular_velocity, reading.up
        turned = (i * rates[x], j * rates[y], k * rates[z]), (i * up[x], j * up[y], k * up[z])
        self.attitude.add_imu(reading.stamp or self.joints.stamp, *turned)

    def add_odometry(self, stamp: float, twist: Twist) -> None:
        """The velocity is kept in the frame `aim`, where a spinning chassis does not turn it."""
        joints, gap, self._driven = self.joints, stamp - self._driven, stamp
        heading = self.bearing.yaw - joints.yaw - twist.yaw_rate * (joints.stamp - stamp)
        if math.isfinite(heading + twist.speed):
            before, self._told = self._told, complex(*rotate(twist.vx, twist.vy, heading))
            self.attitude.acceleration = (self._told - before) / gap if gap > _BRIEF else 0j
        if max(twist.speed, abs(twist.yaw_rate)) > _STILL:
            self._moved = stamp

    def hear_referee(self, state: RefereeState) -> None:
        self.gunners.referee = state
        self.launcher.limits.hear(state)

    def arm(self, on: bool) -> str:
        """Gives the reason if that is refused."""
        if not on:
            self.launcher.disarm()
            return ""
        now = self.joints.stamp
        return self._unfit_to_fire(now) or self.launcher.arm(now)

    def imu_problem(self, now: float) -> str:
        return NO_IMU * (not abs(now - self.attitude.stamp) < _IMU_TIMEOUT)

    def state(self) -> GimbalState:
        safety, bearing, place, velocity = self.safety, self.bearing, self._place, self._velocity
        angles = *bearing[:2], self.attitude.roll, bearing.yaw_rate, bearing.pitch_rate
        motion = place.real, place.imag, velocity.real, velocity.imag
        rest = self._assisted, max(self.attitude.stamp, 0.0)
        return GimbalState(self.joints.stamp, safety.mode, safety.problem, *angles, *motion, *rest)

    def step(self, now: float, feedback: Iterable[CanFrame]) -> list[CanFrame]:
        dt = self._timer.tick(now)
        self.motors.read(feedback)
        self._sense(now, dt)
        self.safety.inspect(now, dt, self.settings.max_temperature)
        if self.safety.mode is Mode.RUNNING:
            self._inspect(now, dt)
        previous, self._mode = self._mode, self.safety.mode
        # Stopped, it holds its joints still, and so needs no IMU.
        seen = self.bearing if self._mode is Mode.RUNNING else Bearing(*self.joints[1:])
        if self._mode is not previous or self._mode not in (Mode.RUNNING, Mode.HOLDING):
            self.gunners.clear()
            for axis, hand, angle in zip(self.axes, self._hands, seen, strict=False):
                axis.restart(angle)
                hand.restart(Setpoint(angle))
        if problem := self._unfit_to_fire(now):
            self.launcher.disarm(problem)
        self._assisted = False
        if self._mode is Mode.RUNNING:
            self._obey(self.gunners.command(now), now, dt)
        (yaw, pitch), joints = self.axes, self.joints
        weight = self.settings.pitch.gravity_current * math.cos(seen.pitch)
        currents = (
            yaw.current(seen.yaw, seen.yaw_rate, joints.yaw_speed, 0.0, dt),
            pitch.current(seen.pitch, seen.pitch_rate, joints.pitch_speed, weight, dt),
        )
        return self.safety.command(now, [*currents, *self.launcher.currents(now, dt)])

    def _sense(self, now: float, dt: float) -> None:
        (yaw, pitch, *_), geometry = self.motors.motors, self._geometry
        turned = yaw.wiring.sign * (yaw.encoder_angle - geometry.yaw_zero)
        self.joints = Joints(
            now,
            self.joints.yaw + wrap(turned - self.joints.yaw),
            wrap(pitch.wiring.sign * (pitch.encoder_angle - geometry.pitch_zero)),
            yaw.speed,
            pitch.speed,
        )
        if not self.motors.silent(now):
            self.attitude.add_joints(self.joints)
            self.attitude.standing = now > self._moved + _SETTLED
            self.bearing = self.attitude.bearing(now)
        if self._mode in (Mode.OFF, Mode.COASTING):
            self.attitude.doubt_level()
        self._velocity = 0j
        if abs(age := now - self._driven) < _ODOMETRY_TIMEOUT:
            self._velocity = self._told + self.attitude.acceleration * min(age, _CARRIED)
        self._place += self._velocity * dt

    def _inspect(self, now: float, dt: float) -> None:
        """A wrong zero, direction or IMU axis would drive the gimbal away at full torque."""
        geometry, bearing = self._geometry, self.bearing
        errors = (
            abs(axis.setpoint.angle - at) for axis, at in zip(self.axes, bearing, strict=False)
        )
        astray = self._mode is Mode.RUNNING and max(errors) > _ASTRAY
        self._astray_for = self._astray_for + dt if astray else 0.0
        if not geometry.lowest - _BEYOND_STOP < self.joints.pitch < geometry.highest + _BEYOND_STOP:
            self.safety.coast("the pitch reads beyond its stops; set robot.gimbal.pitch_zero")
        elif problem := self.imu_problem(now):
            self.safety.hold(problem)
        elif max(abs(wrap(self.attitude.roll)), abs(bearing.pitch - self.joints.pitch)) > _TIPPED:
            self.safety.coast("the robot has tipped over; stand it up, or check the IMU's mounting")
        elif self._astray_for > _ASTRAY_TIME or abs(bearing.yaw_rate) > 2 * self.settings.yaw.speed:
            self.safety.coast(
                "the gimbal does not follow; free it, or check its can.reversed and imu_axes"
            )

    def _unfit_to_fire(self, now: float) -> str:
        if self.safety.mode is not Mode.RUNNING:
            return self.safety.problem or "the gimbal is not enabled"
        return "" if self.gunners.linked(now) else "there is no link to the remote"

    def _obey(self, command: GimbalCommand, now: float, dt: float) -> None:
        plan, limits = self.plan, self._limits()
        self._assisted = command.assist and is_current(plan, now)
        asked = (command.yaw_rate, command.yaw), (command.pitch_rate, command.pitch)
        reachable = True
        for axis, hand, samples, wish, (lowest, highest) in zip(
            self.axes, self._hands, (plan.yaw, plan.pitch), asked, limits, strict=True
        ):
            if self._assisted:
                path = along(plan, samples, now)
                if not lowest <= path.angle <= highest:
                    path, reachable = Setpoint(min(max(path.angle, lowest), highest)), False
                axis.follow(path, dt)
                hand.restart(path)
            else:
                damping = self.settings.damping
                axis.follow(hand.advance(*wish, (lowest, highest), axis.settings, damping, dt), dt)
        if command.assist:
            axes = zip(self.axes, self.bearing, strict=False)
            steady = all(a.is_on_path and abs(a.setpoint.angle - at) < _ON_AIM for a, at in axes)
            aimed = self._assisted and reachable and steady
            will_hit = partial(is_clear, plan if aimed else AimPlan(now))
            self.launcher.pull(now, command.trigger, command.single, will_hit)
        else:
            self.launcher.pull(now, command.trigger, command.single, lambda _: True)

    def _limits(self) -> list[tuple[float, float]]:
        """The joints' travel, in the frame `aim`."""
        geometry, bearing, joints = self._geometry, self.bearing, self.joints
        travel = geometry.yaw_travel - _MARGIN if geometry.yaw_travel else math.inf
        ahead, level = bearing.yaw - wrap(joints.yaw), bearing.pitch - joints.pitch
        pitches = level + geometry.lowest + _MARGIN, level + geometry.highest - _MARGIN
        return [(ahead - travel, ahead + travel), pitches]
