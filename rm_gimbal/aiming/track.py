"""One vehicle's state, from the corners of its plates.

Two Kalman filters run side by side, one for steady motion and one for sudden changes, and each
image shifts the weight between them. They go by the corners themselves, so a plate's two mirrored
poses never have to be told apart.
"""

import math

import numpy as np

from rm_common.armour import PLATES, Layout, bar_ends
from rm_common.camera import Floats
from rm_gimbal.aiming import vehicle as v
from rm_gimbal.aiming.vehicle import Eye

FADING = 1.5  # s for which an acceleration lasts
# For each filter: the densities of the jerk, of the spin's change, and of the height's.
_JERK, _SPIN_UP, _CLIMB = (0.03, 60.0), (0.01, 8.0), (2e-5, 5e-3)
_SWITCHING = np.array([0.4, 1.5])  # 1/s, away from each filter
_FIRST_RADIUS, _RADII = 0.24, (0.1, 0.5)  # m
_FIRST_SIGMAS = np.array([0.3, 0.3, 1.5, 1.5, 1, 1, 0.1, 0.4, 7, 0.04, 0.04, 0.04, 1, 0.005])
_NUDGES = np.vstack([np.zeros(v.STATES), 1e-5 * np.eye(v.STATES)])
_FEATURE_SIGMAS = np.array([0.7, 1.0, 1.3, 2.0, 1.5, 2.5])  # times that of one bar's place
_SHAPE_ERROR = np.array([0.002, 0.002, 0.004, 0.004, 0.004, 0.012])  # shares of the plate's width
_TIMING, _POINTING = 0.0007, 0.0002  # s and rad, by which the camera's direction may be off
_GATE = 60.0  # of the squared error in sigmas, over six features
_FIRST_TURNS = np.radians(np.arange(-70.0, 71.0, 5.0))
_SIDEWAYS = 0.15  # cosine of the angle from which a plate cannot be seen


