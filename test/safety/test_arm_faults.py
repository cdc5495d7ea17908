"""Every fault, injected in every state of the arm, ends in its safe state and stays there."""

import copy
import functools

import pytest
from rig import REACH, brick_at, homed, move_brick

from rm_arm.phases import SEQUENCES, Phase
from rm_common.messages import ArmAction, Jog, Mode, Outcome

HOME, PICK, STOW, FETCH, PLACE, *_ = ArmAction
CYCLE = (HOME, PICK, STOW, FETCH, PLACE)
STATES = [(action, phase) for action in CYCLE for phase in SEQUENCES[action]]
STATES += [(STOW, Phase.IDLE), (STOW, Phase.JOGGING), (HOME, Phase.UNHOMED)]
LEFT_LIFT, RIGHT_LIFT, GRIPPER, CHAIN = range(4, 8)
every_state = pytest.mark.parametrize(
    ("action", "phase"), STATES, ids=[f"{a.value}-{p.name.lower()}" for a, p in STATES]
)


def reach(action, phase):
    return copy.deepcopy(_in_state(action, phase))


@functools.cache
def _before(index):
    if index <= 1:
        return homed(bricks=[brick_at(REACH)], settings={"arm.lift.current_limit": 6.0})
    return copy.deepcopy(_before(index - 1)).do(CYCLE[index - 1])


@functools.cache
def _in_state(action, phase):
    rig = copy.deepcopy(_before(CYCLE.index(action)))
    if phase is Phase.JOGGING:
        rig.arm.jog(Jog(lift=0.5))
    elif phase is Phase.UNHOMED:
        rig.begin(HOME)
        rig.begin(ArmAction.CANCEL)
    elif phase is not Phase.IDLE:
        rig.begin(action)
        rig.run_until(lambda: rig.arm.state().phase == phase.value)
    # Well into the state, unless it is over as soon as it has begun.
    for _ in range(25 * (phase not in (Phase.OPENING, Phase.STEPPING))):
        rig.tick()
    assert rig.arm.state().phase == phase.value
    return rig


def motor(rig, number):
    return rig.speed_controllers[number]


def assert_holds(rig, message):
    """The lift and chain stand, a gripped brick stays gripped, and nothing new is accepted."""
    rig.run(0.7)
    state, before = rig.arm.state(), (rig.joint("lift"), rig.joint("chain"))
    height = rig.brick_position(0)[2]
    assert (state.mode, state.phase) == (Mode.HOLDING, "fault")
    assert message in state.problem
    assert rig.attempt(HOME).outcome is Outcome.REFUSED
    rig.arm.jog(Jog(lift=1.0, jaws=1.0))
    rig.run(0.3)
    assert (rig.joint("lift"), rig.joint("chain")) == pytest.approx(before, abs=0.01)
    assert rig.brick_position(0)[2] == pytest.approx(height, abs=0.004)
    assert all(abs(motor(rig, n).commanded) <= 3.0 for n in (LEFT_LIFT, RIGHT_LIFT, GRIPPER))


@every_state
def test_an_emergency_stop_holds_until_reset(action, phase):
    rig = reach(action, phase)
    rig.arm.safety.stop()
    assert_holds(rig, "emergency stop")
    lift = rig.joint("lift")
    rig.arm.safety.reset()
    rig.run(0.3)
    assert rig.arm.state().mode is Mode.RUNNING
    assert rig.joint("lift") == pytest.approx(lift, abs=0.01)  # a reset resumes nothing


@every_state
def test_a_silent_bus_coasts_and_stays_off_when_it_returns(action, phase):
    rig = reach(action, phase)
    for silent in (True, False):
        for number in range(4, 8):
            motor(rig, number).silent = silent
        rig.run(0.06)
        assert [motor(rig, number).commanded for number in range(4, 8)] == [0.0] * 4
        assert (rig.arm.state().mode, rig.arm.state().homed) == (Mode.COASTING, False)
    rig.arm.safety.reset()
    rig.run(0.02)
    assert rig.arm.state().mode is Mode.OFF


