"""The game of docs/stage-two.md in plain Python, and its exhaustive minimax.

It shares only the rules and the value types with the adviser. Times are whole milliseconds.
"""

import math
from functools import cache
from itertools import groupby

from rm_common.field import CELL_SIZE, FIELD_SIZE, Colour, cell_centre
from rm_planner.adviser import Build, RobotState, Situation, Take, Unload, Wait
from rm_planner.rules import Pile, Position, Side

END = 360_000
scores = cache(Position.scores)


def ms(seconds):
    return round(1000 * seconds)


def door(point, colour):
    """The strip's inner edge, level with the nearest row or column."""
    x, y = (min(max(axis, 1.5 * CELL_SIZE), 8.5 * CELL_SIZE) for axis in point)
    near, far = CELL_SIZE, FIELD_SIZE - CELL_SIZE
    spots = {"red": (x, far), "blue": (x, near), "yellow": (near, y), "green": (far, y)}
    return spots[colour.value]


class PlainGame:
    def __init__(self, times):
        self.times = times
        self.value, self._drive = cache(self._value), cache(self._drive)

    def _value(self, situation):
        """The defenders' margin when both sides play as well as can be."""
        side = situation.to_move
        if side is None:
            return scores(situation.position).margin(Side.DEFENDERS)
        choose = max if side is Side.DEFENDERS else min
        return choose(map(self.value, self.moves(situation, side).values()))

    def moves(self, situation, side):
        """Each legal move, with the situation that follows it."""
        robot = situation.robot(side)
        waited = RobotState(robot.point, min(ms(robot.free_at) + 5000, END) / 1000, robot.load)
        found = {Wait(): situation.with_robot(side, waited)}
        kinds = [self._builds] if side is Side.DEFENDERS else [self._takes, self._unloads]
        for kind in kinds:
            for move, end, point, load, changes, carried in kind(situation):
                if end <= END:
                    old = situation.position
                    piles = {**old.piles, **{cell: Pile(now) for cell, now in changes.items()}}
                    piles = {cell: pile for cell, pile in piles.items() if pile.bricks}
                    position = Position(piles, old.home + carried[0], old.astray + carried[1])
                    after = Situation(position, situation.defender, situation.attacker)
                    found[move] = after.with_robot(side, RobotState(point, end / 1000, load))
        return found

    def _drive(self, start, goal):
        return ms(self.times.drive(math.dist(start, goal)))

    def _near(self, robot, handling):
        """Only to save time: the other cells are too far for any work there to end in time."""
        spare = END - ms(robot.free_at + handling) + 10
        return [cell for cell in range(64) if self._drive(robot.point, cell_centre(cell)) <= spare]

    def _reachable(self, situation, cells=range(64)):
        for cell in cells:
            pile = situation.position.piles.get(cell, Pile(()))
            if pile.studs == 16 and len(pile.bricks) <= 2 * self.times.most_layers:
                yield cell, pile.bricks

    def _builds(self, situation):
        times, piles = self.times, situation.position.piles
        used = [brick for _, bricks in self._reachable(situation) for brick in bricks]
        used += situation.attacker.load
        least = times.pick + min(times.place, times.stack)
        for cell, below in self._reachable(situation, self._near(situation.defender, least)):
            here, half = cell_centre(cell), below[len(below) // 2 * 2 :]
            options = {
                half + (colour,) * (2 * layers - len(below) - len(half))
                for colour in Colour
                for layers in range(2, times.most_layers + 1)
                if 2 * layers > len(below)
            }
            options = {added for added in options if Pile(below + added).is_castle}
            if not below:
                beside = (
                    pile for at, pile in piles.items() if math.dist(here, cell_centre(at)) < 1
                )
                options |= {(colour,) for pile in beside for colour in pile.colours}
            for added in options:
                if any(used.count(colour) + added.count(colour) > 64 for colour in set(added)):
                    continue
                now, point = ms(situation.defender.free_at), situation.defender.point
                for colour, run in groupby(added):
                    count = len(list(run))
                    for done in range(0, count, times.capacity):
                        load, spot = min(times.capacity, count - done), door(here, colour)
                        now += self._drive(point, spot) + self._drive(spot, here)
                        now += load * ms(times.pick) + (load - 1) * ms(times.stow)
                        point = here
                now = _after(situation.attacker, here, now) + (len(added) - 1) * ms(times.stack)
                now += ms(times.stack if below else times.place)
                move = Build(cell, added, len(below + added) // 2)
                yield move, now, here, (), {cell: below + added}, (0, 0)

    def _takes(self, situation):
        times, robot = self.times, situation.attacker
        near = self._near(robot, min(times.pick, times.prise))
        for cell, bricks in self._reachable(situation, near):
            here = cell_centre(cell)
            for count in range(1, min(len(bricks), times.capacity - len(robot.load)) + 1):
                taken, left = bricks[::-1][:count], bricks[:-count]
                now = ms(robot.free_at) + self._drive(robot.point, here)
                now = _after(situation.defender, here, now)
                now += (count - 1) * ms(times.prise + times.stow)
                now += ms(times.prise if left else times.pick)
                yield Take(cell, taken), now, here, robot.load + taken, {cell: left}, (0, 0)

    def _unloads(self, situation):
        times, robot = self.times, situation.attacker
        everything = robot.load[::-1]
        for strip in Colour:
            runs = [tuple(run) for colour, run in groupby(everything)]
            matching = runs[0] if runs and runs[0][0] is strip else ()
            for bricks in {everything, matching} - {()}:
                spot, count, home = door(robot.point, strip), len(bricks), bricks.count(strip)
                now = ms(robot.free_at) + self._drive(robot.point, spot)
                now += count * ms(times.place) + (count - 1) * ms(times.stow)
                yield (
                    Unload(strip, bricks),
                    now,
                    spot,
                    robot.load[:-count],
                    {},
                    (home, count - home),
                )


def _after(other, point, now):
    return max(now, ms(other.free_at)) if math.dist(other.point, point) < 0.01 else now
