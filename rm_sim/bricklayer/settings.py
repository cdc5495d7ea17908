"""The settings of a simulated bricklayer: what it believes, and how its world really is."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from rm_arm.settings import ArmBusSettings
from rm_chassis.settings import PowerSettings, WheelBusSettings
from rm_common.alliance import MOST_ROBOTS, alliance_starts
from rm_common.dimensions import Dimensions
from rm_common.settings import Values, follow, setting, with_values
from rm_common.supply import START, StartSettings
from rm_drivers.settings import BusSettings
from rm_planner.board import DEFAULT_BOARD
from rm_planner.rules import MATCH_SECONDS, Side
from rm_planner.settings import LAYOUT, LayoutSettings
from rm_robots.bricklayer.settings import BricklayerSettings, completed, for_stage_two
from rm_sim.settings import WorldSettings

TRUTH = "sim.truth."
SIDES = [side.value for side in Side]
# What the `sim` node reads of the others' settings.
SHARED_WITH_SIM: dict[str, type] = {
    "robot": Dimensions,
    "chassis.can": WheelBusSettings,
    "chassis.power": PowerSettings,
    "arm.can": ArmBusSettings,
}


@dataclass(frozen=True)
class TrueWiring:
    ids: str = setting("", "", "The ids that the motors really have")
    reversed: str = setting("", "", "Ids of those that really turn the wrong way")


@dataclass(frozen=True)
class TrueMotors:
    can: TrueWiring = field(default_factory=TrueWiring)


@dataclass(frozen=True)
class Truth(Dimensions):
    """The robot as it is really built. No controller is given it."""

    chassis: TrueMotors = field(default_factory=TrueMotors)
    arm: TrueMotors = field(default_factory=TrueMotors)

    @classmethod
    def as_believed(cls, robot: Dimensions, chassis: BusSettings, arm: BusSettings) -> "Truth":
        wheels, joints = (TrueMotors(TrueWiring(bus.ids, bus.reversed)) for bus in (chassis, arm))
        parts = {part.name: getattr(robot, part.name) for part in fields(Dimensions)}
        return cls(**parts, chassis=wheels, arm=joints)


@dataclass(frozen=True)
class MatchSettings(LayoutSettings, StartSettings, WorldSettings):
    jaw_friction: float = setting(0.6, "", "Friction of a jaw on a brick", (0.01, 2.0))
    chain_friction: float = setting(1.5, "N m", "Dry friction at the chain's gearbox", (0.0, 6.0))
    pick_failures: float = setting(0.0, "", "Share of the picks in which the jaws slip", (0.0, 1.0))
    seed: int = setting(0, "", "Picks the world's errors and noise", (0, 2**31 - 1))
    robots: int = setting(1, "", "Robots of the alliance", (1, MOST_ROBOTS))
    side: str = setting(
        "", "", "Whom your robot plays for in stage two; empty for stage one", choices=["", *SIDES]
    )
    opponent: bool = setting(True, "", "In that stage, the other side's robot plays too")
    driver: bool = setting(False, "", "In that stage, the `sim` node describes the field")
    description_errors: float = setting(
        0.1, "", "Share of the piles that a simulated driver describes wrongly", (0.0, 1.0)
    )
    description_delay: float = setting(
        5.0, "s", "One description in five is late, by up to this", (0.0, 60.0)
    )
    speed: float = setting(1.0, "", "Top real-time factor of the `sim` node", (0.01, 100.0))
    time_limit: float = setting(MATCH_SECONDS, "s", "Length of the match", (0.1, 86400.0))
    out: str = setting("", "", "Folder for report.json and its pictures, if any")
    exit_when_over: bool = setting(False, "", "End the `sim` node with the match")

    def __post_init__(self) -> None:
        StartSettings.__post_init__(self)
        WorldSettings.__post_init__(self)


@dataclass(frozen=True)
class SimSettings(MatchSettings):
    truth: Truth = field(default_factory=Truth)


@dataclass(frozen=True)
class AllSettings(BricklayerSettings):
    """Everything that a parameter file may hold. Make one with `checked`."""

    sim: SimSettings = field(default_factory=SimSettings)


def checked(values: Values) -> AllSettings:
    """The defaults with these values. The truth is as the robot believes, unless it is given."""
    believed = {name: value for name, value in values.items() if not name.startswith(TRUTH)}
    settings = with_values(AllSettings(), completed(believed))
    truth = Truth.as_believed(settings.robot, settings.chassis.can, settings.arm.can)
    settings = replace(settings, sim=replace(settings.sim, truth=truth))
    return with_values(settings, {name: values[name] for name in values.keys() - believed})


def simulated(values: Values) -> dict[str, Any]:
    """What every simulated host adds. The world and the robot agree, unless both were told."""
    values = {"mission.field_clear": True, **values}  # the rules keep people off
    if side := values.get("sim.side"):
        values = for_stage_two({**values, "copilot.side": side})
    for names, group, other in ((LAYOUT, "planner", "sim"), (START, "localiser", "sim")):
        values = follow(follow(values, group, other, *names), other, group, *names)
    values = follow(follow(values, "console", "sim", "map"), "sim", "mission", "time_limit")
    if values.get("arm.beam.source") == "gpio":
        values["arm.beam.source"] = "topic"
    robots = {"planner.robots": values.get("sim.robots", 1)}
    return {**robots, **values, "chassis.enable_at_start": True, "arm.enable_at_start": True}


def with_a_layout(values: Values) -> dict[str, Any]:
    """A simulated match needs castles."""
    given = any(values.get(f"{group}.{name}") for group in ("planner", "sim") for name in LAYOUT)
    return {**values} if given else {**values, "planner.board": DEFAULT_BOARD}


def overridden(values: Values, names: tuple[str, ...], given: Values) -> dict[str, Any]:
    """An option that names the layout or the start goes before all that a file says of it."""
    kept = {k: v for k, v in values.items() if not given or k.partition(".")[2] not in names}
    return {**kept, **given}


def alliance_member(settings: AllSettings, number: int) -> dict[str, Any]:
    """What differs for robot 1 or 2 of a simulated alliance."""
    start = alliance_starts(settings.localiser.start, MOST_ROBOTS)[number - 1]
    pose = f"{start.x} {start.y} {start.yaw}"
    return {"mission.number": number, "localiser.start_pose": pose, "planner.standby": number > 1}
