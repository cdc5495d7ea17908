"""What a robot can do next. Each move includes the drive to where it is done."""

from dataclasses import dataclass

from rm_common.field import Colour

WAIT_SECONDS = 5.0


@dataclass(frozen=True)
class Build:
    """Defenders: fetch these bricks from their strips and add them to the cell, in this order.

    The robot starts and ends with an empty store, and makes a trip for each colour and each full
    store. One brick on an empty cell is a road; any other build ends with a castle's whole layer.
    """

    cell: int
    bricks: tuple[Colour, ...]
    layers: int  # of the castle that results, or 0 for a road


@dataclass(frozen=True)
class Take:
    """Attackers: take these bricks off the top of the cell's pile, in this order, and stow them."""

    cell: int
    bricks: tuple[Colour, ...]


@dataclass(frozen=True)
class Unload:
    """Attackers: set these bricks down on the nearest part of a strip, in this order.

    They are the last ones stowed. A brick of another colour than the strip's loses points, which
    can be worth the time that it saves.
    """

    strip: Colour
    bricks: tuple[Colour, ...]


@dataclass(frozen=True)
class Wait:
    """Either side: stay for WAIT_SECONDS, or until the end if that is sooner."""


Move = Build | Take | Unload | Wait
