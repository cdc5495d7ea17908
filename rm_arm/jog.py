"""Moving the arm by hand, within its travel and its interlocks."""

from rm_arm.axis import Axis
from rm_arm.mechanism import Mechanism
from rm_common.messages import Grip, Jog
from rm_drivers.settings import LOOP_RATE

_AT_SHELF = 0.05  # rad from the shelf


def jog(arm: Mechanism, speeds: Jog) -> None:
    """Call every tick."""
    _jog_lift(arm, speeds.lift)
    _jog_jaws(arm, speeds.jaws)
    if speeds.chain and arm.outside_store:
        arm.store.wanted_shelf = None
        _steer(arm.store.axis, speeds.chain, 0.0, arm.store.top_travel)
    elif arm.store.wanted_shelf is None:
        _steer(arm.store.axis, 0.0, 0.0, arm.store.top_travel)


def _jog_lift(arm: Mechanism, speed: float) -> None:
    geometry, store = arm.robot.lift, arm.store
    if speed > 0.0 and arm.outside_store:
        arm.want_shelf()
    has_room = not (arm.holding and store.full)
    open_jaws = arm.holding or arm.gripper.released
    may_enter = store.ready and has_room and open_jaws
    highest = geometry.shelf_angle if may_enter else arm.lift.parking_angle(arm.holding)
    _steer(arm.lift.axis, speed, geometry.floor_angle, highest)


def _jog_jaws(arm: Mechanism, speed: float) -> None:
    at_shelf = arm.lift.axis.position > arm.robot.lift.shelf_angle - _AT_SHELF
    if not (at_shelf or arm.outside_store):
        return  # halfway in, a brick would fall between the shelves
    if speed > 0.0:
        arm.let_go(onto_shelf=at_shelf)
    elif speed < 0.0:
        arm.gripper.close()
    if not arm.holding and arm.gripper.empty:  # too far closed for a brick that lies across
        arm.gripper.grip = Grip.SIDES
    if not arm.holding and arm.gripper.closing and arm.gripper.on_brick:
        arm.take(from_shelf=at_shelf and bool(arm.store.bricks))


def _steer(axis: Axis, speed: float, lowest: float, highest: float) -> None:
    """Move the target so that the axis runs at `speed`, but never further out of its range."""
    braking = speed * abs(speed) / (2 * axis.acceleration)
    if speed:
        target = axis.setpoint + braking + speed / LOOP_RATE
        axis.move_to(min(max(target, min(lowest, axis.target)), max(highest, axis.setpoint)))
    else:
        axis.brake()
