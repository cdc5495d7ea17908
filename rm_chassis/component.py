"""The `chassis` component."""

from functools import partial
from typing import Any

from rm_chassis.carrier import offer_stop
from rm_chassis.chassis import Chassis
from rm_chassis.imu_mount import ImuMount
from rm_chassis.replay_anchor import ReplayAnchor
from rm_chassis.settings import ChassisSettings
from rm_common import topics
from rm_common.base import WHEEL_JOINTS, Base
from rm_common.geometry import Twist
from rm_common.messages import CanFrame, DriveCommand, Driver, ImuReading, Joints
from rm_common.runtime.component import ERROR, WARN, Health, Host, Throttle
from rm_drivers.component import MotorComponent
from rm_drivers.settings import REPLAY


class ChassisComponent(MotorComponent[ChassisSettings, Chassis]):
    def __init__(self, host: Host, settings: ChassisSettings, base: Base) -> None:
        super().__init__(host, settings, chassis := Chassis(base, settings), topics.CHASSIS_CAN)
        self._odom, self._joints = host.outlet(topics.ODOM), host.outlet(topics.JOINT_STATES)
        self._tf = host.outlet(topics.TF) if settings.publish_tf else None
        self._state = host.outlet(topics.CHASSIS_STATE)
        self._wish = host.outlet(topics.WISH)
        self._throttle = Throttle(topics.CHASSIS_STATE)
        self._anchor = ReplayAnchor() if settings.can.interface == REPLAY else None
        if self._anchor is not None:
            host.listen(topics.RECORDED_ODOM, self._anchor.recorded.append)
        for driver, topic in topics.DRIVE.items():
            host.listen(topic, partial(self._drive, driver), depth=1)
        if settings.stamped:
            host.listen(topics.CMD_VEL_STAMPED, partial(self._drive, Driver.CMD_VEL), depth=1)
        else:
            host.listen(topics.CMD_VEL, lambda t: self._drive(Driver.CMD_VEL, (0, t)), depth=1)
        self._mount, self._reads_tf = ImuMount(settings.imu_up), False
        for imu in (topics.IMU, topics.IMU_RAW):
            host.listen(imu, partial(self._add_imu, imu.name), depth=100)
        host.listen(topics.ENERGY, chassis.add_energy, depth=1)
        host.listen(topics.GUARD_STATE, chassis.heed, depth=1)
        host.listen(topics.GIMBAL_HEADING, chassis.add_heading, depth=1)
        host.listen(topics.DRIVE_MODE, chassis.set_mode)
        host.serve("chassis/enable", self.enable, switch=True)
        offer_stop(host)

    def gain_warnings(self) -> list[str]:
        return self.settings.gain_warnings()

    def control(self, feedback: list[CanFrame]) -> list[CanFrame]:
        return self.controller.step(self.now, feedback)

    def report(self) -> None:
        chassis, now = self.controller, self.now
        if self._anchor is not None:
            if (pose := self._anchor.pose(now, chassis.gyro_ready)) is not None:
                chassis.set_odometry(pose)
            elif self._anchor.is_waiting(now):
                return
        state, odometry = chassis.state(), chassis.odometry()
        if self._throttle.due(now, (state.mode, state.problem, state.driver)):
            self._state(state)
            wheels = [(wheel.angle, wheel.speed, wheel.torque) for wheel in chassis.motors.motors]
            self._joints(Joints(now, WHEEL_JOINTS, *zip(*wheels, strict=True)))
        if chassis.wish is not None and self._wish.wanted:
            self._wish((now, chassis.wish))
        self._odom(odometry)
        if self._tf is not None:
            self._tf((now, "odom", "base_link", odometry.pose))

    def inherit(self, previous: Any) -> None:
        super().inherit(previous)
        self._mount = previous._mount  # static transforms are sent only once
        if self._anchor is not None:
            self._anchor.recorded.extend(previous._anchor.recorded)

    def health(self) -> Health:
        level, summary, figures = super().health()
        chassis, state = self.controller, self.controller.state()
        figures |= {
            "heading from": "gyro" if chassis.has_gyro else "encoders",
            "gyro bias [rad/s]": "unknown" if chassis.gyro_bias is None else chassis.gyro_bias,
            "IMU mounting": self._mount.description,
            "power [W]": state.power,
            "grip [m/s²]": state.traction.grip,
        }
        if level != ERROR and state.problem:
            return WARN, state.problem, figures
        return level, summary, figures

    def _drive(self, driver: Driver, command: tuple[float, Twist]) -> None:
        stamp, twist = command
        self.controller.drive(DriveCommand(stamp or self.now, driver, twist))  # no stamp means now

    def _add_imu(self, topic: str, reading: ImuReading) -> None:
        if not self._reads_tf and self._mount.needs_tf(reading):  # most robots never need it
            self._reads_tf = True
            self.host.listen(topics.TF_STATIC, self._mount.add_transforms, depth=100)
        if (sample := self._mount.sample(topic, reading)) is not None:
            self.controller.add_imu(sample)
