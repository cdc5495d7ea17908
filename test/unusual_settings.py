"""A value other than the default for all but a few settings, which a robot still runs with."""

from rm_common.settings import declarations
from rm_sim.bricklayer.settings import TRUTH, AllSettings

DECLARED = {name: d for name, d in declarations(AllSettings()).items() if TRUTH not in name}


def _nudged(declaration):
    low, high = declaration.limits
    step = (abs(declaration.default) or high - low) / 1000
    return round(declaration.default + (step if declaration.default + step <= high else -step), 9)


UNUSUAL = {name: _nudged(d) for name, d in DECLARED.items() if isinstance(d.default, float)} | {
    "chassis.can.ids": "2 1 4 3",
    "chassis.can.reversed": "3",
    "chassis.stamped": True,
    "chassis.imu_up": "z",
    "arm.can.ids": "6 5 7 8",
    "arm.beam.line": 4,
    "arm.grip.strategy": "leaky",
    "vision.align.colour": "red",
    "vision.link.baud_rate": 9600,
    "planner.board": 3,
    "planner.start_corner": "green-red",
    "localiser.start_corner": "green-red",
    "localiser.use_castles": False,
    "mission.field_clear": True,
    "mission.pick_attempts": 3,
    "copilot.side": "attackers",
    "remote.buttons.slow": "left_stick",
    "sim.supply_floor": "blue",
    "sim.seed": 7,
}
