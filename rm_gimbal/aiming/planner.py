"""Plans the barrel's path across the plates of a vehicle, and says when a ball would hit.

The barrel stays where a ball that leaves at that moment must go, so the feeder's delay needs no
lead. That path jumps as the next plate comes round. The plan leaves the old plate early, and if the
spin is too fast even for that, it swings less widely and waits for each plate to cross the barrel.
"""

import math

import numpy as np

from rm_common.armour import PLATE_HEIGHT, PLATES, plate_width
from rm_common.camera import Floats
from rm_common.combat import AimPlan, GimbalState
from rm_gimbal.aiming import vehicle as v
from rm_gimbal.aiming.ballistics import drop, flight_time
from rm_gimbal.aiming.track import FADING, Track
from rm_gimbal.settings import AimSettings

_STEP = 0.008  # s
_TIMES = _STEP * np.arange(-2, 26)
_SLOW = 1.5  # rad/s of spin, below which it simply keeps to one plate
_LOYALTY = 0.58  # of a quarter turn, up to which it keeps to that plate
_SHOWN = 0.25  # s, which outlasts a blink
_MOST_BLEND = 0.33  # of a quarter turn, to either side of a change of plate
_PEAK = 5.77  # acceleration of a quintic step of 1 in 1 s
_LEAST_IMPACT = 12.5  # m/s along the plate's normal, for a hit to count
_LAUNCH_JITTER = 0.004  # s
_FRESH = 0.15  # s after a sighting, for which it may still fire
_MEMORY = 0.6  # s over which the best recent chance fades


