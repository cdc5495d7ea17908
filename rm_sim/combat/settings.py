"""Settings of simulated combat. The defaults are those in which results are quoted."""

from dataclasses import dataclass, field, fields

from rm_common.armour import Team
from rm_common.settings import setting
from rm_sim.settings import MachineSettings, WorldSettings


@dataclass(frozen=True)
class Rules:
    """A third-level infantry with the fast gun and the power chassis."""

    health: int = setting(250, "", "Of a robot", (10, 5000))
    power_limit: int = setting(100, "W", "Of its chassis", (10, 500))
    heat_limit: int = setting(200, "", "Of its barrel", (20, 1000))
    cooling: int = setting(35, "1/s", "Of its barrel", (1, 1000))
    speed_limit: int = setting(30, "m/s", "Of its balls", (8, 32))
    heat_per_shot: float = setting(10.0, "", "That a ball adds", (0.0, 100.0))
    damage: int = setting(10, "", "Of a hit", (1, 200))
    knock_damage: int = setting(2, "", "Of a knock on a plate", (0, 200))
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
    camera_rate: float = setting(60.0, "Hz", "Images a second", (5.0, 125.0))
    exposure: float = setting(0.0025, "s", "Of an image", (0.0005, 0.02))
    stamp_delay: float = setting(0.006, "s", "From exposure to an image's stamp", (0.0, 0.1))
    camera_delay: float = setting(0.012, "s", "From exposure to its arrival", (0.0, 0.2))
    detection_time: float = setting(0.006, "s", "From then to a plan, outside ROS", (0.0, 0.1))
    stray_lights: int = setting(10, "", "Strips of light round about", (0, 100))
    true_plates: bool = setting(
        False, "", "For training drivers: feed the assist true positions with noise, not images"
    )

    def world(self) -> WorldSettings:
        return WorldSettings(
            **{own.name: getattr(self, own.name) for own in fields(MachineSettings)}
        )
