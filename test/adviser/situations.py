"""Seeded situations for the adviser's tests."""

import random

from rm_common.field import Colour, cell_centre
from rm_planner.adviser import RobotState, Situation
from rm_planner.rules import Pile, Position

BLUE, GREEN, RED, YELLOW = Colour


def scattered(seed, cells, count, seconds_left, most_load=2):
    """Piles of every kind on some of the cells, mostly red so that roads join."""
    dice = random.Random(seed)

    def colour():
        return dice.choice([RED, RED, RED, RED, YELLOW, YELLOW, BLUE, GREEN])

    def pile():
        tower = Pile.castle([colour(), colour()], dice.randint(2, 5))
        cut = Pile(tower.bricks[: dice.randint(2, len(tower.bricks))])
        heap = Pile(tuple(colour() for _ in range(dice.randint(2, 4))))
        wide = Pile.castle([colour()], 2, dice.randint(8, 60))
        road = Pile((colour(),))
        return dice.choices(
            [road, Pile.castle([colour()]), tower, cut, heap, wide], [8, 3, 1, 2, 1, 1]
        )[0]

    def robot(load):
        free_at = 360 - dice.randint(700 * seconds_left, 1000 * seconds_left) / 1000
        return RobotState(cell_centre(dice.choice(cells)), free_at, load)

    piles = {cell: pile() for cell in dice.sample(cells, count)}
    load = tuple(colour() for _ in range(dice.randint(0, most_load)))
    return Situation(
        Position(piles, dice.randint(0, 2), dice.randint(0, 1)), robot(()), robot(load)
    )


def red_road(seconds_left, **robots):
    """A castle on cell 27, and a road of five cells from it to the top edge and along it."""
    position = Position.after_stage_one({27: RED}, dict.fromkeys((19, 11, 3, 4, 5), RED))
    points = {name: cell_centre(cell) for name, cell in robots.items()}
    return Situation.at(position, seconds_left, **points)
