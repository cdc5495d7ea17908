"""Stage two: what castles and roads are worth, and what each side scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from rm_common.errors import InputError
from rm_common.field import SIDE, Colour
from rm_common.supply import BRICKS_PER_ROW, ROWS_FROM_WALL
from rm_planner.board import CASTLES_PER_COLOUR, Board

BUILDING_SECONDS = 120.0  # the defenders have the field to themselves
RAID_SECONDS = 240.0  # both sides move
STAGE_TWO_SECONDS = BUILDING_SECONDS + RAID_SECONDS
BLACKOUT_SECONDS = 15.0  # in the raid the screens go black in turns, the defenders' first

BRICKS_PER_LAYER = 2
CASTLE_LAYERS = 2  # the fewest that make a castle
CASTLE_COLOURS = 2  # the most that one may have
CASTLE_BRICKS = BRICKS_PER_LAYER * CASTLE_LAYERS
STUDS_PER_BRICK = 8
TOWER_STUDS = BRICKS_PER_LAYER * STUDS_PER_BRICK
MOST_STUDS = 14 * 14  # as many as fit between a cell's grid lines
BRICKS_PER_COLOUR = BRICKS_PER_ROW * len(ROWS_FROM_WALL) + CASTLES_PER_COLOUR * CASTLE_BRICKS
ALL_BRICKS = BRICKS_PER_COLOUR * len(Colour)

LOSS_PER_STEP = 2  # of a road cell's value, with its distance from the castle
LEAST_ROAD_VALUE = 1
POINTS_PER_BRICK_HOME = 2  # and as many are lost for a brick on another colour's strip
CONTACT_PENALTY = 15  # for touching an opposing robot in a blackout

_GRID = Board({})


class Side(Enum):
    DEFENDERS = "defenders"
    ATTACKERS = "attackers"

    @property
    def opponent(self) -> "Side":
        return Side.ATTACKERS if self is Side.DEFENDERS else Side.DEFENDERS


@dataclass(frozen=True)
class Pile:
    """What stands in one cell: a road's brick, a castle, or something between the two.

    `bricks` runs from the floor up, two to a layer. A castle of another shape than that tower is
    given by its `studs`; its `bricks` then tell only its height and the colours of its layers.
    """

    bricks: tuple[Colour, ...]
    studs: int = TOWER_STUDS  # exposed on top

    @classmethod
    def castle(
        cls, colours: Sequence[Colour], layers: int = CASTLE_LAYERS, studs: int = TOWER_STUDS
    ) -> "Pile":
        """A castle with a lowest layer of the first colour, and all others of the last."""
        upper = (colours[-1],) * BRICKS_PER_LAYER * (layers - 1)
        return cls((colours[0],) * BRICKS_PER_LAYER + upper, studs)

    @property
    def layers(self) -> int:
        """Whole layers only."""
        return len(self.bricks) // BRICKS_PER_LAYER

    @property
    def is_castle(self) -> bool:
        layers = zip(self.bricks[::2], self.bricks[1::2], strict=False)
        sound = (
            all(one is other for one, other in layers) and len(set(self.bricks)) <= CASTLE_COLOURS
        )
        return self.layers >= CASTLE_LAYERS and sound

    @property
    def colours(self) -> tuple[Colour, ...]:
        """The colours of the roads that pass through it: those of its lowest two layers."""
        return tuple(dict.fromkeys(self.bricks[:CASTLE_BRICKS]))

    @property
    def value(self) -> float:
        """A castle's W, and 0 for any other pile."""
        half = self.studs / 2 if self.studs % 2 else self.studs // 2  # 10 prints better than 10.0
        return half + self.layers if self.is_castle else 0


@dataclass(frozen=True)
class Scores:
    defenders: float  # an odd number of studs gives a half point
    attackers: float

    def margin(self, side: Side) -> float:
        """The side's own score less its opponent's."""
        lead = self.defenders - self.attackers
        return lead if side is Side.DEFENDERS else -lead

    def to_json(self) -> dict[str, float]:
        return {"defenders": self.defenders, "attackers": self.attackers}


