"""The `arm` node."""

import itertools
import math
from functools import partial
from typing import Any

from rm_arm.arm import Arm
from rm_arm.settings import ArmSettings
from rm_common import topics
from rm_common.messages import ArmAction, ArmRequest, ArmState, CanFrame, Jog, Outcome
from rm_common.ros.node import Health
from rm_drivers.beam import GpioBeam
from rm_drivers.node import MotorNode
from rm_robots.bricklayer.urdf import arm_joints

_STATE_INTERVAL = 0.05  # s, unless the state changes
_BEAM_TIMEOUT = 1.0  # s


class ArmNode(MotorNode[ArmSettings, Arm]):
    NAME = "arm"

    def __init__(self, **options: Any) -> None:
        super().__init__(ArmSettings(), topics.ARM_CAN, **options)
        self._state = self.outlet(topics.ARM_STATE)
        self._joints = self.outlet(topics.JOINT_STATES)
        self._told: ArmState | None = None
        self._beam_broken: bool | None = None
        self._beam_heard = -math.inf
        self._gpio: GpioBeam | None = None
        beam = self.settings.beam
        if beam.source == "gpio":
            self._gpio = GpioBeam(beam.chip, beam.line, beam.active_low, beam.bias)
            self._beam_outlet = self.outlet(topics.BEAM)  # so that bags have it
        elif beam.source == "topic":
            self.listen(topics.BEAM, self._hear_beam)
        self.listen(topics.ARM_REQUEST, self._request)
        self.listen(topics.JOG, self._jog, depth=1)
        # Negative numbers, so that the mission never takes a service's outcome for its own.
        self._service_numbers = itertools.count(-1, -1)
        for action in ArmAction:
            self.serve(f"arm/{action.value}", partial(self._call, action))

    def gain_warnings(self) -> list[str]:
        return self.settings.gain_warnings(self.robot)

    def new_controller(self) -> Arm:
        return Arm(self.robot, self.settings)

    def step(self, now: float, feedback: list[CanFrame]) -> list[CanFrame]:
        if self._gpio is not None:
            self._beam_broken = self._gpio.broken()
        elif abs(now - self._beam_heard) > _BEAM_TIMEOUT:
            self._beam_broken = None
        return self.controller.step(now, feedback, self._beam_broken)

    def report(self) -> None:
        state, told = self.controller.state(), self._told
        same = told is not None and (told.progress, told.phase) == (state.progress, state.phase)
        if told is not None and same and abs(state.stamp - told.stamp) < _STATE_INTERVAL:
            return
        self._told = state
        state = self.in_ros_time(state)
        self.post(self._state, state)
        self.post(self._joints, (state.stamp, arm_joints(state, self.robot)))
        if self._gpio is not None and self._beam_broken is not None:
            self.post(self._beam_outlet, self._beam_broken)

    def health(self) -> Health:
        level, summary, figures = super().health()
        with self.lock:
            state = self.controller.state()
        beam = {True: "broken", False: "clear", None: "no signal"}[self._beam_broken]
        return (
            level,
            summary,
            figures | {"phase": state.phase, "bricks": len(state.bricks), "beam": beam},
        )

    def destroy_node(self) -> None:
        super().destroy_node()
        if self._gpio is not None:
            self._gpio.close()

    def _hear_beam(self, broken: bool) -> None:
        with self.lock:
            self._beam_broken, self._beam_heard = broken, self.loop_time

    def _request(self, request: ArmRequest) -> str:
        with self.lock:
            progress = self.controller.request(request)
        return progress.reason if progress.outcome is Outcome.REFUSED else ""

    def _call(self, action: ArmAction) -> str:
        return self._request(ArmRequest(next(self._service_numbers), action))

    def _jog(self, speeds: Jog) -> None:
        with self.lock:
            self.controller.jog(speeds)
