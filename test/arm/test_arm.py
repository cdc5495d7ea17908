import pytest
from rig import REACH, Rig, brick_at, homed, move_brick

from rm_arm.phases import SEQUENCES, Phase
from rm_common.field import Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import ArmAction, ArmRequest, Outcome, Progress

HOME, PICK, STOW, FETCH, PLACE, CANCEL, *_ = ArmAction
CYCLE = (PICK, STOW, FETCH, PLACE)
EVERY_STATE = [(action, phase) for action in CYCLE for phase in SEQUENCES[action]]


def watch_interlock(rig):
    """Fail if the chain really moves while the jaws, or a brick in them, are over a shelf."""
    robot = rig.settings.robot

    def check():
        inside = rig.joint("lift") > robot.angle_outside_store(rig.arm.state().holding, 0.0)
        assert not (inside and abs(rig.world.data.joint("chain").qvel[0]) > 0.04), rig.arm.state()

    rig.watchers.append(check)


def in_state(action, phase):
    rig = homed(bricks=[brick_at(REACH)]).do(*CYCLE[: CYCLE.index(action)])
    watch_interlock(rig)
    rig.begin(action)
    rig.run_until(lambda: rig.arm.state().phase == phase.value)
    return rig


@pytest.mark.parametrize("seed", range(5))
def test_homing_finds_the_true_positions_from_anywhere(seed):
    rig = Rig(seed=seed).do(HOME)
    state = rig.arm.state()
    assert state.lift_angle == pytest.approx(rig.joint("lift"), abs=0.002)
    assert state.jaw_gap == pytest.approx(2 * rig.joint("left_jaw"), abs=0.001)
    assert state.chain_travel == pytest.approx(rig.joint("chain"), abs=0.001)
    assert (state.bricks, state.raised) == ((), True)


def test_five_bricks_ride_out_hard_driving_and_come_back_last_first():
    colours = [*Colour, Colour.RED]
    rig = homed(bricks=[brick_at(REACH, 0.311 * n, 0.02, c) for n, c in enumerate(colours)])
    watch_interlock(rig)
    for n, colour in enumerate(colours):
        rig.go_to(Pose(0.0, 0.311 * n + 0.004))
        rig.do(*([PICK, STOW] if n < 4 else [PICK]), colour=colour)
    assert rig.arm.state().bricks == tuple(colours)
    assert rig.attempt(STOW).reason == "the store is full"
    for twist in (Twist(2, 0, 0), Twist(-2, 0, 0), Twist(0, -2, 0), Twist(0, 0, 3), Twist()):
        rig.run(0.9, twist)
    for n in reversed(range(5)):
        rig.go_to(rig.pose.compose(Pose(0.0, 0.4)))
        rig.do(*([PLACE] if n == 4 else [FETCH, PLACE]))
        wanted = rig.referee.robot_pose().apply((REACH, 0.0))
        assert rig.brick_position(n) == pytest.approx((*wanted, 0.0375), abs=0.02)
    assert rig.attempt(FETCH).reason == "the store is empty"
    assert all(brick.counts for brick in rig.referee.floor_bricks())


def test_a_loaded_step_settles_without_creeping():
    rig = homed(bricks=[brick_at(REACH)]).do(PICK, STOW)
    rig.run(0.5)
    assert rig.joint("chain") == pytest.approx(0.17, abs=0.002)
    rig.run(5.0)
    assert abs(rig.arm.motors.motors[3].current) < 2.5  # and it does not lean on the friction


def test_the_lift_holds_a_brick_where_it_is_cancelled():
    rig = in_state(PICK, Phase.RAISING)
    rig.run(0.1)
    rig.begin(CANCEL)
    rig.run(0.5)
    height = rig.brick_position(0)[2]
    rig.run(3.0)
    assert 0.05 < height < 0.15
    assert rig.brick_position(0)[2] == pytest.approx(height, abs=0.002)  # the lift's tolerance


def test_empty_jaws_fail_the_pick_and_leave_the_arm_ready():
    rig = homed(bricks=[brick_at(REACH, 0.4)])
    progress = rig.attempt(PICK)
    assert (progress.outcome, progress.reason) == (Outcome.FAILED, "the jaws closed on nothing")
    assert rig.arm.state().raised
    rig.go_to(Pose(0.0, 0.4))
    assert rig.do(PICK).arm.state().bricks == (Colour.RED,)


def test_a_jaw_that_lands_on_a_brick_backs_out():
    rig = homed(bricks=[brick_at(REACH, 0.4)])
    rig.go_to(Pose(0.0, 0.31))
    assert "something is under the gripper" in rig.attempt(PICK).reason
    assert (rig.arm.state().phase, rig.arm.state().raised) == ("idle", True)


def test_a_brick_that_slid_down_in_the_jaws_is_still_stowed_and_placed():
    for rest in ([STOW, FETCH, PLACE], [PLACE]):
        rig = homed(bricks=[brick_at(REACH)]).do(PICK)
        rig.run(0.6)
        move_brick(rig.world, 0, *(rig.brick_position(0) - (0, 0, 0.007)))
        rig.do(*rest)
        assert rig.brick_position(0)[2] == pytest.approx(0.0375, abs=0.001)


