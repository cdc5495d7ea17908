"""The `gimbal` component. It has the launcher too, since one CAN frame commands both."""

from dataclasses import replace
from functools import partial

from rm_common import topics
from rm_common.combat import AimPlan, GimbalCommand, GimbalHeading
from rm_common.errors import InputError
from rm_common.geometry import Pose, wrap
from rm_common.messages import CanFrame, Joints
from rm_common.runtime.component import ERROR, WARN, Health, Host, Reply, Throttle, reply
from rm_common.turret import GimbalGeometry
from rm_drivers.component import MotorComponent
from rm_gimbal.gimbal import Gimbal
from rm_gimbal.gunners import Gunners, SentryGunners
from rm_gimbal.settings import GimbalSettings
from rm_gimbal.steering import is_sound


class GimbalComponent(MotorComponent[GimbalSettings, Gimbal]):
    GUNNERS = Gunners

    def __init__(self, host: Host, settings: GimbalSettings, geometry: GimbalGeometry) -> None:
        gimbal = Gimbal(geometry, settings, self.GUNNERS)
        super().__init__(host, settings, gimbal, topics.GIMBAL_CAN)
        self._state, self._heading = (
            host.outlet(topics.GIMBAL_STATE),
            host.outlet(topics.GIMBAL_HEADING),
        )
        self._launcher, self._joints = (
            host.outlet(topics.LAUNCHER_STATE),
            host.outlet(topics.JOINT_STATES),
        )
        self._tf = host.outlet(topics.TF)
        self._fast, self._slow = Throttle(topics.GIMBAL_STATE), Throttle(topics.LAUNCHER_STATE)
        host.listen(topics.GIMBAL_IMU, gimbal.add_imu, depth=50)
        host.listen(topics.ODOM, lambda odom: gimbal.add_odometry(odom.stamp, odom.twist), depth=1)
        host.listen(topics.GUNNER, partial(self._hear, "person"), depth=5)
        host.listen(topics.GIMBAL_COMMAND, partial(self._hear, "program"), depth=5)
        host.listen(topics.AIM_PLAN, self._take_plan, depth=1)
        host.listen(topics.REFEREE_STATE, gimbal.hear_referee, depth=1)
        host.listen(topics.SHOT, gimbal.launcher.measure)
        host.serve("gimbal/enable", self.enable, switch=True)
        host.serve("launcher/arm", self._arm, switch=True)

    def gain_warnings(self) -> list[str]:
        return self.settings.gain_warnings()

    def control(self, feedback: list[CanFrame]) -> list[CanFrame]:
        command = self.controller.step(self.now, feedback)
        if self._fast.due(self.now):
            self._state(self.controller.state())
        return command

    def report(self) -> None:
        gimbal, now = self.controller, self.now
        joints, launcher = gimbal.joints, gimbal.launcher.state(now)
        if not self._unreachable():
            self._heading(GimbalHeading(now, wrap(joints.yaw)))
        if self._slow.due(now, (launcher.armed, launcher.shots, launcher.muzzle_speed)):
            self._launcher(launcher)
        if self._joints.wanted:
            self._joints(Joints(now, ("yaw", "pitch"), joints[1:3], joints[3:]))
        if self._tf.wanted:
            state = gimbal.state()
            pivot = Pose(state.x, state.y, state.yaw - joints.yaw)
            self._tf((now, "pivot", "aim", pivot.inverse()))

    def health(self) -> Health:
        level, summary, figures = super().health()
        launcher = self.controller.launcher.state(self.now)
        figures |= {
            "gyro bias [rad/s]": self.controller.attitude.bias[2],
            "armed": launcher.armed,
            "shots": launcher.shots,
            "jams": launcher.jams,
            "heat": launcher.heat,
            "wheel ratio [rad/m]": self.controller.launcher.limits.wheel_ratio,
        }
        if level != ERROR and launcher.problem and not launcher.armed:
            return WARN, f"the launcher is disarmed: {launcher.problem}", figures
        return level, summary, figures

    def _unreachable(self) -> str:
        return super()._unreachable() or self.controller.imu_problem(self.now)

    def _hear(self, who: str, command: GimbalCommand) -> None:
        if not is_sound(command):
            raise InputError("a gimbal command's rates and angles must be finite")
        setattr(self.controller.gunners, who, replace(command, stamp=command.stamp or self.now))

    def _take_plan(self, plan: AimPlan) -> None:
        if not is_sound(plan):
            raise InputError("a plan needs a step of 1 ms to 1 s, and finite samples in even lists")
        self.controller.plan = plan

    def _arm(self, on: bool) -> Reply:
        return reply(self.controller.arm(on), "armed" if on else "disarmed")


class SentryGimbal(GimbalComponent):
    GUNNERS = SentryGunners
