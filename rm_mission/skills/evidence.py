"""A cell counts as laid only while the camera's map bears that out."""

from rm_common.field import Colour, cell_at
from rm_common.messages import Kind, Laid, Piece, Presence
from rm_nav.world_model import WorldModel
from rm_planner.rules import FloorBrick, cell_of


def pieces_in(world: WorldModel, cell: int, presence: Presence = Presence.SEEN) -> list[Piece]:
    return [p for p in world.loose if p.presence is presence and cell_at(*p.pose.point) == cell]


def brick_in(world: WorldModel, cell: int, colour: Colour) -> Laid | None:
    """One that would count by the rules."""
    for piece in pieces_in(world, cell):
        lying = FloorBrick(piece.colour, *piece.pose.point, piece.pose.yaw)
        if piece.kind is Kind.BRICK and piece.colour is colour and cell_of(lying) == cell:
            return Laid(colour, 0, piece.pose)
    return None


def weigh_evidence(world: WorldModel) -> None:
    """Call for each new map. A brick that has gone from its cell must be looked for again."""
    for cell, brick in (world.own_bricks | world.placed).items():
        if (seen := brick_in(world, cell, brick.colour)) is not None:
            world.laid[cell] = seen
            world.placed.pop(cell, None)
        elif any(piece.colour is brick.colour for piece in pieces_in(world, cell, Presence.GONE)):
            world.laid.pop(cell, None)
            world.placed[cell] = brick
