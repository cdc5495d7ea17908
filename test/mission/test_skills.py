"""Skills as goals: an id, progress, a result and cancel."""

import math

import pytest
from ideal_field import IdealField

from rm_common import topics
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import FieldPlan, Outcome, Progress, SkillKind, SkillRequest
from rm_common.supply import START_POSES
from rm_planner.board import builtin_board

GO_TO, PICK, PLACE, STACK, CANCEL = SkillKind
PLAN = FieldPlan(builtin_board(2).castles, {}, ())
FAR = Pose(4.665, 6.531, math.pi / 2)


class Client:
    def __init__(self):
        self.field = IdealField(PLAN, [START_POSES["yellow-blue"]], start=False)
        (self.robot,), self.answers = self.field.robots, []
        self.robot.host.tap(topics.SKILL_PROGRESS, self.answers.append)

    def send(self, request, seconds=0.0):
        self.robot.host.publish(topics.SKILL_REQUEST, request)
        self.field.step()
        self.field.play_until(self.field.time + seconds)
        return self.answers[-1]

    def do(self, request):
        return self.send(request, 60.0)


@pytest.mark.parametrize("goal", [FAR, Pose(2.799, 3.732, 0.7)])
def test_go_to_ends_at_rest_on_its_pose(goal):
    client = Client()
    client.do(SkillRequest(7, GO_TO, goal))
    assert client.answers == [Progress(7, Outcome.RUNNING), Progress(7, Outcome.SUCCEEDED)]
    error = client.robot.pose.relative_to(goal)
    assert (error.x, error.y, error.yaw) == pytest.approx((0, 0, 0), abs=0.015)


def test_bricks_are_picked_and_placed_last_in_first_out():
    client = Client()
    requests = [SkillRequest(1, PICK, colour=colour) for colour in (Colour.BLUE, Colour.YELLOW)]
    requests += [SkillRequest(2, PLACE, cell=cell) for cell in (42, 33)]
    assert [client.do(request).outcome for request in requests] == [Outcome.SUCCEEDED] * 4
    assert client.robot.laid == [(42, Colour.YELLOW), (33, Colour.BLUE)]
    assert client.robot.mission.state.laid == (42, 33)


def test_a_cancelled_goal_brakes_and_another_goals_number_cancels_nothing():
    client = Client()
    client.send(SkillRequest(7, GO_TO, FAR), 2.0)
    assert client.send(SkillRequest(8, CANCEL), 0.3).outcome is Outcome.RUNNING
    assert client.robot.twist.speed > 0.3
    assert client.do(SkillRequest(7, CANCEL)).outcome is Outcome.CANCELLED
    assert client.robot.twist.speed < 0.05
    assert math.dist(client.robot.pose.point, FAR.point) > 1.0


def test_a_second_goal_is_refused_and_the_first_goes_on():
    client = Client()
    client.send(SkillRequest(7, GO_TO, FAR), 1.0)
    assert client.send(SkillRequest(8, PICK, colour=Colour.RED)).outcome is Outcome.REFUSED
    assert client.field.play_until(60).robots[0].pose.y == pytest.approx(FAR.y, abs=0.02)
    assert client.answers[-1] == Progress(7, Outcome.SUCCEEDED)


@pytest.mark.parametrize(
    ("goal", "outcome", "reason"),
    [
        (SkillRequest(1, GO_TO, Pose(-1.0, 3.0)), Outcome.REFUSED, "inside the field"),
        (SkillRequest(1, GO_TO, Pose(3.0, 3.0, math.nan)), Outcome.REFUSED, "inside the field"),
        (SkillRequest(1, PICK), Outcome.REFUSED, "needs a colour"),
        (SkillRequest(1, PLACE, cell=64), Outcome.REFUSED, "from 0 to 63"),
        (SkillRequest(1, PLACE, cell=24), Outcome.FAILED, "cell 24 is not empty"),
        (SkillRequest(1, PLACE, cell=42), Outcome.FAILED, "no brick"),
        (SkillRequest(1, STACK, cell=42), Outcome.FAILED, "only the copilot"),
    ],
)
def test_a_goal_that_cannot_be_met_gets_the_reason(goal, outcome, reason):
    answer = Client().do(goal)
    assert answer.outcome is outcome
    assert reason in answer.reason
