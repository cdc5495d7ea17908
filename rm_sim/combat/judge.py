"""The referee system on one robot: it keeps the robot's health, and tells of it in bytes."""

import math
from collections import Counter

from rm_common.armour import PLATES, Team
from rm_common.combat import Harm
from rm_drivers.referee import MATCH_RUNNING, Command, encode
from rm_sim.combat.settings import Rules
from rm_sim.physics.scene import TIME_STEP

_CHECK, _READING, _GAME = (round(period / TIME_STEP) for period in (0.1, 0.02, 1.0))  # ticks
_RESTORED = 10.0  # J in its buffer, at which a chassis that was cut is powered again


class Judge:
    def __init__(self, rules: Rules, team: Team, number: int) -> None:
        self.rules, self.team, self.number = rules, team, number
        self.health, self.heat = float(rules.health), 0.0
        self.losses = Counter[Harm]()
        self.shots = self.hits = self.hits_taken = self.collisions = self.tips = 0
        self.clock = 0.0  # s into the match; outside one it is negative, and no hit counts
        self.seconds_left, self.chassis_cut = 0.0, False
        self.hit_at = [-math.inf] * PLATES
        self._outbox, self._sequence, self._stage = bytearray(), 0, 0

    @property
    def alive(self) -> bool:
        return self.health > 0.0

    @property
    def rounds(self) -> int | None:
        """That it may fire now, if the rules count them."""
        rules = self.rules
        if rules.window and not 0.0 <= self.clock - rules.window_opens < rules.window:
            return 0
        if rules.rounds:
            return max(rules.rounds - self.shots, 0)
        return 0xFFFF if rules.window else None

    @property
    def penalties(self) -> int:
        return sum(self.losses[cause] for cause in (Harm.HEAT, Harm.SPEED, Harm.POWER))

    def note_shot(self, speed: float) -> None:
        rules, self.shots = self.rules, self.shots + 1
        self.heat += rules.heat_per_shot
        self._send(Command.SHOT, 1, 1, 0, speed)
        if (excess := speed - rules.speed_limit) > 0.0:
            self.harm(Harm.SPEED, rules.health * (0.1 if excess < 5 else 0.5 if excess < 10 else 1))
        if (excess := self.heat - 2 * rules.heat_limit) > 0.0:
            self.heat -= excess
            self.harm(Harm.HEAT, rules.health * excess / 250)

    def note_ball(self, now: float, plate: int, impact: float) -> bool:
        """Whether it counts. `impact` is its speed along the plate's normal."""
        rules = self.rules
        counts = self.alive and impact > rules.least_impact
        if (
            counts := counts
            and self.clock >= 0.0
            and now >= self.hit_at[plate] + rules.hit_interval
        ):
            self.hit_at[plate], self.hits_taken = now, self.hits_taken + 1
            self.harm(Harm.SHOT, rules.damage, plate)
        return counts

    def step(self, tick: int, watts: float, buffer: float) -> bytes:
        """Gives what its serial port sends on this tick."""
        rules, supplies = self.rules, (0b101 | (not self.chassis_cut) << 1) * self.alive
        if tick % _CHECK == 0:
            if self.heat > rules.heat_limit:
                self.harm(Harm.HEAT, rules.health * (self.heat - rules.heat_limit) / 2500)
            self.heat = max(self.heat - rules.cooling / 10, 0.0)
            if rules.cuts_power:
                self.chassis_cut = buffer <= _RESTORED * self.chassis_cut
            elif buffer <= 0.0 and (excess := watts / rules.power_limit - 1) > 0.0:
                self.harm(
                    Harm.POWER,
                    rules.health * (0.01 if excess <= 0.1 else 0.02 if excess <= 0.2 else 0.04),
                )
            robot = self.number + 100 * (self.team is Team.BLUE), 1, int(self.health), rules.health
            barrel = rules.cooling, rules.heat_limit, rules.speed_limit
            self._send(Command.ROBOT, *robot, *barrel, *[0] * 6, rules.power_limit, supplies)
            if self.rounds is not None:
                self._send(Command.ROUNDS, self.rounds, 0, 0)
        if tick % _READING == 0:
            milliamps = min(round(max(watts, 0.0) / 0.024), 0xFFFF)
            self._send(
                Command.POWER_AND_HEAT, 24_000, milliamps, watts, int(buffer), int(self.heat), 0, 0
            )
        stage = MATCH_RUNNING if self.clock >= 0.0 else MATCH_RUNNING - 1  # the countdown
        if tick % _GAME == 0 or stage != self._stage:
            self._stage = stage
            self._send(Command.GAME, stage << 4 | 1, int(self.seconds_left), 0)
        sent, self._outbox = bytes(self._outbox), bytearray()
        return sent

    def harm(self, cause: Harm, amount: float, plate: int = 0) -> None:
        if lost := min(math.ceil(amount), int(self.health)):
            self.health -= lost
            self.losses[cause] += lost
            self._send(Command.HURT, list(Harm).index(cause) << 4 | plate)

    def _send(self, command: Command, *values: float) -> None:
        self._outbox += encode(self._sequence, command, *values)
        self._sequence += 1
