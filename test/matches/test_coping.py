"""Short matches in worlds that the robot does not know. None may end in a false claim."""

import math

import pytest
from matches.test_events import BOARD, far_match, match_with, run_to
from matches.test_match import TWO_BRICKS, heard, laid, play_to, report_of
from rig import move_brick

from rm_common import topics
from rm_common.field import Colour, cell_at, cell_centre
from rm_common.messages import ArmAction, ArmRequest, Stage
from rm_common.parameter_file import read_parameters
from rm_common.settings import declarations
from rm_sim.bricklayer.settings import AllSettings, checked, simulated
from rm_sim.bricklayer.worlds import GYM, in_world
from rm_sim.matches.events import Event
from rm_sim.matches.stage_one import Match

ONE_BRICK = {41: Colour.BLUE}
DEGREE = math.pi / 180
TILT = AllSettings().robot.camera.tilt


def ending(match, seconds=90):
    match.play_until(seconds)
    report = report_of(match)
    assert report["false_claims"] == 0
    return report


def assert_finishes(match, bricks, contacts=0):
    report = ending(match)
    assert (report["outcome"], report["reason"], laid(match)) == ("done", None, bricks)
    assert report["castle_contacts"] + report["brick_contacts"] <= contacts
    return report


def happen(match, event):
    match.events.add(Event.parse(f"0 {event}"))


def activity(match):
    return heard(match, topics.MISSION_STATE).activity


def speed(match):
    return match.referee.contacts.top_speed()


@pytest.mark.parametrize(
    "world",
    [
        {"wheel_friction": 0.5},
        {"wheel_friction": 0.35},
        {"start_error": f"0.05 -0.05 {20 * DEGREE}"},
        {"start_error": f"0 0 {-15 * DEGREE}"},
        {"truth.camera.tilt": TILT + 2 * DEGREE},
        {"truth.camera.tilt": TILT - 3 * DEGREE},
        {"truth.camera.roll": 3 * DEGREE},
        {"castle_error": 0.08, "castle_heading_error": 20 * DEGREE},
        {"line_brightness": 0.71},
        {"gyro_scale": -1.0},
        {"gyro_scale": 0.0},
    ],
    ids=str,
)
def test_one_thing_is_off_and_the_brick_is_laid(world):
    assert_finishes(match_with(bricks=ONE_BRICK, **world), ONE_BRICK)


@pytest.mark.parametrize(
    "world", [{"missing_bricks": 0.2}, {"missing_bricks": 0.6}, {"rotor_inertia": 2.0}], ids=str
)
def test_missing_bricks_are_passed_over_and_a_heavy_chain_is_no_jam(world):
    assert assert_finishes(match_with(**world), TWO_BRICKS)["failed_picks"] == 0


def test_a_wrong_start_corner_costs_seconds():
    match = match_with(
        bricks=ONE_BRICK,
        settings={"localiser.start_corner": "green-red"},
        start_corner="yellow-blue",
    )
    assert assert_finishes(match, ONE_BRICK)["seconds"] < 22


def test_in_the_gym_it_learns_its_mount_and_saves_a_file_that_it_can_read(tmp_path):
    file = tmp_path / "new" / "learned.yaml"
    values = in_world(GYM, {"sim.seed": 7, "localiser.learned_file": str(file)})
    match = far_match(settings=values)
    assert assert_finishes(match, {5: Colour.RED}, contacts=1)["within_3_sigma"] > 0.99
    assert match.host.call("localiser/save") == (True, f"wrote {file}")
    learned, sim = checked(read_parameters(file, declarations(AllSettings()))), match.settings.sim
    for name in ("tilt", "yaw", "roll"):
        true = getattr(sim.truth.camera, name)
        assert getattr(learned.robot.camera, name) == pytest.approx(true, abs=0.012)
    assert learned.vision.stamp_delay == pytest.approx(sim.stamp_delay, abs=0.012)
    assert 2.0 < learned.chassis.grip < 7.5 * sim.wheel_friction


def test_a_floor_like_ice_is_named():
    reason = ending(match_with(wheel_friction=0.1))["reason"]
    assert ("slippery" in reason, "blocked" in reason) == (True, False)


def spare_red_brick(match):
    bricks = match.world.scene.bricks
    return max(range(len(bricks)), key=lambda n: (bricks[n].colour is Colour.RED, bricks[n].pose.x))


def test_a_stray_brick_that_comes_into_view_is_driven_round():
    match = match_with(bricks={8: Colour.RED}, settings={"mission.speed": 1.4})
    play_to(match, lambda: heard(match, topics.ODOM).twist.vx > 1.3)
    move_brick(match.world, spare_red_brick(match), *match.referee.robot_pose().apply((2.5, 0.0)))
    report = ending(match)
    assert (report["outcome"], report["brick_contacts"]) == ("done", 0)


def test_a_brick_that_already_lies_in_its_cell_is_used():
    match = match_with(bricks={8: Colour.RED})
    move_brick(match.world, spare_red_brick(match), *cell_centre(8))
    assert_finishes(match, {8: Colour.RED})
    assert [cell_at(brick.x, brick.y) for brick in match.referee.floor_bricks()].count(8) == 1


