"""The planner node's advice service."""

from phone_rig import BOARD_2
from rm_robot.msg import Advice, Castle, Colour, Move, Pile, Road
from rm_robot.srv import Advise

from rm_planner.adviser.ros import ADVICE
from rm_planner.rules import Side

RED_ROAD = Road(colour=Colour.RED, cells=[19, 11, 3])
POSITION = {
    "castles": [Castle(cell=27, colours=[Colour.RED], layers=3)],
    "roads": [RED_ROAD],
    "piles": [Pile(cell=4, bricks=[Colour.RED] * 2)],
    "carried_home": 2,
}


def ask(graph, fields):
    return graph.call("planner/advise", Advise.Request(**fields), Advise)


def test_the_planner_advises_on_a_given_position_or_its_own_plan_and_refuses_nonsense(graph):
    graph.start("planner")
    question = POSITION | {"side": Advice.ATTACKERS, "seconds_left": 3.0, "attacker": 11}
    answer = ask(graph, question)
    assert answer.success
    assert "take 1 red from cell 19" in answer.message
    advice = answer.advice
    assert (advice.move.action, advice.move.bricks, *advice.order) == (Move.TAKE, ["red"], 19)
    assert (advice.defenders, advice.attackers, advice.exact) == (11, 4, True)
    assert advice.feared.action == Move.NONE
    assert graph.latest(ADVICE) == ADVICE.read(advice)

    for fields, cause in (
        ({"side": "defenders"}, "no layout yet"),
        (question | {"roads": [Road(colour="blue", cells=[27])]}, "cell 27 is given twice"),
        (question | {"roads": [Road(colour="rde", cells=[1])]}, "rde"),
        (question | {"roads": [RED_ROAD] * 65}, "at most 64"),
        (question | {"seconds": 60.0}, "seconds must be a number from 0 to 5"),
        (question | {"side": ""}, "side"),
    ):
        answer = ask(graph, fields)
        assert (answer.success, cause in answer.message) == (False, True), answer.message

    assert graph.set_parameter("planner", "castles", " ".join(map(str, BOARD_2))).successful
    assert ask(graph, {"side": "defenders", "nodes": 2000}).success
    advice = graph.latest(ADVICE, lambda advice: advice.side is Side.DEFENDERS)
    assert (advice.move.action, advice.feared.action) == ("build", "take")
    assert (advice.move.seconds_left, advice.feared.seconds_left) == (360, 240)
