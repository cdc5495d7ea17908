"""The turns in which the screens go black."""

from rm_planner.rules import BLACKOUT_SECONDS, BUILDING_SECONDS, Side


def blacked_out(clock: float) -> Side | None:
    """The side whose screen is black, so long after the building time began."""
    if clock < BUILDING_SECONDS:
        return None
    return Side.ATTACKERS if (clock - BUILDING_SECONDS) // BLACKOUT_SECONDS % 2 else Side.DEFENDERS