def test_a_brick_that_vanishes_as_it_is_laid_is_not_claimed_and_is_laid_again():
    match = match_with(bricks=ONE_BRICK)
    play_to(
        match,
        lambda: (
            "laying" in activity(match)
            and heard(match, topics.ARM_STATE).phase == "raising"
            and not heard(match, topics.ARM_STATE).bricks
        ),
    )
    move_brick(match.world, int(match.referee._taken.argmax()), 8.9, 8.9)
    run_to(match, match.world.time + 1.5)
    assert heard(match, topics.MISSION_STATE).laid == ()
    assert assert_finishes(match, ONE_BRICK)["taken"] == 2


def test_the_walls_of_a_map_are_driven_round(tmp_path):
    pixels = [
        ["0" if 4 <= row < 16 and 20 <= column < 22 else "255" for column in range(40)]
        for row in range(40)
    ]
    rows = "\n".join(" ".join(row) for row in reversed(pixels))
    (tmp_path / "wall.pgm").write_text(f"P2 40 40 255\n{rows}\n")
    (file := tmp_path / "wall.yaml").write_text(
        "{image: wall.pgm, resolution: 0.1, origin: [0, 0.3, 0]}"
    )
    match = match_with(bricks={52: Colour.BLUE}, settings={"console.map": str(file)})
    report = ending(match)
    assert (report["outcome"], report["castle_contacts"]) == ("done", 0)
    assert (
        min(max(abs(x - 2.1) - 0.1, abs(y - 1.3) - 0.6) for x, y in match.referee.tracks[0]) > 0.26
    )


def test_a_shoved_robot_stops_finds_itself_and_goes_on():
    match = match_with(bricks={46: Colour.BLUE})
    play_to(match, lambda: "laying" in activity(match) and match.referee.robot_pose().y > 2.2)
    happen(match, "shove -200 0 0.3")
    play_to(match, lambda: "stopping" in activity(match))
    assert "pushed" in activity(match)
    assert_finishes(match, {46: Colour.BLUE})


def test_a_robot_that_is_started_far_from_where_it_is_told_finds_itself_before_it_drives():
    match = match_with(bricks=ONE_BRICK, start_error="1.4 1.4 0.5")
    run_to(match, 0.03)
    match.host.publish(topics.ARM_REQUEST, ArmRequest(1, ArmAction.HOME))
    assert_finishes(match, ONE_BRICK)


def test_one_that_sees_that_it_is_in_no_corner_does_not_lower_its_gripper_blindly():
    match = match_with(start_error="3.27 3.27 0.0")
    report = ending(match)
    assert (report["castle_contacts"], "home the arm" in report["reason"]) == (0, True)
    assert math.dist(match.referee.tracks[0][0], match.referee.tracks[0][-1]) < 0.01


@pytest.mark.parametrize("name", ["vision", "localiser", "mission", "chassis", "arm", "guard"])
def test_after_a_restart_play_goes_on_and_no_cell_is_laid_twice(name):
    bricks = TWO_BRICKS | {42: Colour.BLUE}
    match = match_with(bricks=bricks)
    play_to(match, lambda: len(heard(match, topics.MISSION_STATE).laid) == 1)
    happen(match, f"restart {name}")
    run_to(match, match.world.time + 2.5)
    report = ending(match)
    assert (report["outcome"], report["castle_contacts"]) == ("done", 0)
    assert (laid(match), set(report["robots"][0]["laid"])) == (bricks, bricks.keys())
    assert report["taken"] <= 3 + (name == "arm")  # homing empties the jaws


def test_a_restarted_chassis_waits_until_it_is_enabled():
    match = match_with(bricks=ONE_BRICK)
    play_to(match, lambda: heard(match, topics.ARM_STATE).phase == "gripping")
    happen(match, "restart chassis")
    run_to(match, match.world.time + 2.003)
    match.host.call("chassis/enable", False)
    run_to(match, match.world.time + 2.0)
    assert (activity(match), speed(match) < 0.05) == ("waiting: the chassis is not enabled", True)
    match.host.call("chassis/enable", True)
    assert_finishes(match, ONE_BRICK)


def test_a_restarted_planner_is_told_what_is_laid():
    match = Match(
        BOARD, checked(simulated({"sim.board": 2})), events=[Event.parse("27 restart planner")]
    )
    run_to(match, 27.0)
    plan, done = match.host["planner"].published, heard(match, topics.MISSION_STATE).laid
    run_to(match, 31.0)
    again = match.host["planner"].published
    assert (done != (), again.laid >= set(done), again.bricks) == (True, True, plan.bricks)
    assert heard(match, topics.MISSION_STATE).stage is Stage.PLAYING


def test_a_paused_mission_stays_paused_after_a_restart():
    match = match_with("7 restart mission")
    run_to(match, 5.0)
    match.host.call("mission/pause")
    run_to(match, 11.0)
    assert (heard(match, topics.MISSION_STATE).stage, speed(match) < 0.05) == (Stage.WAITING, True)


def test_a_mission_that_restarts_during_an_emergency_stop_is_not_set_off_by_the_reset():
    match = match_with("5 restart mission")
    run_to(match, 6.0)
    match.host.call("estop")
    run_to(match, 8.0)
    match.host.call("estop/reset")
    run_to(match, 9.5)
    assert (heard(match, topics.MISSION_STATE).stage, speed(match) < 0.05) == (Stage.WAITING, True)
