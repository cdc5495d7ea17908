"""Whatever the operator does to the simulated robot, the console's marks match the field."""

import math
import random

import pytest
from console_rig import operator

from rm_common.field import CELL_SIZE, Colour, cell_at
from rm_common.geometry import Pose
from rm_common.messages import Stage
from rm_common.supply import BRICK_SPACING, supply_pose
from rm_console.phone.placements import ACROSS_A_LINE, NEAR_A_LINE

AT_THE_SUPPLY = supply_pose(Colour.BLUE, BRICK_SPACING / 2, 1.3)
NEAR, NEXT = 60, 61  # free cells beside the blue supply


@pytest.fixture
def desk(tmp_path):
    """With a blue brick in the jaws."""
    with operator(tmp_path, AT_THE_SUPPLY) as desk:
        desk.do("align", "pick")
        yield desk


def test_a_brick_across_a_line_is_in_no_cell_and_is_marked_once_it_is_moved(desk):
    desk.bring_gripper_to(NEAR, beyond=CELL_SIZE / 2)
    desk.do("place")
    assert desk.check() == {}
    assert desk.console.match["news"]["text"] == ACROSS_A_LINE
    desk.do("pick")
    desk.bring_gripper_to(NEXT)
    desk.do("place")
    assert desk.check() == {NEXT: ["blue"]}


def test_one_of_two_bricks_in_a_cell_is_picked_up_and_the_other_stays(desk):
    desk.bring_gripper_to(NEXT, beyond=0.2)
    desk.do("place")
    desk.drive_to(desk.referee.robot_pose().compose(Pose(-0.5)))
    desk.drive_to(AT_THE_SUPPLY.compose(Pose(0.0, -BRICK_SPACING)))
    desk.do("align", "pick")
    desk.bring_gripper_to(NEXT, beyond=-0.2)
    desk.do("place")
    assert desk.check() == {NEXT: ["blue", "blue"]}
    desk.do("pick")
    assert desk.check() == {NEXT: ["blue"]}


def test_home_is_refused_with_a_brick_in_the_jaws(desk):
    assert desk.tap("arm", action="home") == "the gripper holds a brick; place or stow it first"
    desk.settle()
    assert desk.status.arm.holding


@pytest.mark.parametrize(("beyond", "correction"), [(0.325, "unmark"), (0.345, "mark")])
def test_a_brick_close_to_a_line_asks_for_a_look_and_still_counts_as_taken(
    desk, beyond, correction
):
    desk.bring_gripper_to(NEAR, beyond=beyond)
    desk.do("place")
    assert desk.console.match["news"]["text"] == NEAR_A_LINE
    assert desk.tap(correction, cell=NEAR) is None
    assert len(desk.console.match_state.strays) + len(desk.marks()) == 1


def test_the_guard_knows_a_brick_that_was_just_laid_before_the_camera_does(desk):
    desk.bring_gripper_to(NEAR)
    desk.tap("arm", action="place")
    desk.until(lambda: desk.status.arm.phase == "raising")
    desk.drive_to(desk.referee.robot_pose().compose(Pose(0.9)), patience=2.0)
    assert (desk.check(), desk.referee.contacts.counts["brick"]) == ({NEAR: ["blue"]}, 0)


def test_a_gripper_that_a_stop_has_left_down_rises_before_the_robot_drives(desk):
    desk.bring_gripper_to(NEAR)
    desk.do("place")
    desk.tap("arm", action="pick")
    desk.until(lambda: desk.status.arm.phase == "gripping")
    desk.tap("stop")
    desk.wait(0.3)
    desk.do("reset")
    assert not desk.status.arm.raised
    desk.drive_to(desk.referee.robot_pose().compose(Pose(0.0, 0.6)))
    assert (desk.check(), desk.referee.contacts.counts["brick"]) == ({NEAR: ["blue"]}, 0)


def laying(desk, phase):
    assert desk.tap("play") is None
    mission = lambda: desk.status.mission  # noqa: E731
    desk.until(lambda: mission().activity.startswith("laying") and desk.status.arm.phase == phase)
    return int(mission().activity.split()[-1])


def test_a_brick_that_is_released_as_the_stop_comes_is_marked_and_outlasts_a_restart(tmp_path):
    with operator(tmp_path) as desk:
        cell = laying(desk, "releasing")
        desk.tap("stop")
        desk.wait(0.5)
        desk.do("reset")
        assert list(desk.check()) == [cell]
        desk.shut_down()
        desk.start_up()
        desk.wait(0.5)
        assert list(desk.check()) == [cell]


