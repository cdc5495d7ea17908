"""The console's files: private to the user, and never left half written."""

import json
import os
import tempfile
from pathlib import Path

from rm_common.errors import InputError
from rm_common.geometry import Point
from rm_console.phone.match_state import MatchClock, MatchState, Piece
from rm_console.phone.raid_position import RaidPosition
from rm_planner.fields import Fields, coloured_cells_json

FORMAT = 1
_FAR_FUTURE, _FAR_AWAY = 1e11, 1e6  # s and m


def write_private(path: Path, content: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")  # mode 0600
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(descriptor)  # robots are switched off at the battery
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def encode_match(match: MatchState, clock_lead: float = 0.0) -> bytes:
    """The next console starts from the wall clock, which is `clock_lead` ahead of this one's."""
    since = match.clock.running_since
    content: dict[str, object] = {
        "format": FORMAT,
        "castles": coloured_cells_json(match.castles),
        "laid": coloured_cells_json(match.laid),
        "clock_banked": match.clock.banked,
        "clock_running_since": None if since is None else since + clock_lead,
    }
    # A reader that knows only `laid` still finds one brick in each marked cell.
    bricks = [
        {"cell": cell, "colour": brick.colour.value, "at": brick.at}
        for cell, pile in match.bricks.items()
        for brick in pile
        if brick.at or len(pile) > 1
    ]
    more = {"bricks": bricks, "strays": match.strays, "counted": sorted(match.counted)}
    if match.raid_begun or match.raid != RaidPosition():
        own = {"begun": match.raid_begun, "heard": match.raid_heard}
        content["raid"] = match.raid.to_json() | own
    content |= {key: value for key, value in more.items() if value}
    return json.dumps(content).encode() + b"\n"


def read_match(path: Path) -> MatchState:
    """An empty match if there is no file. A file that cannot be read is left as it is."""
    if not path.exists():
        return MatchState({}, MatchClock())
    try:
        return _decode(Fields.parse(path.read_bytes(), "it"))
    except InputError as error:
        raise InputError(f"{path}: {error}; move it away to start with an empty field") from None


def _decode(fields: Fields) -> MatchState:
    if fields.get("format") != FORMAT:
        raise InputError(f"it is not of format {FORMAT}, the one that this version reads")
    castles, laid = fields.coloured_cells("castles"), fields.coloured_cells("laid")
    if shared := castles.keys() & laid.keys():
        raise InputError(f"cell {min(shared)} holds both a castle and a brick")
    running = fields.get("clock_running_since") is not None
    clock = MatchClock(
        fields.number("clock_banked", 0.0, _FAR_FUTURE),
        fields.number("clock_running_since", 0.0, _FAR_FUTURE) if running else None,
    )
    piles: dict[int, tuple[Piece, ...]] = {}
    for brick in fields.each("bricks", Fields.inner):
        at = None if brick.get("at") is None else _point(brick, "at")
        piles[brick.cell()] = *piles.get(brick.cell(), ()), Piece(brick.colour(), False, at)
    pieces = {
        cell: (cell in laid and piles.get(cell)) or (Piece(colour, cell in castles),)
        for cell, colour in (castles | laid).items()
    }
    match = MatchState(pieces, clock, fields.each("strays", _point))
    match.counted = set(fields.each("counted", lambda item, name: item.whole(name, 0, 2**63)))
    raid = fields.inner("raid")
    match.raid, match.raid_begun = RaidPosition().edited(raid), raid.flag("begun", False)
    match.raid_heard = raid.whole("heard", 0, 2**63, 0)
    return match


def _point(fields: Fields, name: str) -> Point:
    numbers = fields.each(name, lambda item, name: item.number(name, -_FAR_AWAY, _FAR_AWAY))
    if len(numbers) != 2:
        raise InputError(f"{name} must be x and y")
    return numbers[0], numbers[1]
