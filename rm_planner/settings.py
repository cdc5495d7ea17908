"""Settings that name a castle layout, and say who will lay it."""

from dataclasses import dataclass
from pathlib import Path

from rm_common.alliance import MOST_ROBOTS
from rm_common.errors import InputError
from rm_common.settings import setting
from rm_common.supply import StartSettings
from rm_planner.board import BUILTIN_COUNT, Board, builtin_board
from rm_planner.castle_file import one_board, parse_boards, read_boards
from rm_planner.rules import MATCH_SECONDS

LAYOUT = ("board", "castles_file", "castles")  # the settings that name one


@dataclass(frozen=True)
class LayoutSettings:
    board: int = setting(0, "", "A built-in board, or 0 for none", (0, BUILTIN_COUNT))
    castles_file: str = setting("", "", "A castle file, which goes before `board`")
    castles: str = setting("", "", "The 16 cell numbers as text, which go before both")

    def layout(self) -> Board | None:
        if self.castles:
            boards = parse_boards(self.castles, "castles")
        elif self.castles_file:
            try:
                with Path(self.castles_file).open("rb") as stream:
                    boards = read_boards(stream, self.castles_file)
            except OSError as error:
                raise InputError(f"{self.castles_file}: {error.strerror}") from None
        else:
            return builtin_board(self.board) if self.board else None
        return one_board(boards)


@dataclass(frozen=True)
class PlannerSettings(LayoutSettings, StartSettings):
    """Unless they are given, the start is the localiser's and the time is the mission's."""

    robots: int = setting(
        1,
        "",
        "Robots that share the work; 0 takes the tiling of least haul, untimed",
        (0, MOST_ROBOTS),
    )
    time_limit: float = setting(MATCH_SECONDS, "s", "The time that they have", (0.1, 86400.0))
    standby: bool = setting(
        False, "", "Plan only once the ally's planner is gone; true for robot 2", live=False
    )
