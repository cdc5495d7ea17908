"""The console's files: private to the user, and never left half written."""

import json
import os
import tempfile
from pathlib import Path

from rm_common.errors import InputError
from rm_console.phone.match_state import MatchClock, MatchState, Piece
from rm_planner.fields import Fields, coloured_cells_json

FORMAT = 1
_FAR_FUTURE = 1e11  # s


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
    content = {
        "format": FORMAT,
        "castles": coloured_cells_json(match.castles),
        "laid": coloured_cells_json(match.laid),
        "clock_banked": match.clock.banked,
        "clock_running_since": None if since is None else since + clock_lead,
    }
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
    pieces = {cell: Piece(colour, cell in castles) for cell, colour in (castles | laid).items()}
    return MatchState(pieces, clock)
