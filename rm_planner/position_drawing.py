"""A stage-two position drawn in the terminal. Letters carry the meaning; colour only repeats it."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from rm_common.field import SIDE, Colour
from rm_planner.board import COLOUR_LETTERS
from rm_planner.rules import Pile, Position

_KEY = (
    "[R2] castle: colours and layers   r road   (r3) pile: colour and bricks\n"
    "Then the cell's worth. Strips: red above, green right, blue below, yellow left."
)


def draw_position(position: Position, marked: int | None = None) -> RenderableType:
    """The board with each cell's worth, and both scores. One cell may be marked with a star."""
    values, scores = position.values(), position.scores()
    board = Table("", *(f"+{column}" for column in range(SIDE)), box=None, header_style="dim")
    board.padding = (0, 1, 0, 0)
    for column in board.columns[1:]:
        column.min_width = len("[R2] 10")
    for first in range(0, SIDE * SIDE, SIDE):
        cells = (
            Text.assemble(
                _pile(position.piles[cell], values[cell]) if cell in values else Text(".", "dim"),
                ("*", "bold reverse") if cell == marked else "",
            )
            for cell in range(first, first + SIDE)
        )
        board.add_row(Text(f"{first:2}", "dim"), *cells)
    castles = sum(pile.value for pile in position.piles.values())
    return Group(
        board,
        "",
        Text(_KEY, "dim"),
        "",
        Text(f"Defenders {scores.defenders:g}", "bold")
        + Text(f": castles {castles:g}, roads {scores.defenders - castles:g}", "not bold"),
        Text(f"Attackers {scores.attackers:g}", "bold")
        + Text(f": bricks home {position.home}, astray {position.astray}", "not bold"),
    )


def _pile(pile: Pile, value: float) -> Text:
    letters = Text.assemble(*(_letter(colour, pile.is_castle) for colour in pile.colours))
    if pile.is_castle:
        letters = Text.assemble("[", letters, f"{pile.layers}]")
    elif len(pile.bricks) > 1:
        letters = Text.assemble("(", letters, f"{len(pile.bricks)})")
    return letters + f" {value:g}"


def _letter(colour: Colour, castle: bool) -> tuple[str, str]:
    letter, style = COLOUR_LETTERS[colour], f"bright_{colour.value}"
    return (letter, f"bold reverse {style}") if castle else (letter.lower(), style)
