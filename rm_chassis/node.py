"""The `chassis` node."""

import dataclasses
import math
from functools import partial
from typing import Any

from rm_chassis.chassis import Chassis
from rm_chassis.imu_mount import ImuMount
from rm_chassis.settings import ChassisSettings
from rm_common import topics
from rm_common.base import WHEEL_JOINTS
from rm_common.geometry import Twist
from rm_common.messages import CanFrame, DriveCommand, DriveMode, Driver, EnergyReading, ImuReading
from rm_common.ros.node import ERROR, WARN, Health, Outlet
from rm_drivers.node import MotorNode

_STATE_INTERVAL = 0.1  # s, unless the state changes


class ChassisNode(MotorNode[ChassisSettings, Chassis]):
    NAME = "chassis"

    def __init__(self, **options: Any) -> None:
        super().__init__(ChassisSettings(), topics.CHASSIS_CAN, **options)
        self._odom = self.outlet(topics.ODOM)
        self._tf = self.outlet(topics.TF) if self.settings.publish_tf else None
        self._joints = self.outlet(topics.JOINT_STATES)
        self._state = self.outlet(topics.CHASSIS_STATE)
        self._told: tuple[object, float] = (None, -math.inf)
        for driver, topic in topics.DRIVE.items():
            self.listen(topic, partial(self._drive, driver), depth=1)
        if self.settings.stamped:
            self.listen(topics.CMD_VEL_STAMPED, partial(self._drive, Driver.CMD_VEL), depth=1)
        else:
            self.listen(
                topics.CMD_VEL, lambda twist: self._drive(Driver.CMD_VEL, (0, twist)), depth=1
            )
        self._mount, self._reads_tf = ImuMount(self.settings.imu_up), False
        for topic in (topics.IMU, topics.IMU_RAW):
            self.listen(topic, partial(self._add_imu, topic.name), depth=100)
        self.listen(topics.ENERGY, self._add_energy, depth=1)
        self.listen(topics.DRIVE_MODE, self._set_mode)
        # For tools that would rather call than publish. Both nodes hear the topics.
        stop, reset = self.outlet(topics.ESTOP), self.outlet(topics.RESET)
        self.serve("estop", lambda: self._relay(stop, True), "stopped")
        self.serve("estop/reset", lambda: self._relay(reset, None), "reset")

    def gain_warnings(self) -> list[str]:
        return self.settings.gain_warnings()

    def new_controller(self) -> Chassis:
        return Chassis(self.robot.base, self.settings)

    def step(self, now: float, feedback: list[CanFrame]) -> list[CanFrame]:
        return self.controller.step(now, feedback)

    def report(self) -> None:
        chassis = self.controller
        state, odometry = chassis.state(), self.in_ros_time(chassis.odometry())
        gist = (state.mode, state.problem, state.driver)
        if gist != self._told[0] or abs(state.stamp - self._told[1]) >= _STATE_INTERVAL:
            self._told = gist, state.stamp
            self.post(self._state, self.in_ros_time(state))
            angles = [motor.angle for motor in chassis.motors.motors]
            self.post(self._joints, (odometry.stamp, dict(zip(WHEEL_JOINTS, angles, strict=True))))
        self.post(self._odom, odometry)
        if self._tf is not None:
            self.post(self._tf, (odometry.stamp, "odom", "base_link", odometry.pose))

    def health(self) -> Health:
        level, summary, figures = super().health()
        with self.lock:
            chassis = self.controller
            state, gyro, bias = chassis.state(), chassis.has_gyro, chassis.gyro_bias
        figures |= {
            "heading from": "gyro" if gyro else "encoders",
            "gyro bias [rad/s]": "unknown" if bias is None else bias,
            "IMU mounting": self._mount.description,
            "power [W]": state.power,
        }
        return (
            (WARN, state.problem, figures)
            if level != ERROR and state.problem
            else (level, summary, figures)
        )

    def _drive(self, driver: Driver, command: tuple[float, Twist]) -> None:
        stamp, twist = command
        with self.lock:
            sent = stamp - self.to_ros_time if stamp else self.loop_time  # no stamp means now
            self.controller.drive(DriveCommand(sent, driver, twist))

    def _add_imu(self, topic: str, reading: ImuReading) -> None:
        if not self._reads_tf and self._mount.needs_tf(reading):  # most robots never need it
            self._reads_tf = True
            self.listen(topics.TF_STATIC, self._mount.add_transforms, depth=100)
        if (sample := self._mount.sample(topic, reading)) is None:
            return
        with self.lock:
            self.controller.add_imu(
                dataclasses.replace(sample, stamp=sample.stamp - self.to_ros_time)
            )

    def _add_energy(self, reading: EnergyReading) -> None:
        with self.lock:
            self.controller.add_energy(reading)

    def _set_mode(self, mode: DriveMode) -> None:
        with self.lock:
            self.controller.set_mode(mode)

    def _relay(self, outlet: Outlet, value: bool | None) -> str:
        outlet(value)
        return ""
