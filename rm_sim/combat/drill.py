"""What the range's target does."""

from dataclasses import dataclass

from rm_common.errors import InputError
from rm_common.settings import parse_number

DRILLS = "still, strafe, reverse, spin:RATE or sentry"
_SPEED = 1.5  # m/s
_FASTEST_SPIN = 20.0  # rad/s


@dataclass(frozen=True)
class Drill:
    speed: float = 0.0
    reverses: bool = False
    spin: float = 0.0
    sentry: bool = False  # it patrols its rail, and holds its fire

    @classmethod
    def parse(cls, text: str) -> "Drill":
        name, colon, rate = text.strip().lower().partition(":")
        if name == "spin" and colon:
            return cls(spin=parse_number("the spin's rate", rate, -_FASTEST_SPIN, _FASTEST_SPIN))
        plain = {"still": cls(), "strafe": cls(_SPEED), "reverse": cls(_SPEED, reverses=True)}
        plain["sentry"] = cls(sentry=True)
        if colon or name not in plain:
            raise InputError(f"the target must be {DRILLS}, not {text!r}")
        return plain[name]