class Planner:
    def __init__(self, muzzle: float) -> None:
        self._muzzle, self._plate = muzzle, 0
        self._best, self._planned = 0.0, -math.inf
        self.chance = 0.0  # of the next ball

    def plan(self, track: Track, own: GimbalState, speed: float, settings: AimSettings) -> AimPlan:
        state, here = track.state, np.array([own.x, own.y, 0.0])
        carried = np.array([own.vx, own.vy, 0.0])
        # First to the rim of the vehicle, and then to each of the two plates that may serve.
        waiting, flight = own.stamp + _TIMES - track.stamp + state[v.LATE], np.zeros(len(_TIMES))
        pivots = here + _TIMES[:, None] * carried
        for _ in range(2):
            states = v.moved_on(state, waiting + flight, FADING)
            away = states[:, : v.VX] - pivots[:, :2]
            distance = np.hypot(*away.T) - state[v.RADIUS] - self._muzzle
            flight = flight_time(distance.clip(0.1), speed, settings.drag)
        states = v.moved_on(state, waiting + flight, FADING)
        away = states[:, : v.VX] - pivots[:, :2]
        bearing = np.unwrap(np.arctan2(away[:, 1], away[:, 0]))
        bearing += math.tau * round((own.yaw - bearing[0]) / math.tau)
        phase = (bearing + math.pi - states[:, v.YAW]) / v.QUARTER  # which plate faces us
        numbers, share, swing = self._choose(phase, track, float(distance[0]), settings)

        places, headings = v.plate_places(states[None], numbers)
        way = places - pivots
        length = np.linalg.norm(way, axis=2) - self._muzzle
        later = flight_time(length, speed, settings.drag) - flight
        places, headings = v.plate_places(states[None] + later[..., None] * _rates(state), numbers)
        way = places - pivots - (length / speed)[..., None] * carried  # the ball has our speed too
        level = np.hypot(way[..., 0], way[..., 1])
        yaws = (
            bearing
            + (np.arctan2(way[..., 1], way[..., 0]) - bearing + math.pi) % math.tau
            - math.pi
        )
        pitches = np.arctan2(way[..., 2] + drop(length, speed, settings.drag), level)

        yaw = bearing + swing * (yaws[0] + share * (yaws[1] - yaws[0]) - bearing)
        pitch = pitches[0] + share * (pitches[1] - pitches[0])
        facing = -np.cos(headings - yaws)
        across, up = (yaw - yaws) * level, (pitch - pitches) * level
        doubt = _doubt(track, waiting + flight, bearing, state)
        sliding = state[v.SPIN] * state[v.RADIUS] * (1 - swing) * _LAUNCH_JITTER
        spread = settings.spread * length
        chances = _within(
            across,
            facing * plate_width(track.layout.large),
            np.sqrt(spread**2 + doubt + sliding**2),
        )
        upright = np.cos(pitches + track.layout.lean)
        chances *= _within(up, PLATE_HEIGHT * upright, spread)
        impact = speed * np.exp(-settings.drag * length) * facing * upright
        chance = (chances * (impact > _LEAST_IMPACT)).max(axis=0)
        clear = self._worth_a_ball(chance, own.stamp, settings) & (own.stamp - track.seen < _FRESH)
        samples = (tuple(each.tolist()) for each in (yaw, pitch, clear))
        # A turning muzzle throws the ball ahead, so the barrel keeps a little behind the path.
        return AimPlan(own.stamp + _TIMES[0] + self._muzzle / speed, _STEP, *samples)

    def _choose(
        self, phase: Floats, track: Track, distance: float, settings: AimSettings
    ) -> tuple[Floats, Floats, float]:
        """Two plates for each moment, how far to go from one to the other, and how widely."""
        state = track.state
        if (spin := abs(state[v.SPIN])) < _SLOW:
            # Without a spin to show them, the other plates' places are only guessed.
            shown = [n for n in range(PLATES) if track.plates_seen[n] > track.seen - _SHOWN]
            offs = {n: abs(math.remainder(phase[0] - n, PLATES)) for n in shown}
            if offs.get(self._plate, math.inf) > _LOYALTY:
                self._plate = min(offs, key=offs.__getitem__)
            return np.full((2, len(phase)), self._plate), np.zeros(len(phase)), 1.0
        jump = (
            (state[v.RADIUS] + state[v.OTHER_RADIUS]) * math.sqrt(0.5) / (distance + self._muzzle)
        )
        needed = spin / v.QUARTER * math.sqrt(_PEAK * jump / settings.acceleration) / 2
        blend, first = min(needed, _MOST_BLEND), np.floor(phase)
        done = ((phase - first - 0.5) / (2 * blend) + 0.5).clip(0.0, 1.0)
        share = done**3 * (10 - 15 * done + 6 * done**2)
        return np.array([first, first + 1]), share, (blend / needed) ** 2

    def _worth_a_ball(self, chance: Floats, now: float, settings: AimSettings) -> np.ndarray:
        """Heat allows only a few balls a second, so it waits for the better moments."""
        fading = math.exp(-abs(now - self._planned) / _MEMORY)
        self.chance = best = float(chance.max())
        self._best, self._planned = max(best, best + (self._best - best) * fading), now
        return chance > max(settings.least_chance, settings.patience * self._best)


def _rates(state: Floats) -> Floats:
    rates = np.zeros(v.STATES)
    rates[: v.VX], rates[v.YAW] = state[v.VX : v.AX], state[v.SPIN]
    return rates


def _doubt(track: Track, ahead: Floats, bearing: Floats, state: Floats) -> Floats:
    """The variance of a plate's place across the line of fire, so many seconds ahead."""
    slopes, left = (
        np.zeros((len(ahead), v.STATES)),
        np.column_stack([-np.sin(bearing), np.cos(bearing)]),
    )
    for first, factor in ((v.X, 1.0), (v.VX, ahead[:, None]), (v.AX, ahead[:, None] ** 2 / 2)):
        slopes[:, first : first + 2] = left * factor
    slopes[:, v.YAW], slopes[:, v.SPIN] = -state[v.RADIUS], -state[v.RADIUS] * ahead
    doubt: Floats = (slopes @ track.covariance * slopes).sum(axis=1) + track.jerk * ahead**5 / 20
    return doubt


def _within(miss: Floats, size: Floats | float, sigma: Floats) -> Floats:
    """The chance that a normal error leaves it within so wide a band. tanh stands in for erf."""
    scale = 0.85 / sigma
    twice = np.tanh((size / 2 - miss) * scale) + np.tanh((size / 2 + miss) * scale)
    return np.asarray(twice / 2)
