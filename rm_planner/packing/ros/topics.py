"""The topics between the coordinator and its workers."""

from dataclasses import replace

from rm_common.ros import convert
from rm_common.topics import Qos, Topic, record
from rm_planner.packing.files import format_problem, parse_problem
from rm_planner.packing.problem import Problem
from rm_planner.packing.relay import Offer


def _write_problem(message: convert.Message, problem: Problem, _: convert.Context) -> None:
    message.data = format_problem(problem)


def _read_problem(message: convert.Message) -> Problem:
    return parse_problem(message.data, "the problem")


PROBLEM = Topic(
    "packing/problem", "std_msgs/msg/String", _write_problem, _read_problem, Qos.LATCHED
)
OFFERS = record("packing/offers", Offer)
BEST = replace(OFFERS, name="packing/best", qos=Qos.LATCHED)
