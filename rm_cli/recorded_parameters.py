"""The settings that a bag's run began with. Each component has published its own."""

from collections.abc import Iterable
from typing import Any

from rm_common.parameter_file import parse_parameters
from rm_common.settings import declarations
from rm_sim.bricklayer.settings import AllSettings

# A bag must not choose what this computer opens or writes.
_OF_THAT_COMPUTER = (
    *("vision.link.port", "localiser.learned_file"),
    *(f"{node}.can.{name}" for node in ("chassis", "arm") for name in ("interface", "channel")),
)
_MOST_TEXTS = 100  # later ones are of changes during the run


def recorded_parameters(texts: Iterable[str], bag: str) -> dict[str, Any]:
    declared, values = declarations(AllSettings()), dict[str, Any]()
    for _, text in zip(range(_MOST_TEXTS), texts, strict=False):
        values = parse_parameters(text.encode(), f"the parameters in {bag}", declared) | values
    return {name: value for name, value in values.items() if name not in _OF_THAT_COMPUTER}
