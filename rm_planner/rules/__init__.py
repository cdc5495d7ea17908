"""The rules and scoring of both stages, for planner and referee alike. See docs/rules.md."""

from rm_planner.rules.stage_one import (
    MATCH_SECONDS,
    PERFECT_SCORE,
    THROW_HEIGHT,
    FloorBrick,
    ScoreSheet,
    cell_of,
    score_cells,
    score_field,
)
from rm_planner.rules.stage_two import (
    BLACKOUT_SECONDS,
    BUILDING_SECONDS,
    CONTACT_PENALTY,
    RAID_SECONDS,
    STAGE_TWO_SECONDS,
    Pile,
    Position,
    Scores,
    Side,
)

__all__ = [
    "BLACKOUT_SECONDS",
    "BUILDING_SECONDS",
    "CONTACT_PENALTY",
    "MATCH_SECONDS",
    "PERFECT_SCORE",
    "RAID_SECONDS",
    "STAGE_TWO_SECONDS",
    "THROW_HEIGHT",
    "FloorBrick",
    "Pile",
    "Position",
    "ScoreSheet",
    "Scores",
    "Side",
    "cell_of",
    "score_cells",
    "score_field",
]
