"""The planner's yardstick: any one full tiling, by CaDiCaL. Only `rmbot bench planner` uses it."""

from collections.abc import Iterator
from itertools import combinations, count

from pysat.solvers import Cadical153

from rm_common.field import Colour
from rm_planner.board import Board
from rm_planner.chains import chains

Clause = list[int]


class Encoding:
    """A variable for each link between two cells, and one for each cell and colour."""

    def __init__(self, board: Board) -> None:
        self.board = board
        numbers = count(1)
        self.links = {
            (cell, other): next(numbers)
            for cell in board.cells
            for other in board.neighbours(cell)
            if cell < other
        }
        self._colours = [{colour: next(numbers) for colour in Colour} for _ in board.cells]
        self.clauses = [*self._cell_clauses(), *self._link_clauses(), *self._square_clauses()]

    def load(self) -> Cadical153:
        return Cadical153(bootstrap_with=self.clauses)

    def loop_clauses(self, model: list[int]) -> list[Clause]:
        """A clause against each closed loop in a model. If there is none, it is a full tiling."""
        used = [link for link, variable in self.links.items() if model[variable - 1] > 0]
        neighbours = [0] * len(self.board.cells)
        for cell, other in used:
            neighbours[cell] += other + 1
            neighbours[other] += cell + 1
        on_roads = {cell for road in chains(neighbours, self.board.castles) for cell in road}
        loops: list[set[int]] = []
        for link in (link for link in used if link[0] not in on_roads):
            touched = [loop for loop in loops if not loop.isdisjoint(link)]
            loops = [loop for loop in loops if loop not in touched] + [set(link).union(*touched)]
        return [[-self.links[link] for link in used if link[0] in loop] for loop in loops]

    def _cell_clauses(self) -> Iterator[Clause]:
        """One colour to a cell; one link to a castle and two to any other cell."""
        for cell, colours in enumerate(self._colours):
            links = [variable for link, variable in self.links.items() if cell in link]
            yield from _exactly(1 if cell in self.board.castles else 2, links)
            yield from _exactly(1, list(colours.values()))
            if cell in self.board.castles:
                yield [colours[self.board.castles[cell]]]

    def _link_clauses(self) -> Iterator[Clause]:
        """Linked cells have the same colour."""
        for (cell, other), link in self.links.items():
            for colour in Colour:
                here, there = self._colours[cell][colour], self._colours[other][colour]
                yield [-link, -here, there]
                yield [-link, here, -there]

    def _square_clauses(self) -> Iterator[Clause]:
        """The smallest loops are the commonest, so they are forbidden from the start."""
        down = self.board.columns
        for cell in self.board.cells:
            corners = (cell, cell + 1, cell + down, cell + down + 1)
            sides = [pair for pair in combinations(corners, 2) if pair in self.links]
            if len(sides) == len(corners):
                yield [-self.links[side] for side in sides]


def _exactly(number: int, variables: list[int]) -> Iterator[Clause]:
    for too_many in combinations(variables, number + 1):
        yield [-variable for variable in too_many]
    for enough in combinations(variables, len(variables) - number + 1):
        yield list(enough)
