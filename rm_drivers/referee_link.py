"""The `referee` component: the referee system's bytes in, and what they say out."""

import math
from dataclasses import dataclass, replace
from typing import Any

from rm_common import topics
from rm_common.combat import Harm, Hurt, RefereeState, Shot
from rm_common.messages import EnergyReading
from rm_common.runtime.component import ERROR, OK, WARN, Component, Health, Host
from rm_common.settings import setting
from rm_drivers.referee import LAYOUTS, MATCH_RUNNING, Command, Parser

_SILENCE, _GAME_TIMEOUT = 1.0, 3.0  # s
_SMALL_CALIBRE = 1


@dataclass(frozen=True)
class RefereeSettings:
    port: str = setting("", "", "Serial port of the referee system, if there is one", live=False)


class RefereeLink(Component[RefereeSettings]):
    """It tells nothing until it knows the robot's limits."""

    def __init__(self, host: Host, settings: RefereeSettings) -> None:
        super().__init__(host, settings)
        self._parser, self._state = Parser(), RefereeState(-math.inf)
        self._game_told = -math.inf
        self._tell, self._energy = host.outlet(topics.REFEREE_STATE), host.outlet(topics.ENERGY)
        self._shot, self._hurt = host.outlet(topics.SHOT), host.outlet(topics.HURT)
        host.listen(topics.REFEREE_BYTES, self.hear, depth=100)

    def hear(self, data: bytes) -> None:
        for command, values in self._parser.feed(data):
            self.now = self.host.now()
            self._take_in(command, values)

    def health(self) -> Health:
        parser, state = self._parser, self._state
        figures: dict[str, object] = {"frames": parser.frames, "damaged frames": parser.damaged}
        for command, length in parser.misfits.items():
            problem = f"command {command:#06x} has {length} bytes, not {LAYOUTS[command].size}"
            return ERROR, f"{problem}; the referee system is of another season than 2021", figures
        if abs(self.host.now() - state.stamp) > _SILENCE:
            return (
                WARN,
                "nothing is heard from the referee system, so the settings' limits hold",
                figures,
            )
        return OK, f"robot {state.robot_id}, with {state.health} health", figures

    def _take_in(self, command: Command, values: tuple[Any, ...]) -> None:
        state, now = self._state, self.now
        if now > self._game_told + _GAME_TIMEOUT:  # it comes from the server, whose link may fail
            state = replace(state, running=False)
        match command, values:
            case Command.GAME, (stage, seconds, _):
                state = replace(state, running=stage >> 4 == MATCH_RUNNING, seconds_left=seconds)
                self._game_told = now
            case Command.ROBOT, (number, level, health, full, cooling, heat, speed, *_, watts, _):
                state = replace(
                    state, robot_id=number, level=level, health=health, full_health=full
                )
                state = replace(state, cooling=cooling, heat_limit=heat, speed_limit=speed)
                state = replace(state, power_limit=watts)
            case Command.ROUNDS, (rounds, _, _):
                state = replace(state, rounds=rounds)
            case Command.POWER_AND_HEAT, (_, _, watts, buffer, heat, _, _) if state.robot_id:
                state = replace(state, stamp=now, power=watts, buffer=buffer, heat=heat)
                self._tell(state)
                self._energy(EnergyReading(buffer, math.nan, state.power_limit))
            case Command.SHOT, (calibre, _, _, speed) if calibre == _SMALL_CALIBRE:
                self._shot(Shot(now, speed))
            case Command.HURT, (code,) if code >> 4 < len(Harm):
                self._hurt(Hurt(now, list(Harm)[code >> 4], code & 0xF))
        self._state = state
