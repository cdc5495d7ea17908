"""Things that happen during a match, and what the referee counts of them."""

import math

import pytest
from matches.test_match import TWO_BRICKS, report_of
from rig import REACH, Rig, brick_at, homed, move_brick

from rm_cli.main import main
from rm_common import topics
from rm_common.geometry import Twist
from rm_common.messages import ArmAction, FieldPlan, Mode
from rm_planner.board import builtin_board
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.matches.events import Event
from rm_sim.matches.stage_one import Match
from rm_sim.physics.scene import OFF_STAGE

BOARD = builtin_board(2)


def match_with(*events, bricks=None, settings=None, **sim):
    values = {"sim.board": 2, **{f"sim.{name}": value for name, value in sim.items()}}
    values |= settings or {}
    plan = FieldPlan(BOARD.castles, bricks or TWO_BRICKS, ())
    return Match(BOARD, checked(simulated(values)), plan, [*map(Event.parse, events)])


def run_to(match, seconds):
    while match.world.time < seconds:
        match.tick()


def far_match(*events, settings=None):
    """The first drive is a long one, to the red supply."""
    return match_with(*events, bricks={5: BOARD.castles[7]}, settings=settings)


def test_a_shove_pushes_the_robot_and_ends():
    match = match_with("0.2 shove 200 0 0.2")
    start = match.referee.robot_pose()
    run_to(match, 0.7)
    assert match.referee.robot_pose().x > start.x + 0.03
    assert not match.world.data.xfrc_applied.any()


def test_a_person_steps_into_the_path_two_metres_ahead_and_leaves():
    match = far_match("5 person")
    (place,) = match.world.data.mocap_pos[:, :2]
    while tuple(place) == OFF_STAGE:
        match.tick()
    assert 2.5 <= math.dist(place, match.referee.robot_pose().point) < 2.9
    assert min(math.dist(place, pose.point) for pose in match.host.latest[topics.PATH][1]) < 0.01
    run_to(match, match.world.time + 5.01)
    assert tuple(place) == OFF_STAGE
    assert report_of(match)["person_contacts"] >= 1  # without scanners, it cannot know


def test_a_brick_falls_in_the_lane_ahead():
    match = far_match("5 brick")
    place = match.world.data.geom_xpos[match.world.brick_geoms[-1]]
    while place[0] < 0:
        match.tick()
    spot = tuple(place[:2])
    run_to(match, match.world.time + 0.3)
    assert place == pytest.approx((*spot, 0.0375), abs=0.002)
    assert 0.5 < math.dist(spot, match.referee.robot_pose().point) < 2.9


def test_a_cut_link_carries_nothing_until_it_is_back():
    match, heard = match_with("0.5 cut 0.6", robots=2), []
    match.host.tap(
        topics.ALLIANCE, lambda report: report.number == 2 and heard.append(report.stamp)
    )
    run_to(match, 1.5)
    assert [stamp for stamp in heard if 0.5 <= stamp < 1.1] == []
    assert min(heard) < 0.5 < 1.1 < max(heard)


def test_a_restarted_component_is_silent_with_its_motors_off_and_then_starts_from_nothing():
    match = match_with("0.3 restart arm")
    first, motors = match.host["arm"], match.robots[0].hardware.motors["arm"].speed_controllers
    run_to(match, 2.2)
    assert match.host.latest[topics.ARM_STATE].stamp <= 0.3
    assert [motor.commanded for motor in motors] == [0.0] * 4
    assert match.host.call("arm/home") == (False, "the arm/home service does not answer")
    run_to(match, 2.5)
    state = match.host.latest[topics.ARM_STATE]
    assert match.host["arm"] is not first
    assert state.stamp > 2.3
    assert (state.mode, state.homed) == (Mode.RUNNING, False)


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ("", "expected `T KIND ...`"),
        ("person", "expected `T KIND ...`"),
        ("30 persons", "the kinds are shove, person"),
        ("soon person", "the time must be a number"),
        ("-1 brick", "the time must be a number"),
        ("18 shove 200 0", "expected `T shove FX FY SECONDS`"),
        ("18 shove nan 0 1", "a force must be a number"),
        ("60 restart localizer", "did you mean localiser?"),
        ("15 cut 10", "needs --robots 2"),
    ],
)
def test_a_bad_event_gets_one_line(event, message, capsys):
    assert main(["sim", f"--event={event}"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_ploughing_into_a_brick_counts_once_and_handling_one_does_not():
    rig = Rig([brick_at(-0.6)])
    rig.run(1.2, Twist(-0.5))
    assert rig.referee.contacts.counts["brick"] == 1
    rig = homed(bricks=[brick_at(REACH)]).do(ArmAction.PICK, ArmAction.PLACE)
    assert rig.referee.contacts.counts["brick"] == 0


def test_a_cell_whose_brick_is_gone_is_a_false_claim():
    match = match_with(bricks={48: TWO_BRICKS[48]})
    match.play_until(40)
    report = report_of(match)
    assert (report["cells"], report["false_claims"], report["brick_contacts"]) == (1, 0, 0)
    (number,) = match.referee._taken.nonzero()[0]
    move_brick(match.world, number, 4.665, 4.665)
    run_to(match, match.world.time + 0.2)
    assert report_of(match)["false_claims"] == 1
