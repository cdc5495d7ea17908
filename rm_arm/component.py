"""The `arm` component."""

import math
from functools import partial

from rm_arm.arm import Arm
from rm_arm.settings import ArmSettings
from rm_common import actions, topics
from rm_common.actions import ArmFeedback, Goal, MoveArm
from rm_common.dimensions import Dimensions
from rm_common.messages import ArmAction, ArmRequest, ArmState, CanFrame, Joints, Outcome
from rm_common.runtime.component import Health, Host, Reply, Throttle, goal_id, reply
from rm_drivers.component import MotorComponent

_BEAM_TIMEOUT = 1.0  # s


class ArmComponent(MotorComponent[ArmSettings, Arm]):
    def __init__(self, host: Host, settings: ArmSettings, robot: Dimensions) -> None:
        super().__init__(host, settings, arm := Arm(robot, settings), topics.ARM_CAN)
        self._robot = robot
        self._state, self._throttle = host.outlet(topics.ARM_STATE), Throttle(topics.ARM_STATE)
        self._joints = host.outlet(topics.JOINT_STATES)
        self._beam_broken: bool | None = None
        self._beam_heard = math.inf
        self._move: tuple[Goal[MoveArm], int] | None = None  # and the number of its request
        if settings.beam.source == "topic":
            host.listen(topics.BEAM, self.hear_beam)
        host.listen(topics.ARM_REQUEST, arm.request)
        host.listen(topics.JOG, arm.jog, depth=1)
        host.serve("arm/enable", self.enable, switch=True)
        host.offer(actions.MOVE_ARM, self._accept)
        for action in ArmAction:
            host.serve(f"arm/{action.value}", partial(self._call, action))

    def hear_beam(self, broken: bool | None) -> None:
        self._beam_broken, self._beam_heard = broken, math.inf

    def gain_warnings(self) -> list[str]:
        return self.settings.gain_warnings(self._robot)

    def control(self, feedback: list[CanFrame]) -> list[CanFrame]:
        self._beam_heard = min(self._beam_heard, self.now)  # the first tick after it came
        if self.now - self._beam_heard > _BEAM_TIMEOUT:
            self._beam_broken = None
        command = self.controller.step(self.now, feedback, self._beam_broken)
        if self._move is not None:
            self._follow(*self._move)
        return command

    def halt(self, reason: str) -> None:
        if self._move is not None:
            self._move[0].end(Outcome.FAILED, reason)

    def report(self) -> None:
        state = self.controller.state()
        if self._throttle.due(self.now, (state.mode, state.progress, state.phase)):
            self._state(state)
            positions = joint_positions(state, self._robot)
            self._joints(Joints(self.now, list(positions), list(positions.values())))

    def health(self) -> Health:
        (level, summary, figures), state = super().health(), self.controller.state()
        beam = {True: "broken", False: "clear", None: "no signal"}[self._beam_broken]
        figures |= {"phase": state.phase, "bricks": len(state.bricks), "beam": beam}
        return level, summary, figures

    def _accept(self, goal: Goal[MoveArm]) -> None:
        progress = self.controller.request(ArmRequest(goal_id(), **vars(goal.request)))
        if progress.outcome is not Outcome.RUNNING:
            goal.end(progress.outcome, progress.reason)
            return
        if self._move is not None:
            self._follow(*self._move)
        self._move = goal, progress.request

    def _follow(self, goal: Goal[MoveArm], number: int) -> None:
        state = self.controller.state()
        goal.feedback = ArmFeedback(state.phase)
        if state.progress.request != number:
            goal.end(Outcome.CANCELLED, "another request took its place")
        elif state.progress.outcome is not Outcome.RUNNING:
            goal.end(state.progress.outcome, state.progress.reason)
        elif goal.cancelling:
            self.controller.request(ArmRequest(goal_id(), ArmAction.CANCEL))
        if not goal.running:
            self._move = None

    def _call(self, action: ArmAction) -> Reply:
        progress = self.controller.request(ArmRequest(goal_id(), action))
        return reply(progress.reason if progress.outcome is Outcome.REFUSED else "")


def joint_positions(state: ArmState, robot: Dimensions) -> dict[str, float]:
    """For the URDF. Until homing they are unknown, and shown at rest."""
    lift, gap, chain = robot.lift.lower_stop, robot.gripper.open_stop, 0.0
    if state.homed:
        lift, gap, chain = state.lift_angle, state.jaw_gap, state.chain_travel
    return {"lift": lift, "wrist": -lift, "left_jaw": gap / 2, "right_jaw": gap / 2, "chain": chain}
