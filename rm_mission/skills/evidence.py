"""A cell counts as laid only while the camera's map bears that out."""

import math

from rm_common.field import Colour, cell_at
from rm_common.geometry import Point
from rm_common.messages import Kind, Laid, Piece, Presence
from rm_nav.world_model import WorldModel
from rm_planner.rules import FloorBrick, cell_of

_SLIDE = 2.5  # m that a robot may have gone astray


def pieces_in(world: WorldModel, cell: int, seen: bool = True) -> list[Piece]:
    """Those that are seen there, or else those that once were."""
    inside = (piece for piece in world.loose if cell_at(*piece.pose.point) == cell)
    return [piece for piece in inside if (piece.presence is Presence.SEEN) == seen]


def brick_in(world: WorldModel, cell: int, colour: Colour) -> Laid | None:
    """One that would count by the rules."""
    for piece in pieces_in(world, cell):
        lying = FloorBrick(piece.colour, *piece.pose.point, piece.pose.yaw)
        if piece.kind is Kind.BRICK and piece.colour is colour and cell_of(lying) == cell:
            return Laid(colour, 0, piece.pose)
    return None


def weigh_evidence(world: WorldModel) -> None:
    """Call for each new map. A brick that is gone or in doubt must be looked for again."""
    for cell, brick in (world.own_bricks | world.placed).items():
        if (seen := brick_in(world, cell, brick.colour)) is not None:
            world.laid[cell] = seen
            world.placed.pop(cell, None)
        elif any(piece.colour is brick.colour for piece in pieces_in(world, cell, seen=False)):
            world.laid.pop(cell, None)
            world.placed[cell] = brick


def doubt_near(world: WorldModel, here: Point) -> None:
    """A robot that stays lost cannot tell what it has run into."""
    for cell, brick in world.own_bricks.items():
        if math.dist(brick.pose.point, here) < _SLIDE:
            del world.laid[cell]
            world.placed[cell] = brick