@every_state
@pytest.mark.parametrize("number", [RIGHT_LIFT, CHAIN])
def test_one_silent_motor_coasts_while_the_others_hold(action, phase, number):
    rig = reach(action, phase)
    motor(rig, number).silent = True
    rig.run(0.8)
    assert motor(rig, number).commanded == 0.0
    assert_holds(rig, f"no feedback from motor {number + 1}")


@every_state
def test_a_hot_chain_motor_holds(action, phase):
    rig = reach(action, phase)
    motor(rig, CHAIN).temperature = 95
    assert_holds(rig, "motor 8 (chain) is at 95 °C")
    rig.arm.safety.reset()
    assert_holds(rig, "95 °C")


@every_state
def test_a_lift_leant_on_above_its_rating_holds_at_its_rating(action, phase):
    rig = reach(action, phase)
    # The controller is made to ask for 5 A, as it would against an obstacle.
    lift = rig.arm.mechanism.lift
    normal, rig.world.model.joint("lift").frictionloss[0] = lift.currents, 1e3
    lift.currents = lambda *_: [5.0, 5.0]
    for number in (LEFT_LIFT, RIGHT_LIFT):  # or the motor would limit itself before the guard does
        motor(rig, number).overloaded_for = 0.0
    rig.run(0.85)
    assert motor(rig, LEFT_LIFT).commanded == 3.0
    lift.currents = normal
    assert_holds(rig, "motor 5 (left lift) ran above 3 A")


@every_state
def test_a_broken_lift_belt_is_found_and_the_other_motor_holds(action, phase):
    rig = reach(action, phase)
    rig.hardware.arm_train.break_lift_belt(kick=4.0)
    rig.run_until(lambda: rig.arm.state().problem, seconds=1.5)
    rig.run(0.5)
    assert_holds(rig, "the two lift motors disagree")
    loose = rig.arm.motors.motors[1]
    before = loose.angle
    rig.run(0.2)
    assert abs(loose.angle - before) < 0.02


@every_state
def test_a_jammed_chain_is_found_as_soon_as_it_must_move(action, phase):
    rig = reach(action, phase)
    rig.jam("chain")
    if phase is not Phase.JOGGING:
        rig.finish()
    # The jaws must be empty to home. The second time finds a chain that jammed at its upper stop.
    for following in (PLACE, HOME, HOME):
        rig.attempt(following)
    rig.run(0.2)
    assert_holds(rig, "chain")
    assert abs(motor(rig, CHAIN).commanded) < 7.0


@every_state
def test_a_brick_that_goes_missing_is_never_counted_for_long(action, phase):
    rig = reach(action, phase)
    state = rig.arm.state()
    move_brick(rig.world, 0, 2.0, 2.0)
    if phase is not Phase.JOGGING:
        rig.finish()
    rig.run(0.8)
    if rig.arm.state().bricks:  # on a shelf that has risen past the beam
        rig.attempt(FETCH)
    after = rig.arm.state()
    if after.problem:
        assert_holds(rig, "check")
    assert after.problem or not after.bricks
    told = after.problem or "slipped" in after.progress.reason
    assert told or not state.bricks or action is PLACE


@every_state
def test_a_beam_that_contradicts_the_count_holds(action, phase):
    rig = reach(action, phase)
    truth = rig.hardware.beam.broken
    if phase is not Phase.JOGGING:
        rig.finish()
    if not rig.arm.state().homed:
        rig.do(HOME)
    rig.hardware.beam.broken = lambda: not truth()
    rig.run(1.2)
    assert_holds(rig, "the beam sees")
    assert not rig.arm.state().homed


def test_a_beam_without_a_signal_is_a_fault_unless_none_is_fitted():
    rig = homed(bricks=[brick_at(REACH)])
    rig.hardware.beam.broken = lambda: None
    assert_holds(rig, "no signal from the store's beam")
    rig = homed(bricks=[brick_at(REACH)], settings={"arm.beam.source": "none"})
    rig.hardware.beam.broken = lambda: None
    assert len(rig.do(PICK, STOW, HOME, FETCH).arm.state().bricks) == 1
