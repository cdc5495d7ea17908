"""Faults that can strike the arm in any state."""

from rm_arm.mechanism import ArmFault, Mechanism

_MAX_LIFT_SKEW = 0.25  # rad between the lift motors' shafts; far more than belts and gears allow
_MAX_CHAIN_LAG, _MAX_MOVING_LAG = 0.03, 0.1  # m; a chain that is only heavy still moves
_CHAIN_MOVING = 0.1  # m/s
_BEAM_PATIENCE = 0.3  # s; the beam may come over a topic, late


class Monitor:
    def __init__(self, arm: Mechanism) -> None:
        self._arm = arm
        self._skew_at_start = 0.0
        self._beam_wrong_for = 0.0

    def restart(self) -> None:
        self._skew_at_start = self._skew()
        self._beam_wrong_for = 0.0

    def check(self, dt: float) -> None:
        """Raises ArmFault."""
        arm = self._arm
        if abs(self._skew() - self._skew_at_start) > _MAX_LIFT_SKEW:
            arm.lift.hold_separately()
            raise ArmFault(
                "the two lift motors disagree; check their belts and directions", loses_home=True
            )
        if arm.holding and arm.gripper.empty:
            arm.holding = False
            raise ArmFault("the brick fell out of the jaws; check their pads and arm.grip.current")
        chain = arm.store.axis
        if chain.lag > (_MAX_CHAIN_LAG if abs(chain.velocity) < _CHAIN_MOVING else _MAX_MOVING_LAG):
            raise ArmFault("the chain is jammed; check the shelves and sprockets")
        self._check_beam(dt)

    def _skew(self) -> float:
        left, right = self._arm.lift.motors
        return left.angle - right.angle

    def _check_beam(self, dt: float) -> None:
        arm, shelf = self._arm, self._arm.store.wanted_shelf
        if not (arm.homed and shelf is not None and arm.store.ready and arm.outside_store):
            self._beam_wrong_for = 0.0
            return
        loaded = shelf < len(arm.store.bricks)
        self._beam_wrong_for = 0.0 if arm.beam_broken is loaded else self._beam_wrong_for + dt
        if self._beam_wrong_for > _BEAM_PATIENCE:
            arm.expect_beam(loaded)
