"""One module for each benchmark of `rmbot bench`, with a `run` and perhaps an `add_options`."""

import os
from pathlib import Path

from rm_common.errors import InputError

CHECKOUT = Path(__file__).parents[2]  # those that use the tests' rigs need one


def data_folder(name: str) -> Path:
    if not (folder := Path(os.getenv("RM_DATA", ""), name)).is_dir():
        raise InputError(f"set RM_DATA to the folder that holds `{name}`; see docs/results.md")
    return folder
