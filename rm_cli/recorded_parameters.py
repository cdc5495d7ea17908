"""The settings that a bag's run began with. Each component has published its own."""

from collections.abc import Iterable, Mapping
from typing import Any

from rm_common.parameter_file import parse_parameters
from rm_common.settings import Declaration

# A bag must not choose what this computer opens or writes.
_OF_THAT_COMPUTER = (".port", ".learned_file", ".can.interface", ".can.channel", "sim.arena")
_MOST_TEXTS = 100  # later ones are of changes during the run


def recorded_parameters(
    texts: Iterable[str], bag: str, declared: Mapping[str, Declaration]
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for _, text in zip(range(_MOST_TEXTS), texts, strict=False):
        values = parse_parameters(text.encode(), f"the parameters in {bag}", declared) | values
    return {name: value for name, value in values.items() if not name.endswith(_OF_THAT_COMPUTER)}
