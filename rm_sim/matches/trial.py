"""One robot builds a castle and takes it apart again, on a field with little else on it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rm_common import topics
from rm_common.field import Colour
from rm_common.messages import Occupation, Stage
from rm_mission.stage_two.copilot import Deed
from rm_planner.adviser import Move
from rm_planner.rules import Side
from rm_sim.bricklayer.settings import AllSettings
from rm_sim.matches.layout import after_stage_one
from rm_sim.matches.stage_two import StageTwo

COLOUR = Colour.YELLOW
_NEARBY = 4.0  # m from the start; further supply bricks would only slow the physics
_TIMEOUT = 90.0  # s for a move
_SETTLING = 0.3  # s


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
        scene = after_stage_one(*cells, starts, settings.sim, random)
        near = [
            (slot, layer)
            for slot, layer in zip(scene.bricks, scene.layers, strict=True)
            if math.dist(slot.pose.point, starts[0].point) < _NEARBY
        ]
        bricks, layers = zip(*near, strict=True)
        scene = replace(scene, bricks=bricks, layers=layers)
        self.match = StageTwo(scene, settings, random, clock=-1000.0)
        self.referee, self.host = self.match.referee, self.match.teams[Side.DEFENDERS][0].host
        self.host["copilot"].takes_advice = False
        self.moments: list[Moment] = []
        self.on_moment: Callable[[Moment], None] = lambda _: None

    def play(self, move: Move) -> Deed:
        """Order a move, and say how it went once the bricks have settled."""
        match, copilot = self.match, self.host["copilot"]
        start, done = match.clock, len(copilot.deeds)
        copilot.orders.append(move)
        while len(copilot.deeds) == done:
            match.play_until(match.clock + topics.ODOM.period)
            aboard, doing = len(self.host.latest[topics.ARM_STATE].bricks), copilot.state.occupation
            self.moments.append(Moment(match.clock, doing, aboard, len(copilot.deeds)))
            self.on_moment(self.moments[-1])
            if copilot.stage is Stage.FAILED or match.clock > start + _TIMEOUT:
                return Deed(move, start, match.clock, f"stopped: {copilot.activity}")
        match.play_until(match.clock + _SETTLING)
        deed: Deed = copilot.deeds[-1]
        return deed
