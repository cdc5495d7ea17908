"""The field as a finished stage one leaves it, with its castles made of bricks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rm_common.field import Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.piles import QUARTER_TURN, STUD_PITCH, Colours, tower
from rm_common.supply import BRICKS_PER_ROW, FACING, Slot
from rm_planner.rules.stage_two import CASTLE_BRICKS
from rm_sim.physics.scene import Scene
from rm_sim.physics.set_up import match_scene
from rm_sim.settings import WorldSettings


def after_stage_one(
    castles: Mapping[int, Colour], laid: Mapping[int, Colour]
) -> dict[int, Colours]:
    roads = {cell: (colour,) for cell, colour in laid.items()}
    return {**roads, **{cell: (colour,) * CASTLE_BRICKS for cell, colour in castles.items()}}


def scene_of(
    piles: Mapping[int, Colours],
    starts: Sequence[Pose],
    settings: WorldSettings,
    random: np.random.Generator,
) -> Scene:
    """A road's brick points at its supply and lies to one side, as the robot leaves it."""
    laid = {cell: pile[0] for cell, pile in piles.items() if len(pile) == 1}

    def frame(cell: int, heading: float) -> Pose:
        x, y = random.uniform(-0.5, 0.5, 2) * settings.position_error
        turn = random.uniform(-0.5, 0.5) * settings.heading_error
        return Pose(*cell_centre(cell), heading).compose(Pose(x, y, turn))

    scene = match_scene({}, starts[0], settings, random, starts[1:])
    bricks: list[tuple[Slot, int]] = []
    for colour in Colour:
        supply = [slot for slot in scene.bricks if slot.colour is colour]
        used = list(laid.values()).count(colour)
        first = int(random.integers(max(BRICKS_PER_ROW - used, 0) + 1))
        bricks += [(slot, 0) for slot in supply[:first] + supply[first + used :]]
    for cell, colour in laid.items():
        aside = Pose(y=float(np.clip(random.normal(0.0, 2 * STUD_PITCH), -STUD_PITCH, STUD_PITCH)))
        bricks.append((Slot(colour, frame(cell, FACING[colour]).compose(aside)), 0))
    for cell in (cell for cell in piles if cell not in laid):
        middle = frame(cell, int(random.integers(2)) * QUARTER_TURN)
        bricks += [(Slot(b.colour, middle.compose(b.pose)), b.layer) for b in tower(piles[cell])]
    slots, layers = zip(*bricks, strict=True)
    return replace(scene, bricks=slots, layers=layers)