@dataclass(frozen=True)
class Position:
    """The field in stage two. One that cannot exist raises InputError with the cause."""

    piles: Mapping[int, Pile]  # by cell; an empty cell has none
    home: int = 0  # bricks that the attackers have carried to the strip of their colour
    astray: int = 0  # and to another strip

    def __post_init__(self) -> None:
        object.__setattr__(self, "piles", dict(sorted(self.piles.items())))
        for cell, pile in self.piles.items():
            _check_pile(cell, pile)
        if min(self.home, self.astray) < 0:
            raise InputError("the attackers cannot have carried fewer than 0 bricks")
        bricks = sum(len(pile.bricks) for pile in self.piles.values())
        if bricks > ALL_BRICKS:  # those carried off may have been fetched again, and do not count
            raise InputError(f"the position needs {bricks} bricks, but the game has {ALL_BRICKS}")

    def __hash__(self) -> int:
        return hash((tuple(self.piles.items()), self.home, self.astray))

    @classmethod
    def after_stage_one(
        cls, castles: Mapping[int, Colour], laid: Mapping[int, Colour]
    ) -> "Position":
        """The 16 castles as they were set up, and a brick in each cell of `laid`."""
        roads = {cell: Pile((colour,)) for cell, colour in laid.items()}
        return cls(roads | {cell: Pile.castle([colour]) for cell, colour in castles.items()})

    def values(self) -> dict[int, float]:
        """What each cell with a pile is worth to the defenders."""
        worth = {cell: pile.value for cell, pile in self.piles.items() if pile.is_castle}
        reached: dict[int, dict[int, float]] = {cell: {} for cell in self.piles}
        for colour in Colour:
            for network in self._networks(colour):
                castles = {cell: worth[cell] for cell in network & worth.keys()}
                for cell in network:
                    reached[cell] |= castles
        return {cell: worth.get(cell) or _road_value(cell, reached[cell]) for cell in self.piles}

    def scores(self) -> Scores:
        """Both sides' scores if the match ended now, before any penalty for contact."""
        carried = POINTS_PER_BRICK_HOME * (self.home - self.astray)
        return Scores(sum(self.values().values()), max(carried, 0))

    def _networks(self, colour: Colour) -> list[set[int]]:
        """The groups of cells that this colour's roads and castles hold together."""
        unseen = {cell for cell, pile in self.piles.items() if colour in pile.colours}
        networks = []
        while unseen:
            network = [unseen.pop()]
            for cell in network:
                beside = unseen.intersection(_GRID.neighbours(cell))
                unseen -= beside
                network += beside
            networks.append(set(network))
        return networks


def distance(cell: int, other: int) -> int:
    """The Manhattan distance, in cells."""
    return abs(cell // SIDE - other // SIDE) + abs(cell % SIDE - other % SIDE)


def _road_value(cell: int, castles: Mapping[int, float]) -> float:
    if not castles:
        return 0
    nearest = min(castles, key=lambda castle: (distance(cell, castle), -castles[castle]))
    return max(castles[nearest] - LOSS_PER_STEP * distance(cell, nearest), LEAST_ROAD_VALUE)


def _check_pile(cell: int, pile: Pile) -> None:
    if cell not in _GRID.cells:
        raise InputError(f"cell {cell} is outside 0 to {_GRID.cells[-1]}")
    if not pile.bricks:
        raise InputError(f"the pile on cell {cell} has no bricks")
    if not STUDS_PER_BRICK <= pile.studs <= MOST_STUDS:
        raise InputError(
            f"the castle on cell {cell} cannot show {pile.studs} studs: "
            f"its top brick has {STUDS_PER_BRICK}, and a cell has room for {MOST_STUDS}"
        )
