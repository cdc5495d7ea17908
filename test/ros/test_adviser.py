"""The planner node's advice service."""

from phone_rig import BOARD_2
from rcl_interfaces.msg import Parameter as ParameterMessage
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.parameter import Parameter

from rm_common.field import Colour
from rm_planner.adviser.ros import ADVICE
from rm_planner.rules import Side

RED_ROAD = {
    "castles.27.colours": ["red"],
    "castles.27.layers": 3,
    "roads.red": [19, 11, 3],
    "piles.4": ["red", "red"],
    "carried.home": 2,
}


def ask(graph, values, *more):
    given = [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]
    request = SetParametersAtomically.Request(parameters=[*given, *more])
    return graph.call("planner/advise", request, SetParametersAtomically).result


def test_the_planner_advises_on_a_given_position_or_its_own_plan_and_refuses_nonsense(graph):
    graph.start("planner")
    question = RED_ROAD | {"side": "attackers", "seconds_left": 3.0, "attacker": 11}
    answer = ask(graph, question)
    assert answer.successful
    assert "take 1 red from cell 19" in answer.reason
    advice = graph.latest(ADVICE)
    assert (advice.move.action, advice.move.bricks, advice.order) == ("take", (Colour.RED,), (19,))
    assert (advice.defenders, advice.attackers, advice.exact) == (11, 4, True)
    assert advice.feared.action == "none"

    again = Parameter("side", value="defenders").to_parameter_msg()
    for values, more, cause in (
        ({"side": "defenders"}, [], "no layout yet"),
        (question | {"roads.blue": [27]}, [], "cell 27 is given twice"),
        (question | {"castles.x.layers": 2}, [], "cell must be a whole number"),
        (question | {"seconds": 60}, [], "seconds must be a number from 0 to 5"),
        (question | {"sidee": "x"}, [], "did you mean side"),
        (question, [again], "'side' is given twice"),
        (question, [ParameterMessage(name="nodes")], "'nodes' has type 0"),
    ):
        answer = ask(graph, values, *more)
        assert (answer.successful, cause in answer.reason) == (False, True), answer.reason

    assert graph.set_parameter("planner", "castles", " ".join(map(str, BOARD_2))).successful
    assert ask(graph, {"side": "defenders", "nodes": 2000}).successful
    advice = graph.latest(ADVICE, lambda advice: advice.side is Side.DEFENDERS)
    assert (advice.move.action, advice.feared.action) == ("build", "take")
    assert (advice.move.seconds_left, advice.feared.seconds_left) == (360, 240)
