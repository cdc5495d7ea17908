"""Settings of simulated combat. The defaults are those in which results are quoted."""

from dataclasses import dataclass, field, make_dataclass, replace
from functools import cache
from typing import Any

from rm_common.armour import Team
from rm_common.settings import Values, setting, value_of, with_values
from rm_common.turret import Turret
from rm_console.phone.settings import ServerSettings
from rm_drivers.settings import LOCAL
from rm_mission.combat.settings import OpponentSettings
from rm_robots.fighters import FIGHTERS
from rm_robots.fighters.definition import Fighter, FighterSettings
from rm_sim.combat.drill import DRILLS, Drill
from rm_sim.fighters import MODELS
from rm_sim.settings import MachineSettings

TRUTH = "sim.truth."
_NONE: Values = {}
# Several cameras at once must still keep up with real time.
LIGHTER_CAMERA = {"sim.binning": 2, "sim.camera_rate": 50.0}


@dataclass(frozen=True)
class Rules:
    """A third-level infantry with the fast gun and the power chassis."""

    health: int = setting(250, "", "Of a robot", (10, 60_000))
    power_limit: int = setting(100, "W", "Of its chassis", (10, 500))
    heat_limit: int = setting(200, "", "Of its barrel", (20, 60_000))
    cooling: int = setting(35, "1/s", "Of its barrel", (1, 1000))
    speed_limit: int = setting(30, "m/s", "Of its balls", (8, 32))
    heat_per_shot: float = setting(10.0, "", "That a ball adds", (0.0, 100.0))
    buffer: int = setting(60, "J", "By which its chassis may overdraw", (10, 300))
    cuts_power: bool = setting(False, "", "Beyond that, its chassis is cut, and it loses no health")
    rounds: int = setting(0, "", "That it may fire; 0 for any number", (0, 10_000))
    window: float = setting(0.0, "s", "For which it may fire; 0 for the whole match", (0.0, 600.0))
    window_opens: float = setting(10.0, "s", "Into the match", (0.0, 600.0))
    damage: int = setting(10, "", "Of a hit", (1, 200))
    knock_damage: int = setting(2, "", "Of a knock on a plate", (0, 200))
    hard_knock_damage: int = setting(5, "", "Of a hard knock anywhere", (0, 200))
    tipping_damage: int = setting(20, "", "Of being set upright", (0, 500))
    tipping_time: float = setting(3.0, "s", "That it first lies there", (1.0, 60.0))
    least_impact: float = setting(12.0, "m/s", "Along a plate's normal, for a hit", (0.0, 30.0))
    hit_interval: float = setting(0.05, "s", "Least time between hits on one plate", (0.0, 1.0))


