"""Things that happen to the first robot during a match, as `rmbot sim --event` names them."""

import itertools
import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from rm_common import topics
from rm_common.errors import InputError
from rm_common.field import BRICK_HEIGHT
from rm_common.geometry import Pose
from rm_common.settings import parse_number, unknown
from rm_drivers import dji
from rm_robots.bricklayer.components import bricklayer
from rm_sim.bricklayer.hardware import SimulatedRobot
from rm_sim.bricklayer.settings import AllSettings
from rm_sim.physics.scene import OFF_STAGE
from rm_sim.referees.stage_one import Referee

# What each kind takes after its name.
KINDS = {"shove": "FX FY SECONDS", "person": "", "brick": "", "cut": "SECONDS", "restart": "NAME"}
_MOST_FORCE = 2000.0  # N
_AHEAD = 2.5  # m from the robot's centre to what gets in its way, so 2 m from its gripper
_BEFORE_THE_END = 0.8  # m of the path, so that it is in the way and not at the goal
_STAY = 5.0  # s for which a person stands there
_DOWNTIME = 2.0  # s that a node takes to come back
_GLANCE, _GAIN = 0.06, 0.03  # s, and m/s in that time
_FAST = 0.65  # of the top speed; a diagonal allows little more
_DROP = 0.02  # m

Script = Iterator[None]  # is advanced once a tick


@dataclass(frozen=True)
class Event:
    time: float
    kind: str
    force: tuple[float, float] = (0.0, 0.0)  # along the map's axes
    seconds: float = 0.0
    component: str = ""

    @classmethod
    def parse(cls, text: str) -> "Event":
        if len(text.split()) < 2:
            raise InputError(f"expected `T KIND ...`, such as `30 person`, not {text!r}")
        time, kind, *words = text.split()
        if kind not in KINDS:
            raise InputError(f"unknown event {kind!r}; the kinds are {', '.join(KINDS)}")
        if len(words) != len(KINDS[kind].split()):
            raise InputError(f"expected `{f'T {kind} {KINDS[kind]}'.strip()}`, not {text!r}")
        when = parse_number("the time", time, 0.0, 86400.0)
        if kind == "restart":
            if words[0] not in (names := [spec.name for spec in bricklayer()]):
                raise unknown("component", words[0], names)
            return cls(when, kind, component=words[0])
        seconds = parse_number("SECONDS", words.pop(), 0.0, math.inf) if words else 0.0
        fx, fy = (
            parse_number("a force", word, -_MOST_FORCE, _MOST_FORCE) for word in words or ("0", "0")
        )
        return cls(when, kind, (fx, fy), seconds)


class Playing(Protocol):
    """What events need of a match."""

    settings: AllSettings
    robots: list[SimulatedRobot]
    referee: Referee
    cuts: int  # that are under way


class Events:
    """The scene must have a person for each `person`, and end with a brick for each `brick`."""

    def __init__(self, events: Sequence[Event], match: Playing) -> None:
        self._match, self._robot, self._world = match, match.robots[0], match.referee.world
        self._people = itertools.count()
        self._bricks = reversed(range(len(self._world.scene.bricks)))
        self._scripts = [self._play(event) for event in events]

    def add(self, event: Event) -> None:
        """Its time counts from now."""
        self._scripts.append(self._play(event))

    def step(self) -> None:
        """Call before each tick."""
        self._scripts = [script for script in self._scripts if next(script, True) is None]

    def _play(self, event: Event) -> Script:
        yield from self._wait(event.time)
        yield from getattr(self, f"_{event.kind}")(event)

    def _shove(self, event: Event) -> Script:
        force = self._world.data.xfrc_applied[self._world.robot_bodies[0], :2]
        force += event.force
        yield from self._wait(event.seconds)
        force -= event.force

    def _person(self, _: Event) -> Script:
        body = self._world.model.body(f"person_{next(self._people)}")
        spot = yield from self._worst_moment()
        self._world.data.mocap_pos[body.mocapid[0], :2] = spot.point
        yield from self._wait(_STAY)
        self._world.data.mocap_pos[body.mocapid[0], :2] = OFF_STAGE

    def _brick(self, _: Event) -> Script:
        joint = self._world.model.body(f"brick_{next(self._bricks)}").jntadr[0]
        spot = yield from self._worst_moment()
        self._world.data.joint(joint).qpos[:3] = *spot.point, BRICK_HEIGHT / 2 + _DROP

    def _cut(self, event: Event) -> Script:
        self._match.cuts += 1
        yield from self._wait(event.seconds)
        self._match.cuts -= 1

    def _restart(self, event: Event) -> Script:
        host, name = self._robot.host, event.component
        while name not in host.runners:  # it is still down from an earlier restart
            yield
        host.kill(name)
        if (bank := self._robot.hardware.motors.get(name)) is not None:  # as its watchdog does
            for controller in bank.speed_controllers:
                controller.receive(bytes(dji.FRAME_LENGTH))
        yield from self._wait(_DOWNTIME)
        host.start(name)

    def _wait(self, seconds: float) -> Script:
        end = self._world.time + seconds
        while self._world.time < end:
            yield

    def _worst_moment(self) -> Generator[None, None, Pose]:
        """Wait until the robot has gathered speed on a long drive. Gives a spot in its way."""
        settings, speed = self._match.settings, 0.0
        fast = _FAST * settings.mission.with_sensors(settings.robot).path_speed
        while True:
            yield from self._wait(_GLANCE)
            before, speed = speed, self._match.referee.contacts.speed(self._world.robot_bodies[0])
            if fast < speed < before + _GAIN and (spot := self._spot_ahead()) is not None:
                return spot

    def _spot_ahead(self) -> Pose | None:
        """On the path that the robot is driving, if enough of that is left."""
        _, path = self._robot.host.latest.get(topics.PATH, (0.0, []))
        here = self._match.referee.robot_pose().point
        distances = [math.dist(pose.point, here) for pose in path]
        first = distances.index(min(distances)) if path else 0
        for pose, distance in zip(path[first:], distances[first:], strict=True):
            if distance >= _AHEAD and math.dist(pose.point, path[-1].point) >= _BEFORE_THE_END:
                return Pose(*pose.point)
        return None
