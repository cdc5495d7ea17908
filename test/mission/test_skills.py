"""Skills as goals, with feedback, a result and cancel."""

import math

import pytest
from ideal_field import IdealField

from rm_common import topics
from rm_common.actions import GO_TO, HOME, PICK, PLACE, PLAY, STACK, Home, Pick, Place, Play, Stack
from rm_common.field import Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.messages import FieldPlan, Outcome, Stage
from rm_common.settings import with_values
from rm_common.supply import START_POSES
from rm_planner.board import builtin_board

PLAN = FieldPlan(builtin_board(2).castles, {42: Colour.BLUE, 33: Colour.BLUE}, ())
FAR, NEAR = Pose(4.665, 6.531, math.pi / 2), Pose(2.799, 3.732, 0.7)


class Client:
    def __init__(self):
        self.field = IdealField(PLAN, [START_POSES["yellow-blue"]], start=False)
        (self.robot,) = self.field.robots

    def wait(self, seconds=60.0):
        self.field.step()
        self.field.play_until(self.field.time + seconds)

    def send(self, action, request, seconds=60.0):
        goal = self.robot.host.send_goal(action, request)
        self.wait(seconds)
        return goal

    def is_at(self, pose):
        error = self.robot.pose.relative_to(pose)
        return (error.x, error.y, error.yaw) == pytest.approx((0, 0, 0), abs=0.015)


@pytest.mark.parametrize("pose", [FAR, NEAR])
def test_go_to_gives_feedback_and_ends_at_rest_on_its_pose(pose):
    client = Client()
    goal = client.send(GO_TO, pose, 2.0)
    assert goal.running
    assert goal.feedback.activity == f"driving to {pose.x:.2f}, {pose.y:.2f}"
    assert math.dist(goal.feedback.pose.point, client.robot.pose.point) < 0.15
    client.wait()
    assert goal.outcome is Outcome.SUCCEEDED
    assert client.is_at(pose)


def test_bricks_are_picked_and_placed_last_in_first_out():
    client = Client()
    goals = [(HOME, Home()), (PICK, Pick(Colour.BLUE)), (PICK, Pick(Colour.YELLOW))]
    goals += [(PLACE, Place(cell)) for cell in (42, 33)]
    assert [client.send(*goal).outcome for goal in goals] == [Outcome.SUCCEEDED] * 5
    assert client.robot.laid == [(42, Colour.YELLOW), (33, Colour.BLUE)]
    assert client.robot.mission.state.laid == (42, 33)
    assert client.send(PLACE, Place(42)).reason == "cell 42 holds a brick already"


def test_a_sixth_brick_is_refused():
    client = Client()
    goals = [client.send(PICK, Pick(Colour.BLUE)) for _ in range(6)]
    assert [goal.reason for goal in goals] == [""] * 5 + ["the store is full"]


@pytest.mark.parametrize("goal", [(GO_TO, FAR), (PLAY, Play())])
def test_a_cancelled_goal_brakes(goal):
    client = Client()
    goal = client.send(*goal, 0.6)
    assert client.robot.twist.speed > 0.3
    goal.cancelling = True
    client.wait()
    assert goal.outcome is Outcome.CANCELLED
    assert client.robot.twist.speed < 0.05
    assert math.dist(client.robot.pose.point, FAR.point) > 1.0
    assert not client.robot.bricks


def test_another_skill_is_refused_and_the_first_goes_on():
    client = Client()
    first, second = client.send(GO_TO, FAR, 1.0), client.send(PICK, Pick(Colour.RED))
    assert second.outcome is Outcome.REFUSED
    assert second.reason == "the robot is busy driving to 4.67, 6.53"
    assert first.outcome is Outcome.SUCCEEDED


def test_the_latest_drive_takes_the_place_of_the_others():
    client = Client()
    goals = [
        client.send(GO_TO, pose, seconds) for pose, seconds in ((FAR, 2), (FAR, 0), (NEAR, 60))
    ]
    assert [goal.reason for goal in goals] == ["a new goal took its place"] * 2 + [""]
    assert client.is_at(NEAR)


@pytest.mark.parametrize("service", ["mission/pause", "mission/abort"])
def test_a_drive_that_waits_for_its_turn_does_not_outlast_a_pause(service):
    client = Client()
    goals = [client.send(GO_TO, FAR, 2.0), client.send(GO_TO, NEAR, 0.0)]
    client.robot.host.call(service)
    client.wait()
    client.wait()
    assert not any(goal.running or goal.outcome is Outcome.SUCCEEDED for goal in goals)
    assert client.robot.mission.stage is not Stage.PLAYING


def test_a_goal_pose_drives_the_robot_but_ends_no_match():
    client = Client()
    client.robot.host.publish(topics.GOAL_POSE, NEAR)
    client.wait()
    assert client.is_at(NEAR)
    match = client.send(PLAY, Play(), 1.0)
    client.robot.host.publish(topics.GOAL_POSE, FAR)
    client.wait()
    assert client.robot.host.complaints == {"the mission is already playing": 1}
    assert (match.outcome, len(client.robot.laid)) == (Outcome.SUCCEEDED, 2)


def test_the_goal_of_a_match_outlasts_a_change_of_speed():
    client = Client()
    goal, mission = client.send(PLAY, Play(), 1.0), client.robot.mission
    mission.configure(with_values(mission.settings, {"speed": 1.0}))
    client.wait()
    assert (goal.outcome, len(client.robot.laid)) == (Outcome.SUCCEEDED, 2)


@pytest.mark.parametrize(
    ("action", "wish", "reason"),
    [
        (GO_TO, Pose(-1.0, 3.0), "inside the field"),
        (GO_TO, Pose(3.0, 3.0, math.nan), "inside the field"),
        (GO_TO, Pose(*cell_centre(24)), "the robot would hit the castle in cell 24"),
        (PLACE, Place(64), "there is no cell 64"),
        (PLACE, Place(24), "cell 24 holds a castle"),
        (PLACE, Place(42), "the robot holds no brick"),
        (STACK, Stack(42), "no node offers stack"),
    ],
)
def test_a_goal_that_cannot_be_met_is_refused_with_the_reason(action, wish, reason):
    goal = Client().send(action, wish, 0.0)
    assert goal.outcome is Outcome.REFUSED
    assert reason in goal.reason