@dataclass(frozen=True)
class CombatSettings(MachineSettings):
    seed: int = setting(0, "", "Picks the world's errors and noise", (0, 2**31 - 1))
    team: str = setting("blue", "", "Of your robot", choices=[team.value for team in Team])
    rules: Rules = field(default_factory=Rules)
    spread: float = setting(0.004, "rad", "Of the balls, on each axis", (0.0, 0.03))
    speed_spread: float = setting(0.17, "m/s", "Of the balls", (0.0, 2.0))
    drag: float = setting(0.0195, "1/m", "A ball slows by this times its speed squared", (0.0, 0.1))
    jam_rate: float = setting(0.005, "", "Share of the balls that jam the feeder", (0.0, 1.0))
    blink: float = setting(0.06, "s", "For which a plate's bars go dark when it is hit", (0.0, 0.5))
    muzzle_error: float = setting(0.03, "", "Most that the balls' speed is off", (0.0, 0.3))
    mount_error: float = setting(0.0015, "rad", "Most that the camera is turned off", (0.0, 0.05))
    timing_error: float = setting(0.002, "s", "Most that its stamps' delay is off", (0.0, 0.02))
    build_error: float = setting(0.1, "", "Most that the gimbal's masses are off", (0.0, 0.5))
    wear: float = setting(
        0.05, "", "Share of its strength that a hard knock costs a motor", (0.0, 1.0)
    )
    gusts: float = setting(
        2.0, "m/s", "RMS of the wind on each level axis, for a drone", (0.0, 6.0)
    )
    fix_noise: float = setting(0.03, "m", "Of a drone's positioning system", (0.0, 0.3))
    binning: int = setting(1, "", "2 halves the camera's 1440 x 1080 pixels each way", (1, 2))
    camera_rate: float = setting(60.0, "Hz", "Images a second", (5.0, 125.0))
    exposure: float = setting(0.0025, "s", "Of an image", (0.0005, 0.02))
    stamp_delay: float = setting(0.006, "s", "From exposure to an image's stamp", (0.0, 0.1))
    camera_delay: float = setting(0.012, "s", "From exposure to its arrival", (0.0, 0.2))
    detection_time: float = setting(0.006, "s", "From then to a plan, outside ROS", (0.0, 0.1))
    stray_lights: int = setting(10, "", "Strips of light round about", (0, 100))
    true_plates: bool = setting(
        False, "", "For training drivers: feed the assist true positions with noise, not images"
    )
    target: str = setting("spin:6", "", f"What the range's target does: {DRILLS}")
    distance: float = setting(5.0, "m", "To that target's middle", (1.0, 12.0))
    arena: str = setting("", "", "An arena's file, in the place of the built-in one")
    time_limit: float = setting(45.0, "s", "Of a duel", (1.0, 3600.0))
    drill: bool = setting(False, "", "The `sim` node arms the launcher and holds the trigger")
    speed: float = setting(1.0, "", "Top real-time factor of the `sim` node", (0.01, 100.0))

    def __post_init__(self) -> None:
        Drill.parse(self.target)


@dataclass(frozen=True)
class SimSettings(CombatSettings):
    truth: Turret = field(default_factory=Turret)


@dataclass(frozen=True)
class AllSettings(FighterSettings):
    """Everything that a parameter file may hold. `checked` adds each robot's own groups."""

    opponent: OpponentSettings = field(default_factory=OpponentSettings)
    console: ServerSettings = field(default_factory=ServerSettings)
    sim: SimSettings = field(default_factory=SimSettings)


def checked(fighter: Fighter, values: Values = _NONE) -> AllSettings:
    """The defaults with these values. The truth is as the robot believes, unless it is given."""
    believed = {name: value for name, value in values.items() if not name.startswith(TRUTH)}
    settings = with_values(_joined(fighter.name)(), completed(fighter, believed))
    settings = replace(settings, sim=replace(settings.sim, truth=settings.robot))
    return with_values(settings, {name: values[name] for name in values.keys() - believed})


def completed(fighter: Fighter, values: Values) -> dict[str, Any]:
    rules = {f"sim.rules.{name}": value for name, value in MODELS[fighter.name].rules.items()}
    return fighter.completed({**rules, **values})


def simulated(fighter: Fighter, values: Values) -> dict[str, Any]:
    """What every simulated host adds."""
    nodes = fighter.carrier.name, fighter.gimbal.name
    own: dict[str, Any] = {f"{node}.enable_at_start": True for node in nodes}
    return {**values, **own, **{f"{node}.can.interface": LOCAL for node in nodes}}


def shared_with_sim(fighter: Fighter) -> dict[str, type]:
    """What the `sim` node reads of the others' settings."""
    settings = fighter.settings()
    names = ["robot", *(f"{node}.can" for node in settings.buses)]
    names += ["chassis.power"] * ("chassis" in settings.buses)
    return {name: type(value_of(settings, name)) for name in names}


@cache
def _joined(name: str) -> type[AllSettings]:
    own = FIGHTERS[name].settings
    robot = "robot", Turret, field(default_factory=type(own().robot))
    return make_dataclass("AllSettings", [robot], bases=(AllSettings, own), frozen=True)
