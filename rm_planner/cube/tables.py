"""Pattern tables: the turns that part of a cube needs, which the whole needs at least."""

import os
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rm_common.compiled import cached
from rm_planner.cube.coordinates import Transitions, coordinates, locate

Bytes = NDArray[np.uint8]
Report = Callable[[float], None]  # is given the share done

FULL_DEPTH = 14  # no pattern is further from solved
_FORMAT = 1  # goes up whenever the tables' contents or layout change
_CHECKSUM_BYTES = 4
# The coordinates that give each table's row and column, as `locate` numbers them.
_PATTERNS = ((2, 0), (2, 1), (3, 0))


class Tables(NamedTuple):
    middle_twist: Bytes
    middle_flip: Bytes
    corners_twist: Bytes


def cache_file() -> Path:
    folder = os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(folder, "rm_robot", f"cube-tables-{_FORMAT}.bin")


def build_tables(report: Report = lambda _: None, depth: int = FULL_DEPTH) -> Tables:
    """A lesser `depth` is quicker to build. Solutions stay shortest, but take longer to find."""
    moves, solved = coordinates()[:4], locate(np.arange(54))[0]
    tables = Tables(*(np.full(shape, depth, np.uint8) for shape in _shapes()))
    total, done = sum(table.size for table in tables), 0
    for table, (row, column) in zip(tables, _PATTERNS, strict=True):
        table[solved[row], solved[column]] = 0
        reached = np.arange(len(table)) == solved[row]
        by_move, left = np.ascontiguousarray(moves[column].T), table.size - 1
        for distance in range(1, depth):
            before, reached = reached, np.zeros_like(reached)
            left -= _spread(table, moves[row], by_move, distance, before, reached)
            report((done + table.size - left) / total)
        done += table.size
    return tables


def load_tables(path: Path) -> Tables | None:
    """None if the file is missing or damaged: a wrong entry could cost the shortest solution."""
    sizes = [rows * columns for rows, columns in _shapes()]
    try:
        data = np.fromfile(path, np.uint8)
    except OSError:
        return None
    *parts, checksum = np.split(data, np.cumsum(sizes))
    if checksum.tobytes() != _checksum(parts):
        return None
    return Tables(*(part.reshape(shape) for part, shape in zip(parts, _shapes(), strict=True)))


def save_tables(tables: Tables, path: Path) -> None:
    """The file appears whole or not at all, even if two processes write it at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(".part", path.name, path.parent)
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.writelines([*(table.data for table in tables), _checksum(list(tables))])
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _shapes() -> list[tuple[int, int]]:
    return [(len(coordinates()[row]), len(coordinates()[column])) for row, column in _PATTERNS]


def _checksum(parts: list[Bytes]) -> bytes:
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part.data, checksum)
    return checksum.to_bytes(_CHECKSUM_BYTES, "little")


@cached
def _spread(
    table: Bytes,
    row_moves: Transitions,
    column_moves: Transitions,
    distance: int,
    before: NDArray[np.bool_],
    reached: NDArray[np.bool_],
) -> int:
    """One step of a breadth-first search. Return how many entries lie at `distance`.

    `before` and `reached` mark the rows with entries at the last distance and at this one. A move
    takes a whole row to one other row, so the work stays in the processor's cache.
    """
    count = 0
    frontier = np.empty(table.shape[1] + 1, np.uint16)
    for row in range(len(table)):
        if not before[row]:
            continue
        size = 0
        for column in range(table.shape[1]):
            frontier[size] = column
            size += table[row, column] == distance - 1
        for move in range(len(column_moves)):
            target, fresh = row_moves[row, move], 0
            for index in range(size):
                column = column_moves[move, frontier[index]]
                known = table[target, column]
                table[target, column] = min(known, distance)
                fresh += known > distance
            reached[target] |= fresh > 0
            count += fresh
    return count
