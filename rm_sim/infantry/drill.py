"""A drill: a stand-in for a person arms the launcher, and holds the assist and the trigger."""

import math
from typing import TypedDict

from rm_common import topics
from rm_common.combat import GimbalCommand
from rm_common.control import clamp
from rm_common.geometry import Twist
from rm_common.messages import DriveMode, Driver
from rm_sim.infantry.firing_range import FiringRange, Shooter
from rm_sim.infantry.settings import AllSettings
from rm_sim.physics.scene import TIME_STEP

WARM_UP = 2.0  # s for the gyro's bias and the friction wheels, before the clock starts
KILL = 300  # health
_LOOK = round(0.02 / TIME_STEP)  # ticks
_STEERING, _FASTEST = 4.0, 2.0  # 1/s and rad/s, with which a person brings the target into view
_LAST_FLIGHT = 0.7  # s


class RangeReport(TypedDict):
    shots: int
    hits: int
    seconds: float
    penalties: int
    kill_seconds: float | None
    jams: int
    muzzle_speed: float
    target: str
    distance: float
    seed: int
    assist: str
    problem: str | None


class RangeDrill:
    def __init__(self, settings: AllSettings, own_spin: bool = False) -> None:
        self.range, self.settings = FiringRange(settings), settings
        self._shooter, self._own_spin = Shooter(self.range), own_spin
        self.host, self.world = self._shooter.host, self.range.world
        self.firing, self._ceased = True, math.inf
        if own_spin:
            self.host.publish(topics.DRIVE_MODE, DriveMode(spin=True, by_gimbal=True))

    @property
    def clock(self) -> float:
        """Since the trigger was pulled."""
        return self.world.time - WARM_UP

    def play_until(self, clock: float) -> None:
        while self.clock < clock - TIME_STEP / 2:
            if self.world.ticks % _LOOK == 0:
                self._act()
            self._shooter.tick()

    def cease_fire(self) -> None:
        """And wait for the last ball."""
        self.firing, self._ceased = False, max(self.clock, 0.0)
        self.play_until(self.clock + _LAST_FLIGHT)

    def report(self) -> RangeReport:
        own, target, sim = self.range.hardware.judge, self.range.target.judge, self.settings.sim
        hits = [landing.time - WARM_UP for landing in self.range.landings if landing.hit]
        needed, launcher = (
            math.ceil(KILL / sim.rules.damage),
            self.host.latest[topics.LAUNCHER_STATE],
        )
        problem = self.host.latest[topics.GIMBAL_STATE].problem or launcher.problem * (
            not launcher.armed
        )
        return {
            "shots": own.shots,
            "hits": target.hits_taken,
            "seconds": round(min(self.clock, self._ceased), 3),
            "penalties": own.penalties,
            "kill_seconds": round(hits[needed - 1], 2) if len(hits) >= needed else None,
            "jams": launcher.jams,
            "muzzle_speed": round(launcher.muzzle_speed, 2),
            "target": sim.target,
            "distance": sim.distance,
            "seed": sim.seed,
            "assist": "true positions, with noise" if sim.true_plates else "camera",
            "problem": problem or None,
        }

    def _act(self) -> None:
        host, now = self.host, self.world.time
        yaw, pitch = (clamp(_STEERING * off, _FASTEST) for off in self.range.off_target())
        trigger = self.firing and self.clock >= 0.0
        host.publish(
            topics.GUNNER, GimbalCommand(now, yaw, pitch, assist=self.clock >= 0.0, trigger=trigger)
        )
        if -WARM_UP / 2 <= self.clock < 0.0:
            host.call("launcher/arm", True)
        if self._own_spin and self.clock > -WARM_UP / 2:
            host.publish(topics.DRIVE[Driver.REMOTE], (now, Twist()))
