"""One module for each benchmark of `rmbot bench`, with a `run` and perhaps an `add_options`."""

import os
from pathlib import Path

from rm_common.errors import InputError

CHECKOUT = Path(__file__).parents[2]  # those that use the tests' rigs need one


def data_folder(name: str) -> Path:
    if not (folder := Path(os.getenv("RM_DATA", ""), name)).is_dir():
        raise InputError(f"set RM_DATA to the folder that holds `{name}`; see docs/results.md")
    return folder


def usage(pid: int) -> tuple[float, float]:
    """CPU seconds so far, and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20
