"""What the arm does in each state: a function that runs every tick and says when it is done."""

from collections.abc import Callable

from rm_arm.mechanism import ArmFault, Mechanism, Setback
from rm_arm.phases import Phase
from rm_common.dimensions import SHELVES
from rm_common.messages import ArmAction, ArmRequest, Grip

_STRADDLING = 0.35  # rad from landing; the jaws pass the brick's top before they have closed much
_CLOSING_LEAD = 0.11  # s before landing; the jaws need about twice that to meet the brick
_FLUSH = 0.004  # m by which two bricks side by side may be wider than they should


def _home_lift(arm: Mechanism, _: ArmRequest) -> bool:
    # Downward, because that leads out of the store and sets a held brick on the floor.
    arm.lift.axis.seek_stop(-1)
    return arm.lift.axis.stalled


def _home_jaws(arm: Mechanism, _: ArmRequest) -> bool:
    arm.holding = False
    arm.gripper.seek_stop()
    if not (arm.gripper.axis.stalled and arm.lift.axis.stalled):
        return False
    arm.lift.set_homed()
    arm.lift.park(holding=False)
    arm.gripper.set_homed()
    arm.gripper.open()
    return True


def _home_chain(arm: Mechanism, _: ArmRequest) -> bool:
    # Upward, because loaded shelves would tip their bricks out at the lower sprocket.
    arm.store.axis.seek_stop(1)
    if not arm.store.axis.stalled:
        return False
    arm.store.set_homed()
    arm.store.wanted_shelf = SHELVES - 1
    return True


def _count(arm: Mechanism, request: ArmRequest) -> bool:
    """Step back until the beam finds a brick: the shelves filled before it are full too."""
    store = arm.store
    if store.wanted_shelf is None or not store.ready:
        return False
    broken = arm.read_beam()
    if broken is None:
        broken = store.wanted_shelf < len(store.bricks or request.aboard)
    if not broken and store.wanted_shelf > 0:
        store.wanted_shelf -= 1
        return False
    if (count := store.wanted_shelf + broken) != len(store.bricks):
        # A restarted arm is told its load. The last brick of that may have been in the jaws.
        told = list(request.aboard)
        store.bricks = told[:count] if len(told) - count in (0, 1) else [None] * count
    arm.homed = True
    return True


def _open(arm: Mechanism, request: ArmRequest) -> bool:
    if request.action is ArmAction.FETCH:
        arm.gripper.grip = arm.store.grips[len(arm.store.bricks) - 1]
    else:  # two bricks side by side are as wide as one is long
        arm.gripper.grip = Grip.ENDS if request.action is ArmAction.SQUEEZE else request.grip
    arm.gripper.open()
    return arm.gripper.axis.arrived


def _lower(arm: Mechanism, request: ArmRequest) -> bool:
    if arm.holding:  # a fetch is most likely next, so have its shelf ready
        arm.store.want_last_brick()
    arm.lift.to_layer(request.layer, arm.holding)
    # Bricks that are yet to be pushed flush need the jaws wide open.
    return arm.lift.axis.arrived if request.action is ArmAction.SQUEEZE else _land(arm)


def _grip(arm: Mechanism, request: ArmRequest) -> bool:
    gripper, fetching = arm.gripper, request.action is ArmAction.FETCH
    gripper.close()
    if gripper.on_brick:
        arm.take(fetching, request.colour)
    elif gripper.empty or gripper.axis.stalled:
        too_wide = f"the jaws stalled {gripper.gap * 1000:.0f} mm apart, too wide for a brick"
        reason = "the jaws closed on nothing" if gripper.empty else too_wide
        raise ArmFault(f"{reason}; check the shelf", True) if fetching else Setback(reason)
    return arm.holding


def _squeeze(arm: Mechanism, _: ArmRequest) -> bool:
    gripper = arm.gripper
    gripper.close()
    if gripper.empty:
        raise Setback("the jaws found no two bricks to push together")
    if gripper.axis.stalled and (gap := gripper.gap - gripper.span) > _FLUSH:
        raise Setback(f"the bricks stay {gap * 1000:.0f} mm apart")
    return gripper.axis.stalled


def _release(arm: Mechanism, request: ArmRequest) -> bool:
    if request.action is ArmAction.PLACE and request.beside:
        arm.holding = False
        arm.gripper.loosen()
        return arm.gripper.axis.arrived
    arm.let_go(onto_shelf=request.action is ArmAction.STOW)
    return arm.gripper.released


def _raise(arm: Mechanism, request: ArmRequest) -> bool:
    if request.action is ArmAction.PICK and arm.holding and arm.gripper.slipped:
        arm.holding = False
        raise Setback("the brick slipped out of the jaws")
    # Done before it has parked, so that a stow can follow without a stop.
    arm.lift.park(arm.holding)
    return arm.lift.raised if arm.gripper.steady or not arm.holding else arm.lift.above_castles


def _step_chain(arm: Mechanism, _: ArmRequest) -> bool:
    arm.want_shelf()
    if not arm.store.ready:
        arm.lift.park(arm.holding)
        return False
    # After a cancel inside the store, the beam may see the brick in the jaws.
    if arm.outside_store:
        arm.expect_beam(broken=not arm.holding)
    return True


def _enter_store(arm: Mechanism, _: ArmRequest) -> bool:
    arm.lift.to_shelf(arm.holding)
    return _land(arm)


def _land(arm: Mechanism) -> bool:
    axis = arm.lift.axis
    to_go = abs(axis.target - axis.position)
    if not arm.holding and to_go < axis.acceleration * _CLOSING_LEAD**2 / 2:
        arm.gripper.close()
    elif not arm.holding and to_go < _STRADDLING:
        arm.gripper.narrow()
    return arm.lift.landed(arm.holding or arm.gripper.on_brick)


def _leave_store(arm: Mechanism, _: ArmRequest) -> bool:
    if arm.next_request is None:
        arm.lift.park(arm.holding)
    else:
        arm.lift.hover()
    if not arm.outside_store:
        return False
    arm.expect_beam(broken=not arm.holding)
    # The next action is most likely the same again, so have its shelf ready.
    if arm.holding:
        arm.store.want_last_brick()
    else:
        arm.store.want_free_shelf()
    return True


STATES: dict[Phase, Callable[[Mechanism, ArmRequest], bool]] = {
    Phase.HOMING_LIFT: _home_lift,
    Phase.HOMING_JAWS: _home_jaws,
    Phase.HOMING_CHAIN: _home_chain,
    Phase.COUNTING: _count,
    Phase.OPENING: _open,
    Phase.LOWERING: _lower,
    Phase.GRIPPING: _grip,
    Phase.SQUEEZING: _squeeze,
    Phase.RELEASING: _release,
    Phase.RAISING: _raise,
    Phase.STEPPING: _step_chain,
    Phase.ENTERING: _enter_store,
    Phase.LEAVING: _leave_store,
}
