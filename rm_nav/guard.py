"""The `guard` component: one collision monitor, for whichever driver the chassis has chosen.

It only ever holds the robot back, so the chassis also drives without it.
"""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rm_common import topics
from rm_common.boxes import as_rows
from rm_common.camera import Floats
from rm_common.dimensions import Dimensions
from rm_common.errors import InputError
from rm_common.field import SIDE
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    ArmState,
    ChassisState,
    Driver,
    Guarding,
    GuardState,
    Kind,
    Localisation,
    Odometry,
    Piece,
    Presence,
    Scan,
)
from rm_common.runtime.component import OK, WARN, Component, Health, Host, Throttle
from rm_common.settings import declarations
from rm_common.wall_map import read_map
from rm_nav.collision_monitor import CollisionMonitor, Obstacles
from rm_nav.free_space import NO_BOXES
from rm_nav.fresh_bricks import FreshBricks
from rm_nav.obstacle_tracker import ObstacleTracker
from rm_nav.pace import RESERVE
from rm_nav.settings import GuardSettings, MonitorSettings
from rm_nav.world_model import BORDER, castle_in, outline

HELD_BACK = "the guard is holding the robot back from an obstacle"
NO_POSITION = "the guard does not know where the robot is; switch it off to drive"
_STALE = 0.5  # s
_PATH_PERIOD = 0.075  # s between looks along a planned path that was found clear
_MOST_SIGMA = 0.12  # m, up to which a phone may drive by a pose that is not confirmed
_OWN_CLEARANCE, _OWN_BRAKING = 0.004, 4.0  # m and m/s², when the robot lines itself up
_BRICK_ROOM = 0.012  # m; with more, no one could pick a brick or leave a corner
_MARGINS = "clearance", "braking", "delay"


