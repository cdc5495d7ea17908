"""The rules that every host keeps, shown on the lockstep one."""

import itertools
import sys
from collections import defaultdict

import pytest

from rm_common import topics
from rm_common.errors import InputError
from rm_common.geometry import Pose, Twist
from rm_common.messages import FieldPlan, Mode, Odometry
from rm_common.runtime.component import Component, Spec, Throttle, reply
from rm_common.runtime.lockstep import Lockstep
from rm_planner.board import builtin_board
from rm_robots.bricklayer.components import CHASSIS, bricklayer
from rm_robots.shared import recorded_topics
from rm_sim.bricklayer.hardware import SimulatedRobot, set_out
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.matches.stage_one import Match


class Counter(Component):
    def __init__(self, host, settings):
        super().__init__(host, settings)
        self.steps, self.halts, self.plans = [], [], []
        host.listen(topics.ODOM, lambda _: None)
        host.listen(topics.PLAN, self.plans.append)
        host.listen(topics.BEAM, self.refuse)
        host.serve("count", lambda: reply(accepted=str(len(self.steps))))

    def refuse(self, _):
        raise InputError("no beam here")

    def step(self):
        self.steps.append(self.now)

    def halt(self, reason):
        self.halts.append(reason)


def counting(delays=None, **changes):
    sys.modules["counting"] = sys.modules[__name__]
    spec = {"inputs": (topics.ODOM, topics.PLAN, topics.BEAM), "services": ("count",), **changes}
    counter = Spec("copilot", "counting:Counter", object, beat=topics.ODOM, **spec)
    return Lockstep([counter], checked({}), delays or {})


def beat(host, *stamps):
    for stamp in stamps:
        host.advance(stamp)
        host.publish(topics.ODOM, Odometry(stamp, Pose(), Twist()))
        host.step()


def test_when_time_goes_back_a_component_is_halted_and_made_afresh_with_what_still_holds():
    host, plan = counting(), FieldPlan({}, {}, ())
    host.publish(topics.PLAN, plan)
    beat(host, 5.0, 5.02)
    first = host["copilot"]
    beat(host, 1.0)
    assert (first.steps, first.halts) == ([5.0, 5.02], ["time went back"])
    assert (host["copilot"].steps, host["copilot"].plans) == ([1.0], [plan])
    assert host.call("count").message == "1"


def test_a_component_whose_beat_stops_is_halted():
    host = counting()
    beat(host, 1.0)
    for now, halts in ((1.9, []), (2.1, ["the chassis has gone silent"])):
        host.advance(now)
        host.runners["copilot"].check_beat()
        assert host["copilot"].halts == halts


def test_a_bad_value_is_counted_and_stops_nothing():
    host = counting()
    host.publish(topics.BEAM, True)
    beat(host, 1.0)
    assert (host.complaints, host["copilot"].steps) == ({"no beam here": 1}, [1.0])


def test_a_delayed_topic_arrives_late():
    host = counting({topics.PLAN: 0.1})
    host.publish(topics.PLAN, FieldPlan({}, {}, ()))
    for now, count in ((0.08, 0), (0.1, 1)):
        beat(host, now)
        assert len(host["copilot"].plans) == count


@pytest.mark.parametrize("left_out", [{"inputs": (topics.ODOM,)}, {"services": ()}])
def test_a_component_may_use_only_what_its_robot_declares(left_out):
    with pytest.raises(AssertionError, match="copilot does not declare"):
        counting(**left_out)


def test_a_throttle_keeps_to_the_topics_rate_but_lets_news_through():
    throttle = Throttle(topics.CHASSIS_STATE)
    told = [tick for tick in range(14) if throttle.due(tick * 0.02, gist=tick > 6)]
    assert told == [0, 5, 7, 12]


def test_a_match_publishes_each_topic_at_its_declared_rate():
    match, times = Match(builtin_board(2), checked(simulated({}))), defaultdict(list)
    periodic = [t for t in recorded_topics(bricklayer(), topics.IMAGE) if t.period]
    for topic in periodic:
        match.host.tap(topic, lambda _, topic=topic: times[topic].append(match.world.time))
    while match.world.time < 1.5:
        match.tick()
    assert {topic.name for topic in times} >= {"odom", "arm/state", "localiser/state", "imu/data"}
    for topic, stamps in times.items():
        gaps = [later - sooner for sooner, later in itertools.pairwise(stamps)]
        assert max(gaps) == pytest.approx(topic.period, abs=0.003), topic.name


def test_an_emergency_stop_outlasts_a_jump_back_in_time():
    settings = checked(simulated({}))
    robot = SimulatedRobot(set_out(settings, {})[0], [CHASSIS], settings)
    robot.host.publish(topics.ESTOP, True)
    for fresh in set_out(settings, {}) + set_out(settings, {}):
        robot.hardware = fresh
        for _ in range(30):
            robot.control()
            fresh.world.step()
    state = robot.host.latest[topics.CHASSIS_STATE]
    assert state.mode is not Mode.RUNNING
    assert state.problem == "emergency stop"
