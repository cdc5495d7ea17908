"""What an arena holds, and the file that describes it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import yaml

from rm_common.armour import Team
from rm_common.errors import InputError
from rm_common.geometry import Point, Pose, wrap
from rm_common.parameter_file import compose, file_content
from rm_common.settings import declarations, parse_number, parse_setting, setting, unknown
from rm_robots.fighters import FIGHTERS

BUILT_IN = Path(__file__).with_name("arena.yaml")
_REACH = (-30.0, 30.0)  # m
_MOST = 40  # entries of a list
_STEEPEST = 0.28  # rad; the chassis would ground on a steeper foot or crest
_ROOM = 0.35  # m round a start
Thing = TypeVar("Thing", bound="Placed")
Part = TypeVar("Part")


@dataclass(frozen=True)
class Walls:
    length: float = setting(12.0, "m", "Along x", (4.0, 60.0))
    width: float = setting(8.0, "m", "Along y", (4.0, 60.0))
    height: float = setting(0.6, "m", "Of the walls", (0.1, 3.0))


@dataclass(frozen=True)
class Placed:
    x: float = setting(0.0, "m", "From the middle", _REACH)
    y: float = setting(0.0, "m", "From the middle", _REACH)
    heading: float = setting(0.0, "rad", "From x toward y", (-6.2832, 6.2832))

    @property
    def pose(self) -> Pose:
        return Pose(self.x, self.y, self.heading)

    def of(self: Thing, team: Team) -> Thing:
        turned = replace(self, x=-self.x, y=-self.y, heading=wrap(self.heading + math.pi))
        return self if team is Team.RED else turned


@dataclass(frozen=True)
class Cover(Placed):
    length: float = setting(1.0, "m", "Along its heading", (0.05, 20.0))
    width: float = setting(1.0, "m", "Across it", (0.05, 20.0))
    height: float = setting(0.5, "m", "Above the floor", (0.05, 3.0))

    def is_near(self, point: Point) -> bool:
        x, y = self.pose.inverse().apply(point)
        return abs(x) < self.length / 2 + _ROOM and abs(y) < self.width / 2 + _ROOM


@dataclass(frozen=True)
class Ramp(Cover):
    height: float = setting(0.2, "m", "Of the crest", (0.05, 1.5))
    crest: float = setting(1.0, "m", "Length of the platform on top", (0.1, 10.0))

    def __post_init__(self) -> None:
        if self.height > (most := self.length * math.tan(_STEEPEST)):
            raise InputError(f"a chassis would ground; so long a ramp may be {most:.2f} m high")

    def is_near(self, point: Point) -> bool:
        x, y = self.pose.inverse().apply(point)
        return -_ROOM < x < self.length + self.crest + _ROOM and abs(y) < self.width / 2 + _ROOM


@dataclass(frozen=True)
class Start(Placed):
    travel: float = setting(3.15, "m", "Of a sentry along its rail", (1.0, 10.0))
    height: float = setting(1.4, "m", "Of that rail", (1.0, 2.5))
    route: tuple[Point, ...] = ()  # in its own frame


@dataclass(frozen=True)
class Arena:
    """Red's half. Without walls, it is a hall that has no other half."""

    walls: Walls | None = None
    cover: tuple[Cover, ...] = ()
    ramps: tuple[Ramp, ...] = ()
    starts: Mapping[str, tuple[Start, ...]] = field(default_factory=dict)  # by the kind of robot

    def both(self, things: tuple[Thing, ...]) -> list[Thing]:
        """What lies in the very middle is its own twin, and so stands there twice."""
        return [thing.of(team) for thing in things for team in Team]


def read_arena(path: Path = BUILT_IN) -> Arena:
    reader = _Reader()
    root = compose(file_content(path), str(path), "an arena")
    try:
        return reader.arena(root)
    except InputError as error:
        raise InputError(f"{path}, line {reader.line}: {error}") from None


class _Reader:
    def __init__(self) -> None:
        self.line = 1  # of what it read last

    def arena(self, root: yaml.Node | None) -> Arena:
        sections = dict(self._entries(root, ["walls", "cover", "ramps", *FIGHTERS]))
        walls = self._part(Walls, sections.pop("walls")) if "walls" in sections else Walls()
        cover, ramps = (self._items(sections.pop(name, None)) for name in ("cover", "ramps"))
        arena = Arena(
            walls,
            tuple(self._part(Cover, node) for node in cover),
            tuple(self._part(Ramp, node) for node in ramps),
        )
        taken: list[Point] = []
        starts = {
            kind: tuple(self._start(each, arena, walls, taken) for each in self._items(node))
            for kind, node in sections.items()
        }
        return replace(arena, starts=starts)

    def _start(self, node: yaml.Node, arena: Arena, walls: Walls, taken: list[Point]) -> Start:
        start = self._part(Start, node, "route")
        route = dict(self._entries(node, [*declarations(start), "route"])).get("route")
        points = [start.pose.inverse().apply(self._point(each)) for each in self._items(route)]
        self.line, here = node.start_mark.line + 1, start.pose.point
        if abs(start.x) > walls.length / 2 - _ROOM or abs(start.y) > walls.width / 2 - _ROOM:
            raise InputError(f"a start must be {_ROOM} m or more inside the walls")
        if any(each.is_near(here) for each in arena.both((*arena.cover, *arena.ramps))):
            raise InputError(f"a start must be {_ROOM} m or more from cover and ramps")
        taken.append(start.of(Team.BLUE).pose.point)
        if any(math.dist(here, other) < 2 * _ROOM for other in taken):
            raise InputError(f"two starts, blue's included, must be {2 * _ROOM} m apart or more")
        taken.append(here)
        return replace(start, route=tuple(points))

    def _part(self, kind: type[Part], node: yaml.Node, *others: str) -> Part:
        declared, values = declarations(kind()), dict[str, Any]()
        for name, value in self._entries(node, [*declared, *others]):
            if name in declared:
                values[name] = parse_setting(name, self._text(value), declared)
        if issubclass(kind, Placed) and not values.keys() >= {"x", "y"}:
            raise InputError("each entry needs its x and its y")
        return kind(**values)

    def _point(self, node: yaml.Node) -> Point:
        if len(items := self._items(node)) != 2:
            raise InputError("a route's point must be written [x, y]")
        x, y = (parse_number("a route's x or y", self._text(each), *_REACH) for each in items)
        return x, y

    def _entries(self, node: yaml.Node | None, known: list[str]) -> Iterator[tuple[str, yaml.Node]]:
        if node is not None:
            self.line = node.start_mark.line + 1
        if not isinstance(node, yaml.MappingNode):
            raise InputError(f"expected `name: value`, with names such as {', '.join(known[:3])}")
        seen = set()
        for key, value in node.value:
            if (name := self._text(key)) not in known:
                raise unknown("name", name[:40], known)
            if name in seen:
                raise InputError(f"{name} is given twice")
            seen.add(name)
            yield name, value

    def _items(self, node: yaml.Node | None) -> list[yaml.Node]:
        if node is None or not node.value:  # as when all of its entries are commented out
            return []
        self.line = node.start_mark.line + 1
        if not isinstance(node, yaml.SequenceNode) or len(node.value) > _MOST:
            raise InputError(f"expected a list of at most {_MOST} entries, each after a `-`")
        return list(node.value)

    def _text(self, node: yaml.Node) -> str:
        self.line = node.start_mark.line + 1
        if not isinstance(node, yaml.ScalarNode):
            raise InputError("expected one word or number here")
        return str(node.value)