class Guard(Component[GuardSettings]):
    def __init__(self, host: Host, settings: GuardSettings, robot: Dimensions) -> None:
        super().__init__(host, settings)
        self._robot, self._strangers = robot, ObstacleTracker(robot)
        self._walls = as_rows(read_map(Path(settings.map)) if settings.map else ())
        self._odometry: Odometry | None = None
        self._chassis: ChassisState | None = None
        self._arm: ArmState | None = None
        self._localisation: Localisation | None = None
        self._scan: Scan | None = None
        self._wish: tuple[float, Twist] = -math.inf, Twist()
        self._requests: dict[Driver, tuple[float, Guarding]] = {}
        self._path, self._path_clear_at = NO_BOXES[:, :3], -math.inf
        self._set_map(())
        self._fresh = FreshBricks()
        self._told = GuardState(-math.inf)
        self._state, self._throttle = host.outlet(topics.GUARD_STATE), Throttle(topics.GUARD_STATE)
        inputs: tuple[tuple[topics.Topic[Any], str], ...] = (
            (topics.ODOM, "_odometry"),
            (topics.CHASSIS_STATE, "_chassis"),
            (topics.WISH, "_wish"),
            (topics.ARM_STATE, "_arm"),
            (topics.LOCALISATION, "_localisation"),
            *([(topics.SCAN, "_scan")] if robot.scanners else []),
        )
        for topic, name in inputs:
            host.listen(topic, partial(setattr, self, name), depth=1)
        host.listen(topics.MAP, self._set_map, depth=1)
        host.listen(topics.BRICK_MOVES, lambda news: self._fresh.hear(news, host.now()), depth=1)
        host.listen(topics.PATH, self._set_path, depth=1)
        host.listen(topics.GUARDING, self._hear_request)

    def step(self) -> None:
        assert self._odometry is not None
        now, driver = self.now, self._chassis.driver if self._chassis else None
        if self._robot.scanners:
            self._strangers.update(self._odometry, Pose(), self._scan, None)
        stamp, wish = self._wish
        state = GuardState(now, driver)
        if driver is not None and abs(now - stamp) < _STALE and wish != Twist():
            reason, safe = self._judge(driver, wish, self._odometry)
            state = state if safe == wish else GuardState(now, driver, reason, safe)
        if self._throttle.due(now, (driver, state.reason, state.twist)):
            self._told = state
            self._state(state)

    def health(self) -> Health:
        if not self.settings.enabled:
            return WARN, "switched off", {}
        if not self._is_placed(None):
            sees = "only what the scanners see" if self._robot.scanners else "nothing"
            return WARN, f"the robot's place is unknown, so it guards {sees}", {}
        return OK, self._told.reason or "guarding", {}

    def _judge(self, driver: Driver, wish: Twist, odometry: Odometry) -> tuple[str, Twist]:
        heard, request = self._requests.get(driver, (-math.inf, None))
        if request is None or abs(self.now - heard) > _STALE:
            request = Guarding(self.now, driver)
        if not (self.settings.enabled and request.on):
            return "", wish
        placed, by_itself = self._is_placed(driver), driver in (Driver.ALIGNMENT, Driver.MISSION)
        if driver is Driver.PHONE and not placed:  # its driver may see nothing but the screen
            return NO_POSITION, Twist()
        on_path = driver is Driver.MISSION and placed and len(self._path)
        if on_path and self.now < self._path_clear_at + _PATH_PERIOD:
            return "", wish
        to_map, sigma, obstacles = Pose(), 0.0, Obstacles()
        if placed and self._localisation is not None:
            to_map, sigma = self._localisation.odom_in_map, self._localisation.position_sigma
            obstacles = self._seen if by_itself else self._known(request, sigma)
        # A scanner cannot tell how tall a thing is, and the gripper must pass over piles.
        obstacles = obstacles._replace(low=np.vstack([obstacles.low, self._hits(to_map)]))
        margins = self._margins(request, by_itself and not on_path)
        monitor = CollisionMonitor(self._robot, margins, obstacles)
        pose, moving = to_map.compose(odometry.pose), odometry.twist
        if not on_path:
            return HELD_BACK, monitor.limit(wish, pose, moving, self._arm, sigma * (not by_itself))
        if (safe := monitor.limit_along(wish, pose, moving, self._path)) == wish:
            self._path_clear_at = self.now
        return HELD_BACK, safe

    def _is_placed(self, driver: Driver | None) -> bool:
        """A robot on a bench, or in a corridor, is lost. It must still obey its remote."""
        if (place := self._localisation) is None or abs(self.now - place.stamp) > _STALE:
            return False
        return not place.lost or (driver is Driver.PHONE and place.position_sigma < _MOST_SIGMA)

    def _margins(self, request: Guarding, lining_up: bool) -> MonitorSettings:
        asked = {name: value for name in _MARGINS if (value := getattr(request, name)) is not None}
        margins = replace(self.settings, **asked)
        if lining_up:  # that has its own braking, so only a touch is prevented
            return replace(margins, clearance=_OWN_CLEARANCE, braking=_OWN_BRAKING, delay=0.0)
        grip = self._chassis.traction.limit if self._chassis else math.inf
        return replace(margins, braking=min(margins.braking, RESERVE * grip))

    def _known(self, request: Guarding, sigma: float) -> Obstacles:
        tall, low, bricks = self._expected
        bricks = np.vstack([bricks, self._fresh.boxes(self.now)])
        marked = as_rows(castle_in(cell) for cell in request.castles if cell not in self._castles)
        play = max(self._margins(request, lining_up=False).clearance + sigma - _BRICK_ROOM, 0.0)
        return Obstacles(tall, np.vstack([low, marked]), bricks - np.array([0, 0, 0, play, play]))

    def _hits(self, to_map: Pose) -> Floats:
        if self._strangers.blind:
            return NO_BOXES
        points = [(*to_map.apply(point), 0.0, 0.0, 0.0) for point in self._strangers.latest]
        return np.array(points).reshape(-1, 5)

    def _set_map(self, pieces: tuple[Piece, ...]) -> None:
        """The robot's own drives answer only to what the camera has seen, with no margin."""
        there = [piece for piece in pieces if piece.presence is not Presence.GONE]
        seen = [piece for piece in there if piece.presence is Presence.SEEN]
        self._castles = {piece.home for piece in there if piece.kind is Kind.CASTLE}
        self._seen, self._expected = self._sorted(seen, False), self._sorted(there, True)

    def _sorted(self, pieces: list[Piece], doubt: bool) -> Obstacles:
        castles = as_rows(outline(piece, doubt) for piece in pieces if piece.kind is Kind.CASTLE)
        bricks = as_rows(outline(piece, False) for piece in pieces if piece.kind is Kind.BRICK)
        return Obstacles(self._walls, np.vstack([BORDER, castles]), bricks)

    def _set_path(self, path: tuple[float, list[Pose]]) -> None:
        self._path = np.array([(*pose.point, pose.yaw) for pose in path[1]]).reshape(-1, 3)
        self._path_clear_at = -math.inf

    def _hear_request(self, request: Guarding) -> None:
        for name, declared in declarations(MonitorSettings()).items():
            if (value := getattr(request, name)) is not None:
                declared.check(name, value)
        if not all(0 <= cell < SIDE * SIDE for cell in request.castles):
            raise InputError("a castle is off the field")
        self._requests[request.driver] = self.host.now(), request