def test_requests_that_make_no_sense_are_refused_with_the_reason():
    assert Rig().attempt(PICK).reason == "the arm is not homed"
    rig = homed(bricks=[brick_at(REACH)])
    assert rig.attempt(PLACE).reason == rig.attempt(STOW).reason == "the gripper is empty"
    rig.begin(PICK)
    assert rig.begin(HOME).outcome is Outcome.REFUSED
    assert rig.finish().outcome is Outcome.SUCCEEDED
    assert rig.attempt(PICK).reason == "the gripper already holds a brick"


@pytest.mark.parametrize(("action", "phase"), EVERY_STATE)
def test_after_a_cancel_in_any_state_the_count_is_right_and_work_goes_on(action, phase):
    rig = in_state(action, phase)
    rig.run(0.1)
    rig.begin(CANCEL)
    assert rig.arm.state().progress.outcome is Outcome.CANCELLED
    rig.run(0.8)
    assert abs(rig.world.data.joint("lift").qvel[0]) < 0.01
    state = rig.arm.state()
    rig.do(*([PLACE] if state.holding else [FETCH, PLACE] if state.bricks else [PICK, PLACE]))
    assert rig.brick_position(0)[2] == pytest.approx(0.0375, abs=0.001)
    assert rig.arm.state().bricks == ()


@pytest.mark.parametrize(
    ("action", "phase", "joint"),
    [
        (PICK, Phase.RAISING, "lift"),
        (STOW, Phase.ENTERING, "lift"),
        (STOW, Phase.RELEASING, "left_jaw"),
        (STOW, Phase.LEAVING, "lift"),
        (FETCH, Phase.STEPPING, "chain"),
    ],
)
def test_a_jam_times_out_into_a_fault_that_needs_a_reset(action, phase, joint):
    rig = homed(bricks=[brick_at(REACH)]).do(*CYCLE[: CYCLE.index(action)])
    rig.run(0.6)
    rig.begin(action)
    rig.run_until(lambda: rig.arm.state().phase == phase.value)
    rig.jam(joint)
    assert rig.finish().reason.startswith((f"timed out {phase.value}", "the chain is jammed"))
    assert rig.attempt(PICK).reason.startswith("reset first")


def test_the_beam_catches_a_brick_that_was_taken_from_its_shelf():
    rig = homed(bricks=[brick_at(REACH)]).do(PICK, STOW)
    move_brick(rig.world, 0, 2.0, 2.0)
    assert "the beam sees no brick on the shelf, against a count of 1" in rig.attempt(FETCH).reason
    rig.arm.safety.reset()
    assert rig.attempt(PICK).reason == "the arm is not homed"
    assert rig.do(HOME).arm.state().bricks == ()


def test_homing_counts_the_bricks_left_in_the_store():
    rig = homed(bricks=[brick_at(REACH), brick_at(REACH, 0.4)]).do(PICK, STOW)
    rig.go_to(Pose(0.0, 0.4))
    rig.do(PICK, STOW)
    rig.boot()  # the computer restarts
    assert rig.do(HOME).arm.state().bricks == (None, None)


def test_a_brick_pulled_from_the_jaws_is_noticed():
    rig = homed(bricks=[brick_at(REACH)]).do(PICK)
    move_brick(rig.world, 0, 2.0, 2.0)
    rig.run(0.6)
    state = rig.arm.state()
    assert (state.phase, state.bricks) == ("fault", ())
    assert "fell out of the jaws" in state.problem


def test_silent_motors_get_no_current_and_lose_their_home():
    rig = in_state(PICK, Phase.LOWERING)
    assert rig.arm.step(rig.world.time + 0.1, [], False)[0].data == bytes(8)
    assert "no feedback from motor 5" in rig.arm.state().progress.reason


def test_a_placing_follows_a_fetch_without_a_stop_and_a_cancel_drops_both():
    rig = homed(bricks=[brick_at(REACH)]).do(PICK, STOW)
    rig.begin(FETCH)
    assert rig.arm.request(ArmRequest(90, PLACE)).outcome is Outcome.REFUSED
    assert rig.arm.request(ArmRequest(91, PLACE, follows=True)).outcome is Outcome.RUNNING
    phases = set()
    rig.watchers.append(lambda: phases.add((rig.arm.state().phase, rig.arm.state().holding)))
    assert rig.finish() == Progress(91)
    assert ("idle", True) not in phases
    assert rig.brick_position(0)[2] == pytest.approx(0.0375, abs=0.001)

    rig.do(PICK).begin(STOW)
    rig.arm.request(ArmRequest(92, PICK, follows=True))
    rig.arm.request(ArmRequest(93, ArmAction.CANCEL))
    rig.run(1.5)
    assert (rig.arm.state().progress.outcome, rig.arm.state().phase) == (Outcome.CANCELLED, "idle")


def test_a_lift_that_is_heavier_than_its_settings_say_learns_to_land_softly():
    heavy = {"sim.truth.gripper.mass": 0.6, "sim.truth.lift.link_mass": 0.5}
    rig = homed(bricks=[brick_at(REACH)], settings=heavy).do(*CYCLE, *CYCLE)
    lift, landings = rig.world.data.joint("lift"), []
    floor = rig.settings.robot.lift.floor_angle
    rig.watchers.append(lambda: lift.qpos[0] < floor + 0.01 and landings.append(-lift.qvel[0]))
    rig.do(*CYCLE)
    assert 0.0 < max(landings) < 1.0
