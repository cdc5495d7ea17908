"""The parameters that a respawned node gets, over those of its first start.

The launch makes one such file for each node. The node notes its live changes there, so that a
speed limit which someone has lowered does not come back raised.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

VARIABLE = "RM_ROBOT_RESTART_FILE"


def note(values: Mapping[str, Any]) -> None:
    """In this process's own file, if it was launched."""
    if values and (name := os.getenv(VARIABLE)):
        update(Path(name), values)


def update(path: Path, values: Mapping[str, Any]) -> None:
    before = yaml.safe_load(path.read_bytes())["/**"]["ros__parameters"] if path.exists() else {}
    draft = path.with_suffix(".new")
    draft.write_text(yaml.safe_dump({"/**": {"ros__parameters": {**before, **values}}}))
    draft.replace(path)  # whole, even if the node is killed now
