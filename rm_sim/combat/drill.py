"""What the range's target does."""

from dataclasses import dataclass

from rm_common.errors import InputError
from rm_common.settings import parse_number

DRILLS = "still, strafe, reverse or spin:RATE"
_SPEED = 1.5  # m/s
_FASTEST_SPIN = 20.0  # rad/s


@dataclass(frozen=True)
class Drill:
    speed: float = 0.0
    reverses: bool = False
    spin: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "Drill":
        name, colon, rate = text.strip().lower().partition(":")
        if name == "spin" and colon:
            return cls(spin=parse_number("the spin's rate", rate, -_FASTEST_SPIN, _FASTEST_SPIN))
        plain = {"still": cls(), "strafe": cls(_SPEED), "reverse": cls(_SPEED, reverses=True)}
        if colon or name not in plain:
            raise InputError(f"the target must be {DRILLS}, not {text!r}")
        return plain[name]