def test_a_brick_that_is_laid_by_hand_after_a_stop_marks_its_own_cell_only(tmp_path):
    with operator(tmp_path) as desk:
        meant = laying(desk, "lowering")
        desk.tap("stop")
        desk.wait(0.5)
        desk.do("reset")
        desk.drive_to(desk.referee.robot_pose().compose(Pose(-CELL_SIZE)))
        desk.do("place")
        (cell,) = desk.check()
        assert cell != meant
        assert desk.tap("play") is None
        desk.until(lambda: len(desk.marks()) == 3)
        desk.tap("pause")
        desk.until(lambda: desk.status.mission.stage is not Stage.PLAYING)
        desk.settle()
        assert cell in desk.check()
        assert (meant in desk.status.mission.laid) == (meant in desk.truth())


def act_at_random(desk, dice):
    """One thing that an operator might try, which a stop or a restart may cut short."""
    arm, here, seen = desk.status.arm, desk.referee.robot_pose(), len(desk.notices)
    if not arm.homed:
        desk.tap("arm", action="home")
    elif dice.random() < 0.15:
        desk.tap("arm", action=dice.choice(["home", "pick", "stow", "fetch", "place"]))
    elif arm.holding:
        spot = Pose(dice.uniform(4.0, 5.8), dice.uniform(1.3, 2.4), dice.uniform(-math.pi, math.pi))
        desk.drive_to(spot, patience=6.0)
        desk.tap("arm", action="place")
    else:
        bricks = [b for b in desk.referee.floor_bricks() if math.dist((b.x, b.y), here.point) < 2.5]
        brick = dice.choice([b for b in bricks if cell_at(b.x, b.y) is not None] * 4 + bricks)
        sides = (
            Pose(brick.x, brick.y, brick.yaw + turn).compose(Pose(-0.8)) for turn in (0, math.pi)
        )
        on_the_field = (side for side in sides if side.y > 0.7)
        desk.drive_to(min(on_the_field, key=lambda side: math.dist(side.point, here.point)), 6.0)
        desk.tap("align")
        desk.settle()
        desk.tap("arm", action="pick")
    desk.wait(dice.uniform(0.0, 1.2))
    mishap = dice.choice(["none", "stop", "restart"])
    if mishap == "stop":
        desk.tap("stop")
        desk.wait(dice.uniform(0.1, 1.0))
        desk.tap("reset")
    elif mishap == "restart":
        desk.shut_down()
        desk.wait(dice.uniform(0.1, 2.0))
        desk.start_up()
    desk.settle()
    if desk.status.arm.homed and not desk.status.arm.raised:
        desk.do("park")  # the referee counts a brick as taken once it is lifted
    if NEAR_A_LINE in list(desk.notices.values())[seen:]:
        look_and_correct(desk)


def look_and_correct(desk):
    cell = cell_at(*desk.status.brick_moves.moves[-1].pose.point)
    marked, true = (len(piles.get(cell, ())) for piles in (desk.marks(), desk.truth()))
    if marked != true:
        desk.tap(
            **{"name": "mark", "colour": "blue"} if marked < true else {"name": "unmark"}, cell=cell
        )


@pytest.mark.parametrize("seed", range(2))
def test_random_hand_actions_stops_and_restarts_end_with_the_referees_marks(tmp_path, seed):
    dice = random.Random(seed)
    with operator(tmp_path, AT_THE_SUPPLY, seed) as desk:
        for _ in range(12):
            act_at_random(desk, dice)
            desk.check()
        assert desk.referee.score().taken > 0


def test_the_mission_skips_a_cell_that_is_marked_under_way(tmp_path):
    with operator(tmp_path) as desk:
        assert desk.tap("play") is None
        desk.until(lambda: desk.status.mission.activity.startswith("laying"))
        taken = int(desk.status.mission.activity.split()[-1])
        assert desk.tap("mark", cell=taken) is None
        desk.until(lambda: len(desk.truth()) == 2 and len(desk.marks()) == 3)
        assert desk.marks().keys() - desk.truth().keys() == {taken}
        assert desk.referee.castle_contacts == 0

        laid = min(desk.truth())
        assert desk.tap("unmark", cell=laid) is None
        desk.until(lambda: laid not in desk.status.mission.laid)


def test_a_rematch_gives_a_fresh_field(tmp_path):
    with operator(tmp_path, AT_THE_SUPPLY) as desk:
        desk.do("align", "pick")
        desk.bring_gripper_to(NEAR)
        desk.do("place")
        assert desk.check() == {NEAR: ["blue"]}
        for command, expected in (("rematch", {}), ("undo", {NEAR: ["blue"]})):
            assert desk.tap(command) is None
            desk.await_new_field()
            assert desk.marks() == desk.truth() == expected