class Track:
    def __init__(
        self, stamp: float, features: Floats, layout: Layout, eye: Eye, sigma: float
    ) -> None:
        self.stamp = self.seen = stamp
        self.layout = layout
        self.plates_seen = [-math.inf] * PLATES  # when each was
        self.spins = layout.plates == PLATES
        first = _first_guess(features, layout, eye, sigma)
        self._states = np.array([first, first])
        self._covariances = np.array([np.diag(_FIRST_SIGMAS**2)] * 2)
        self._covariances[:, v.SPIN, v.SPIN] *= self.spins
        self._weights = np.array([0.7, 0.3])
        self.update(features, eye, sigma)

    @property
    def state(self) -> Floats:
        return np.asarray(self._weights @ self._states)

    @property
    def covariance(self) -> Floats:
        return self._mixed(self._weights)[1]

    @property
    def jerk(self) -> float:
        """The density that it now expects."""
        return float(self._weights @ _JERK)

    @property
    def is_plausible(self) -> bool:
        return all(_RADII[0] < radius < _RADII[1] for radius in self.state[v.RADIUS : v.STEP])

    def predict(self, stamp: float) -> None:
        dt, self.stamp = max(stamp - self.stamp, 0.0), stamp
        leaving = -np.expm1(-_SWITCHING * dt)
        flows = (
            np.array([[1 - leaving[0], leaving[1]], [leaving[0], 1 - leaving[1]]]) * self._weights
        )
        weights = flows.sum(axis=1).clip(1e-9)
        states, covariances = zip(*map(self._mixed, flows / weights[:, None]), strict=True)
        motion, noise = np.eye(v.STATES), np.zeros((2, v.STATES, v.STATES))
        for axis in range(2):
            motion[v.X + axis, v.VX + axis] = motion[v.VX + axis, v.AX + axis] = dt
            motion[v.X + axis, v.AX + axis] = dt**2 / 2
            motion[v.AX + axis, v.AX + axis] = math.exp(-dt / FADING)
            noise[:, v.AX + axis, v.AX + axis] = _JERK
        motion[v.YAW, v.SPIN] = dt
        noise[:, v.SPIN, v.SPIN], noise[:, v.Z, v.Z] = _SPIN_UP if self.spins else 0.0, _CLIMB
        noise[:, v.GLOW, v.GLOW], noise[:, v.LATE, v.LATE] = 1e-3, 1e-8
        self._weights, self._states = weights, np.array(states) @ motion.T
        self._covariances = motion @ (np.array(covariances) + noise * dt) @ motion.T

    def update(self, features: Floats, eye: Eye, sigma: float) -> bool:
        """Whether this is one of the vehicle's plates. If not, nothing has changed."""
        state, noise = self.state, np.diag(_noise(features, eye, sigma) ** 2)
        bearing = math.atan2(eye.place[1] - state[v.Y], eye.place[0] - state[v.X])
        facing = [
            n
            for n in range(0, PLATES, PLATES // self.layout.plates)
            if math.cos(state[v.YAW] + n * v.QUARTER - bearing) > -_SIDEWAYS
        ]
        numbers = np.repeat(facing, len(_NUDGES))
        looks = v.seen_as(np.tile(state + _NUDGES, (len(facing), 1)), numbers, self.layout, eye)
        looks = looks.reshape(len(facing), len(_NUDGES), -1)
        slopes = (looks[:, 1:] - looks[:, :1]) / _NUDGES[1, 0]  # plate, entry, feature
        # From here on: plate, filter, and then the vectors and matrices.
        misses = (features - looks[:, 0])[:, None] - (self._states - state) @ slopes
        crossed = self._covariances @ slopes[:, None]
        spreads = slopes.transpose(0, 2, 1)[:, None] @ crossed + noise
        inverses = np.linalg.inv(spreads)
        squares = np.einsum("pfi,pfij,pfj->pf", misses, inverses, misses)
        costs = squares + np.linalg.slogdet(spreads)[1]
        plate = int(costs.min(axis=1).argmin())
        if squares[plate].min() > _GATE:
            return False
        gains = crossed[plate] @ inverses[plate]
        self._states = self._states + (gains @ misses[plate, :, :, None])[..., 0]
        self._covariances = self._covariances - gains @ crossed[plate].transpose(0, 2, 1)
        self._covariances = (self._covariances + self._covariances.transpose(0, 2, 1)) / 2
        weights = self._weights * np.exp((costs[plate].min() - costs[plate]) / 2)
        self._weights, self.plates_seen[facing[plate]] = weights / weights.sum(), self.stamp
        self.seen = self.stamp
        return True

    def _mixed(self, weights: Floats) -> tuple[Floats, Floats]:
        state = weights @ self._states
        off = self._states - state
        within = weights[0] * self._covariances[0] + weights[1] * self._covariances[1]
        return state, within + off.T * weights @ off


def _noise(features: Floats, eye: Eye, sigma: float) -> Floats:
    noise: Floats = np.hypot(sigma * _FEATURE_SIGMAS, _SHAPE_ERROR * features[v.WIDTH])
    noise[: v.WIDTH] = np.hypot(
        noise[: v.WIDTH], eye.focal * math.hypot(_TIMING * math.hypot(*eye.turning), _POINTING)
    )
    return noise


def _first_guess(features: Floats, layout: Layout, eye: Eye, sigma: float) -> Floats:
    """Each way that the plate could be turned gives its range, and the slant picks among them."""
    ray = np.append(features[: v.WIDTH] / eye.focal, 1.0) @ eye.axes
    width = 2 * bar_ends(layout.large)[-1, 1] * np.cos(_FIRST_TURNS)
    places = eye.place + np.outer(eye.focal * width / max(features[v.WIDTH], 1.0), ray)
    states = np.zeros((len(places), v.STATES))
    states[:, v.YAW] = headings = math.atan2(-ray[1], -ray[0]) + _FIRST_TURNS
    states[:, v.X] = places[:, 0] - _FIRST_RADIUS * np.cos(headings)
    states[:, v.Y] = places[:, 1] - _FIRST_RADIUS * np.sin(headings)
    states[:, v.Z], states[:, v.RADIUS : v.STEP] = places[:, 2], _FIRST_RADIUS
    misses = v.seen_as(states, np.zeros(len(states)), layout, eye) - features
    noise = _noise(features, eye, sigma)
    noise[v.LENGTH] = math.hypot(noise[v.LENGTH], _FIRST_SIGMAS[v.GLOW])
    best: Floats = states[((misses / noise) ** 2).sum(axis=1).argmin()]
    return best
