"""The delay round a motor's loop, and the limit that it sets to the loop's gain."""

import math

from rm_drivers.dji import MotorModel

# From a command to the feedback that shows it: the speed controller's lag, and the bus both ways.
USUAL_DELAY = 0.009  # s
LONGEST_DELAY = 0.014  # s, that the default gains allow for


def gain_warnings(
    name: str, gain: float, model: MotorModel, travel_per_rad: float = 1.0
) -> list[str]:
    """What to say of a gain on speed that would make a motor oscillate when it has no load."""
    # An inertia behind a delay oscillates once the delay is a quarter of the crossover's period.
    highest = math.pi / 2 / LONGEST_DELAY * model.inertia / model.torque_constant / travel_per_rad
    if gain <= highest:
        return []
    return [
        f"{name} is {gain:g}, and above {highest:.2g} an unloaded motor can oscillate; "
        "take it out of your parameter file to get the default"
    ]
