"""Advice for both sides of stage two. See docs/stage-two.md.

    situation = Situation.at(Position.after_stage_one(castles, laid))
    game = Game(TimeModel())
    while (side := situation.to_move) is not None:
        advice = advise(situation, side, Budget(nodes=5000), game.times)
        situation = game.play(situation, side, advice.move)
    print(situation.position.scores())

A robot that carries out the moves need not use `Game.play`: whenever it is free, it can describe
what it knows in a new `Situation`.
"""

from rm_planner.adviser.advice import Advice, Step
from rm_planner.adviser.game import Game
from rm_planner.adviser.moves import Build, Move, Take, Unload, Wait
from rm_planner.adviser.search import Budget, advise, warm_up
from rm_planner.adviser.situation import RobotState, Situation
from rm_planner.adviser.times import TimeModel

__all__ = [
    "Advice",
    "Budget",
    "Build",
    "Game",
    "Move",
    "RobotState",
    "Situation",
    "Step",
    "Take",
    "TimeModel",
    "Unload",
    "Wait",
    "advise",
    "warm_up",
]
