"""Red against blue, in lockstep. Simple opponents play the robots that nobody else has taken."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from rm_common import topics
from rm_common.armour import Team
from rm_common.combat import Harm
from rm_common.errors import InputError
from rm_common.runtime.component import Spec
from rm_common.settings import Values, declarations
from rm_robots.fighters import FIGHTERS
from rm_robots.fighters.definition import Fighter
from rm_robots.fighters.parts import OPPONENT
from rm_sim.arena.battlefield import Battlefield, Entrant
from rm_sim.arena.crew import Crew
from rm_sim.arena.layout import BUILT_IN, Start, read_arena
from rm_sim.combat.judge import Judge
from rm_sim.combat.settings import LIGHTER_CAMERA, checked, simulated
from rm_sim.physics.scene import TIME_STEP

PREPARATION = 3.0  # s before the match, in which no simple opponent moves or fires
DRAW = "draw"
_ARMING = round(0.5 / TIME_STEP)  # ticks
_CAPACITOR = 1500.0  # J
_FROM_THE_AIR = -0.25  # rad, the pitch of a drone's scan
Lineups = Mapping[Team, Sequence[str]]  # the kinds of robot


class RobotReport(TypedDict):
    name: str
    kind: str
    side: str
    health: int
    shots: int
    hits: int
    hits_taken: int
    collisions: int
    collision_damage: int
    tips: int
    penalties: int
    problem: str | None


class DuelReport(TypedDict):
    winner: str | None
    reason: str
    seconds: float
    seed: int
    robots: list[RobotReport]


class Duel:
    """Robots are named as `red.infantry`, and a second one as `red.infantry2`.

    `values` go to every robot that has such a setting, and `own` to one robot or one side.
    """

    def __init__(self, lineups: Lineups, values: Values, own: Mapping[str, Values] = {}) -> None:
        arena = read_arena(Path(values.get("sim.arena") or BUILT_IN))
        self.names: list[str] = []
        entrants: list[Entrant] = []
        for team, kinds in lineups.items():
            earlier = Counter[str]()
            for kind in kinds:
                if earlier[kind] >= len(starts := arena.starts.get(kind, ())):
                    raise InputError(
                        f"the arena has starts for {len(starts)} {kind} a side, and no more"
                    )
                start, earlier[kind] = starts[earlier[kind]].of(team), earlier[kind] + 1
                name = f"{team.value}.{kind}{earlier[kind] if earlier[kind] > 1 else ''}"
                given = {**values, **own.get(team.value, {}), **own.get(name, {})}
                entrants.append(_entrant(FIGHTERS[kind], team, start, len(entrants), given))
                self.names.append(name)
        for name in own.keys() - {*self.names, *(team.value for team in Team)}:
            raise InputError(f"there is no {name}; the robots are {', '.join(self.names)}")
        self.field = Battlefield(arena, entrants)
        self.world, self.settings = self.field.world, entrants[0].settings
        self._players = [entrant.fighter.behaviour or OPPONENT for entrant in entrants]
        self.crews = [
            Crew(robot, _specs(entrant))
            for robot, entrant in zip(self.field.robots, entrants, strict=True)
        ]
        self.taken: set[int] = set()
        self.winner, self.reason, self._ended = "", "", math.inf
        for team in Team:
            if not self._armoured(team):
                raise InputError(f"{team.value} needs a robot with armour, and a drone has none")

    @property
    def clock(self) -> float:
        return min(self.world.time, self._ended) - PREPARATION

    def take(self, number: int) -> None:
        """For a person or a program. The launcher is then theirs to arm."""
        if number not in self.taken:
            self.taken.add(number)
            self.crews[number].host.kill(self._players[number].name)
            self.crews[number].host.call("launcher/arm", False)

    def give_back(self, number: int) -> None:
        self.taken.remove(number)
        self.crews[number].host.start(self._players[number].name)

    def tick(self) -> None:
        for number, crew in enumerate(self.crews):
            if self.world.ticks % _ARMING == 0 and number not in self.taken and not self.winner:
                crew.keep_armed()
            crew.control()
        left = max(self.settings.sim.time_limit - max(self.clock, 0.0), 0.0)
        self.field.step(-math.inf if self.winner else self.clock + 1e-6, left)
        while self.field.marshal.righted:
            self.crews[self.field.marshal.righted.pop()].note_righted()
        if not self.winner:
            self._judge(left)

    def play_until(self, clock: float) -> None:
        while not self.winner and self.clock < clock - TIME_STEP / 2:
            self.tick()

    def report(self) -> DuelReport:
        return {
            "winner": self.winner or None,
            "reason": self.reason or "it was interrupted",
            "seconds": round(max(self.clock, 0.0), 3),
            "seed": self.settings.sim.seed,
            "robots": list(map(self._robot_report, range(len(self.crews)))),
        }

    def _judge(self, left: float) -> None:
        health = {team: sum(judge.health for judge in self._armoured(team)) for team in Team}
        if left > 1e-6 and all(health.values()):
            return
        shares = {
            team: health[team] / sum(j.rules.health for j in self._armoured(team)) for team in Team
        }
        self.reason = "time was up" if all(health.values()) else "a side was destroyed"
        level = len(set(shares.values())) == 1
        self.winner, self._ended = (
            DRAW if level else max(Team, key=shares.__getitem__).value,
            self.world.time,
        )
        for crew in self.crews:
            crew.host.call("launcher/arm", False)

    def _armoured(self, team: Team) -> list[Judge]:
        return [armour.judge for armour in self.field.armours if armour.judge.team is team]

    def _robot_report(self, number: int) -> RobotReport:
        judge, latest = self.field.robots[number].judge, self.crews[number].host.latest
        states = (latest.get(topic) for topic in (topics.CHASSIS_STATE, topics.GIMBAL_STATE))
        problem = next((state.problem for state in states if state and state.problem), None)
        return {
            "name": self.names[number],
            "kind": self.field.entrants[number].fighter.name,
            "side": judge.team.value,
            "health": int(judge.health),
            "shots": judge.shots,
            "hits": judge.hits,
            "hits_taken": judge.hits_taken,
            "collisions": judge.collisions,
            "collision_damage": judge.losses[Harm.COLLISION],
            "tips": judge.tips,
            "penalties": judge.penalties,
            "problem": problem if judge.alive else None,
        }


def _specs(entrant: Entrant) -> list[Spec]:
    specs = entrant.fighter.components(not entrant.settings.sim.true_plates)
    return specs if entrant.fighter.behaviour else [*specs, OPPONENT]


def _entrant(fighter: Fighter, team: Team, start: Start, number: int, given: Values) -> Entrant:
    seed, (x, y) = (given.get("sim.seed", 0) * 64 + number) % 2**31, start.pose.inverse().point
    placed: dict[str, Any] = {"opponent.seed": seed, "patrol.seed": seed, **LIGHTER_CAMERA}
    placed["opponent.route"] = " ".join(f"{x} {y}" for x, y in start.route)
    placed |= {"opponent.facing": math.atan2(y, x), "sim.team": team.value}
    placed["chassis.power.capacitor"] = _CAPACITOR
    placed["opponent.pitch"] = _FROM_THE_AIR if "flight" in checked(fighter).buses else 0.0
    declared = declarations(checked(fighter))
    values = {name: value for name, value in {**placed, **given}.items() if name in declared}
    return Entrant(fighter, team, checked(fighter, simulated(fighter, values)), start)
