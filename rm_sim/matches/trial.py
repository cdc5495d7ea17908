"""One robot builds a castle and takes it apart again, on a field with little else on it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rm_common import topics
from rm_common.field import Colour
from rm_common.messages import Occupation, Outcome
from rm_common.raid import Order, Task
from rm_common.runtime.component import goal_id
from rm_planner.adviser import Build, Take, Unload
from rm_sim.bricklayer.settings import AllSettings
from rm_sim.matches.layout import after_stage_one, scene_of
from rm_sim.matches.stage_two import StageTwo

COLOUR = Colour.YELLOW
_NEARBY = 4.0  # m from the start; further supply bricks would only slow the physics
_TIMEOUT = 90.0  # s for a move
_WAKING, _SETTLING = 0.2, 0.3  # s


class Moment(NamedTuple):
    time: float
    doing: Occupation
    aboard: int  # bricks
    moves_done: int


class Trial:
    """The robot takes the driver's orders, with no opponent, blackout or end of time."""

    def __init__(
        self,
        settings: AllSettings,
        seed: int,
        castles: Sequence[int] = (),
        roads: Sequence[int] = (),
    ) -> None:
        random, starts = np.random.default_rng(seed), [settings.sim.start]
        cells = dict.fromkeys(castles, COLOUR), dict.fromkeys(roads, COLOUR)
        scene = scene_of(after_stage_one(*cells), starts, settings.sim, random)
        near = [
            (slot, layer)
            for slot, layer in zip(scene.bricks, scene.layers, strict=True)
            if math.dist(slot.pose.point, starts[0].point) < _NEARBY
        ]
        bricks, layers = zip(*near, strict=True)
        scene = replace(scene, bricks=bricks, layers=layers)
        self.match = StageTwo(scene, settings, random, clock=None)
        self.referee, self.host = self.match.referee, self.match.host
        self.moments: list[Moment] = []
        self.on_moment: Callable[[Moment], None] = lambda _: None
        self._moves_done = 0
        self.run(_WAKING)

    def run(self, seconds: float) -> None:
        end = self.match.world.time + seconds
        while self.match.world.time < end:
            self.match.tick()

    def play(self, move: Build | Take | Unload) -> str:
        """Order a move. Once the bricks have settled, it says what went wrong, if anything."""
        world, latest, number = self.match.world, self.host.latest, goal_id()
        task = Task(type(move).__name__.lower())
        self.host.publish(topics.ORDER, Order(number, task, **vars(move)))
        deadline, ended = world.time + _TIMEOUT, False
        while not ended:
            if world.time > deadline:
                return f"it takes too long to {latest[topics.MISSION_STATE].activity}"
            self.run(topics.ODOM.period)
            order = latest[topics.COPILOT_STATE].order
            ended = order.request == number and order.outcome is not Outcome.RUNNING
            self._moves_done += ended
            doing, aboard = latest[topics.MISSION_STATE].occupation, latest[topics.ARM_STATE].bricks
            self.moments.append(Moment(world.time, doing, len(aboard), self._moves_done))
            self.on_moment(self.moments[-1])
        self.run(_SETTLING)
        return str(order.reason)
