"""A drill: a stand-in for a person arms the launcher, and holds the assist and the trigger."""

import math
from typing import TypedDict

from rm_common import topics
from rm_common.combat import GimbalCommand
from rm_common.control import clamp
from rm_common.geometry import Twist
from rm_common.messages import DriveMode, Driver
from rm_robots.fighters.definition import Fighter
from rm_sim.arena.crew import Crew
from rm_sim.arena.firing_range import FiringRange
from rm_sim.combat.settings import AllSettings
from rm_sim.physics.scene import TIME_STEP

KILL = 300  # health
LOOK = round(0.02 / TIME_STEP)  # ticks
ARMING = -1.0  # s on the drill's clock
_STEERING, _FASTEST = 4.0, 2.0  # 1/s and rad/s, with which a person brings the target into view
_LAST_FLIGHT = 0.7  # s


class RangeReport(TypedDict):
    shots: int
    hits: int
    seconds: float
    penalties: int
    kill_seconds: float | None
    robot: str
    target: str
    distance: float
    seed: int
    assist: str
    problem: str | None


def range_report(firing_range: FiringRange, seconds: float, problem: str = "") -> RangeReport:
    own, sim = firing_range.hardware.judge, firing_range.hardware.body.settings.sim
    hits = [landing.time for landing in firing_range.landings if landing.hit]
    needed = math.ceil(KILL / sim.rules.damage)
    return {
        "shots": own.shots,
        "hits": own.hits,
        "seconds": round(max(seconds, 0.0), 3),
        "penalties": own.penalties,
        "kill_seconds": round(hits[needed - 1], 2) if len(hits) >= needed else None,
        "robot": firing_range.field.entrants[0].fighter.name,
        "target": sim.target,
        "distance": sim.distance,
        "seed": sim.seed,
        "assist": "true positions, with noise" if sim.true_plates else "camera",
        "problem": problem or None,
    }


def hands_on(firing_range: FiringRange) -> GimbalCommand:
    """What the stand-in does now. The assist takes over once it has a target."""
    yaw, pitch = (clamp(_STEERING * off, _FASTEST) for off in firing_range.off_target())
    begun = firing_range.clock >= 0.0
    return GimbalCommand(firing_range.world.time, yaw, pitch, assist=begun, trigger=begun)


class RangeDrill:
    """A robot that fights by itself is only armed."""

    def __init__(self, fighter: Fighter, settings: AllSettings, own_spin: bool = False) -> None:
        self.range, self.settings, self.fighter = FiringRange(fighter, settings), settings, fighter
        self.crew = Crew(self.range.hardware, fighter.components(not settings.sim.true_plates))
        self.host, self.world = self.crew.host, self.range.world
        self._own_spin, self._ceased = own_spin, math.inf
        self.host.call("patrol/practise", True)

    def play_until(self, clock: float) -> None:
        while self.range.clock < clock - TIME_STEP / 2:
            if self.world.ticks % LOOK == 0:
                self._act()
            self.crew.control()
            self.range.step()

    def cease_fire(self) -> None:
        """And wait for the last ball."""
        self._ceased = self.range.clock
        self.host.call("launcher/arm", False)
        self.play_until(self._ceased + _LAST_FLIGHT)

    def report(self) -> RangeReport:
        states = topics.CHASSIS_STATE, topics.GIMBAL_STATE, topics.LAUNCHER_STATE
        heard = (self.host.latest[topic] for topic in states if topic in self.host.latest)
        problem = next((state.problem for state in heard if state.problem), "")
        if not (problem or self.range.hardware.judge.shots):
            problem = self.host["aim"].reason_to_hold()
        return range_report(self.range, min(self.range.clock, self._ceased), problem)

    def _act(self) -> None:
        host, clock = self.host, self.range.clock
        if self.fighter.behaviour is None:
            host.publish(topics.GUNNER, hands_on(self.range))
        if ARMING <= clock < min(0.0, self._ceased):
            self.crew.keep_armed()
        if self._own_spin and clock > ARMING:
            host.publish(topics.DRIVE_MODE, DriveMode(spin=True, by_gimbal=True))
            host.publish(topics.DRIVE[Driver.REMOTE], (self.world.time, Twist()))
