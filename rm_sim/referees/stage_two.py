"""Scores stage two from the true bricks, and counts contacts between the sides."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from rm_common.field import BRICK_HEIGHT, CELL_SIZE, FIELD_SIZE, Colour, cell_at
from rm_common.geometry import Pose
from rm_common.supply import supply_pose
from rm_mission.stage_two.blackouts import blacked_out
from rm_planner.board import Board
from rm_planner.rules import (
    CONTACT_PENALTY,
    FloorBrick,
    Pile,
    Position,
    Scores,
    Side,
    cell_of,
)
from rm_planner.rules.stage_two import BRICKS_PER_LAYER, CASTLE_BRICKS
from rm_sim.physics.studs import Studs
from rm_sim.referees.stage_one import Referee

SIDES = tuple(Side)  # in the order of the world's robots
_TICKS_PER_LOOK = 100
_DECK = 0.2  # m from the centre of a robot, within which a brick can only be aboard


class Lying(NamedTuple):
    number: int
    colour: Colour
    layer: int
    pose: Pose


def strip_at(pose: Pose) -> Colour | None:
    for colour in Colour:
        local = pose.relative_to(supply_pose(colour, 0.0, 0.0))
        if -CELL_SIZE < local.x < 0.0 and abs(local.y) < FIELD_SIZE / 2 - CELL_SIZE:
            return colour
    return None


class StageTwoReferee:
    def __init__(self, studs: Studs) -> None:
        self.world, self.studs = studs.world, studs
        self.robots = Referee(self.world, Board({}))  # for their tracks and contacts
        self.home = self.astray = 0
        self.fouls = dict.fromkeys(Side, 0)  # contacts while that side's screen was black
        self.least_distance = math.inf  # between the robots' centres
        model = self.world.model
        self._owners = model.body_rootid[model.geom_bodyid]
        self._loot: set[int] = set()  # bricks that the attackers have taken from cells

    def watch(self, clock: float) -> None:
        """Call after every tick."""
        referee, before = self.robots, self.robots.robot_contacts
        referee.watch()
        if (side := blacked_out(clock)) is not None:
            self.fouls[side] += referee.robot_contacts - before
        if self.world.ticks % _TICKS_PER_LOOK == 0 and len(referee.tracks) > 1:
            apart = math.dist(*(referee.robot_pose(number).point for number in (0, 1)))
            self.least_distance = min(self.least_distance, apart)
            self._follow_loot()

    def lying(self) -> list[Lying]:
        """Every brick that no robot grips or carries, from the floor up."""
        world, held = self.world, set().union(*self._held())
        layers = (world.data.geom_xpos[world.brick_geoms, 2] // BRICK_HEIGHT).astype(int).tolist()
        bricks = (
            Lying(number, slot.colour, layers[number], self.studs.pose(number))
            for number, slot in enumerate(world.scene.bricks)
            if number not in held or number in self.studs.below
        )
        return sorted(bricks, key=lambda brick: brick.layer)

    def in_cells(self) -> dict[int, list[Lying]]:
        cells = defaultdict(list)
        for brick in self.lying():
            pose = brick.pose
            if (cell := cell_of(FloorBrick(brick.colour, pose.x, pose.y, pose.yaw))) is not None:
                cells[cell].append(brick)
        return dict(cells)

    def position(self) -> Position:
        piles = {cell: self._pile(bricks) for cell, bricks in self.in_cells().items()}
        return Position(piles, self.home, self.astray)

    def scores(self) -> Scores:
        """After the penalties for contact."""
        scores = self.position().scores()
        defenders, attackers = (CONTACT_PENALTY * self.fouls[side] for side in SIDES)
        return Scores(scores.defenders - defenders, max(scores.attackers - attackers, 0))

    def _pile(self, bricks: list[Lying]) -> Pile:
        """A layer counts only if both of its bricks are locked to both of the layer below."""
        sound = bricks[:BRICKS_PER_LAYER]
        for first in range(BRICKS_PER_LAYER, len(bricks), BRICKS_PER_LAYER):
            below = {brick.number for brick in bricks[first - BRICKS_PER_LAYER : first]}
            layer = bricks[first : first + BRICKS_PER_LAYER]
            sound += [b for b in layer if set(self.studs.below.get(b.number, ())) == below]
            if len(sound) < first + BRICKS_PER_LAYER:
                break
        if len(sound) >= CASTLE_BRICKS:
            return Pile(tuple(brick.colour for brick in sound))
        # Too few to be taken for a castle, but with a second colour if the heap has one.
        odd = [brick for brick in bricks[CASTLE_BRICKS - 1 :] if brick.colour != bricks[0].colour]
        return Pile(tuple(brick.colour for brick in (odd[:1] + bricks)[: CASTLE_BRICKS - 1]))

    def _held(self) -> list[set[int]]:
        """For each robot, the bricks that it touches, or has just let go over a shelf."""
        world, data, held = self.world, self.world.data, []
        contacts, centres = data.contact.geom, data.geom_xpos[world.brick_geoms]
        for body in world.robot_bodies:
            touched = contacts[self._owners[contacts[:, ::-1]] == body]
            above = np.linalg.norm((centres - data.xpos[body])[:, :2], axis=1) < _DECK
            held.append(set(np.flatnonzero(np.isin(world.brick_geoms, touched) | above).tolist()))
        return held

    def _follow_loot(self) -> None:
        defenders, attackers = self._held()
        self._loot -= defenders
        self._loot |= {n for n in attackers if cell_at(*self.studs.pose(n).point) is not None}
        for number in self._loot - attackers:
            if (strip := strip_at(self.studs.pose(number))) is not None:
                self._loot.remove(number)
                right = strip is self.world.scene.bricks[number].colour
                self.home, self.astray = self.home + right, self.astray + (not right)
