"""Turns a user's file into text."""

from typing import BinaryIO

from rm_common.errors import InputError


def read_text(stream: BinaryIO, source: str, kind: str, max_bytes: int) -> str:
    """The stream as UTF-8. `source` names it in errors, and `kind` says what it should be."""
    data = stream.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise InputError(f"{source}: larger than {kind}'s limit of {max_bytes:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.end].splitlines())
        raise InputError(f"{source}, line {line}: not UTF-8 text; save it as UTF-8") from None
