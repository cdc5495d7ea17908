"""Still scenes for trying the detector: bricks, castles and clutter before a robot on the field."""

import colorsys
import math
from dataclasses import dataclass, field

import numpy as np

from rm_common.field import (
    BRICK_HEIGHT,
    BRICK_LENGTH,
    BRICK_WIDTH,
    CELL_SIZE,
    FIELD_SIZE,
    PAINT,
    WALL_HEIGHT,
    Colour,
)
from rm_common.geometry import Pose, Vector
from rm_common.messages import Kind
from rm_common.supply import START_POSES, supply_pose
from rm_sim.physics.set_up import match_scene
from rm_sim.rendering.painter import Solids
from rm_sim.settings import WorldSettings

_BRICK = (BRICK_LENGTH, BRICK_WIDTH, BRICK_HEIGHT)
_SEAM = 0.001  # m between the bricks of a castle
_WOOD, _SKIN, _WALL = (0.72, 0.55, 0.33), (0.85, 0.58, 0.47), (0.7, 0.7, 0.7)
_HUE_SPREAD = 5 / 360  # from one batch of plastic to the next
_COLOURS = list(Colour)


@dataclass(frozen=True)
class Prop:
    """A brick or a castle, with the rows of the solids that it is made of."""

    kind: Kind
    colour: Colour
    pose: Pose  # in `base_link`
    rows: range
    base_colour: Colour | None = None


@dataclass
class StillScene:
    """Things are placed in `base_link`."""

    robot: Pose = field(default_factory=lambda: Pose(FIELD_SIZE / 2, FIELD_SIZE / 2 + 0.2))
    venue: WorldSettings = field(default_factory=WorldSettings)  # its floor and light
    paint: dict[Colour, Vector] = field(default_factory=PAINT.copy)
    pieces: list[Prop] = field(default_factory=list)
    _rows: list[tuple[object, ...]] = field(default_factory=list)

    def __post_init__(self) -> None:
        for colour in Colour:
            wall = supply_pose(colour, 0.0, -0.025).relative_to(self.robot)
            self.add_box(wall, (0.05, FIELD_SIZE, WALL_HEIGHT), _WALL)

    def solids(self) -> Solids:
        """In the `map` frame."""
        return Solids(*map(np.array, zip(*self._rows, strict=True)))

    def add_box(
        self,
        pose: Pose,
        size: Vector,
        rgb: Vector,
        underside: float = 0.0,
        studded: bool = False,
        rounded: bool = False,
    ) -> None:
        pose = self.robot.compose(pose)
        cos, sin = math.cos(pose.yaw), math.sin(pose.yaw)
        rotation = ((cos, -sin, 0.0), (sin, cos, 0.0), (0.0, 0.0, 1.0))
        centre = (pose.x, pose.y, underside + size[2] / 2)
        self._rows.append((centre, rotation, np.array(size) / 2, rgb, studded, rounded))

    def add_brick(self, pose: Pose, colour: Colour) -> None:
        self.add_box(pose, _BRICK, self.paint[colour], studded=True)
        self.pieces.append(Prop(Kind.BRICK, colour, pose, self._last_rows(1)))

    def add_castle(self, pose: Pose, colour: Colour, base_colour: Colour) -> None:
        size = (BRICK_LENGTH, BRICK_WIDTH - _SEAM, BRICK_HEIGHT)
        for layer, paint in enumerate((self.paint[base_colour], self.paint[colour])):
            turned = pose.compose(Pose(yaw=layer * math.pi / 2))
            for side in (-1, 1):
                brick = turned.compose(Pose(y=side * (BRICK_WIDTH + _SEAM) / 2))
                self.add_box(brick, size, paint, layer * BRICK_HEIGHT, studded=layer == 1)
        base = None if base_colour is colour else base_colour
        self.pieces.append(Prop(Kind.CASTLE, colour, pose, self._last_rows(4), base))

    def add_hand(self, pose: Pose, height: float, rgb: Vector = _SKIN) -> None:
        self.add_box(pose, (0.11, 0.09, 0.035), rgb, height, rounded=True)
        self.add_box(pose.compose(Pose(-0.15)), (0.3, 0.07, 0.06), rgb, height, rounded=True)
        for spread in (-0.9, -0.3, -0.1, 0.1, 0.3):
            finger = pose.compose(Pose(yaw=spread)).compose(Pose(0.085))
            self.add_box(finger, (0.11, 0.02, 0.02), rgb, height, rounded=True)

    def _last_rows(self, count: int) -> range:
        return range(len(self._rows) - count, len(self._rows))


def random_stage(random: np.random.Generator) -> StillScene:
    """One in three faces a supply. The others are littered, and half have a brick to pick."""
    paint = {colour: _varied(rgb, random) for colour, rgb in PAINT.items()}
    venue = _venue(str(random.choice(["grey", "blue", "yellow"])), looks := random.spawn(1)[0])
    paint = {colour: _faded(rgb, looks) for colour, rgb in paint.items()}
    if random.uniform() < 1 / 3:
        colour = _COLOURS[random.integers(4)]
        robot = supply_pose(colour, random.uniform(-3, 3), random.uniform(0.9, 1.7))
        stage = StillScene(robot.compose(Pose(yaw=random.uniform(-0.7, 0.7))), venue, paint)
        _stock_supply(stage, random)
    else:
        x, y = random.uniform(2.6 * CELL_SIZE, FIELD_SIZE - 2.6 * CELL_SIZE, 2)
        stage = StillScene(Pose(x, y, random.uniform(0, math.tau)), venue, paint)
        _litter(stage, random)
    return stage


def _venue(supply_floor: str, random: np.random.Generator) -> WorldSettings:
    return WorldSettings(
        supply_floor=supply_floor,
        floor=str(random.choice(["grey", "wood", "green", "blue"], p=[0.35, 0.35, 0.15, 0.15])),
        lamplight=random.uniform() * (random.uniform() < 1 / 3),
        camera_auto_white=random.uniform(0.3, 1.0) * (random.uniform() < 1 / 2),
    )


def _faded(rgb: Vector, random: np.random.Generator) -> Vector:
    """One batch in ten is pale, and one dark."""
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb)
    paler, darker = (random.uniform(0.6, 0.8) if random.uniform() < 0.1 else 1.0 for _ in "sv")
    return colorsys.hsv_to_rgb(hue, paler * saturation, darker * value)


def _stock_supply(stage: StillScene, random: np.random.Generator) -> None:
    anywhere = next(iter(START_POSES.values()))
    left = random.uniform(0.4, 1.0)
    for slot in match_scene({}, anywhere, WorldSettings(), random).bricks:
        pose = slot.pose.relative_to(stage.robot)
        under_robot = pose.x < 0.4 and abs(pose.y) < 0.4
        if random.uniform() < left and not under_robot:
            stage.add_brick(pose, slot.colour)


def _litter(stage: StillScene, random: np.random.Generator) -> None:
    taken = [(Pose(), 0.28)]

    def free_place(radius: float) -> Pose | None:
        distance, bearing = random.uniform(0.25, 1.7), random.uniform(-0.9, 0.9)
        place = Pose(0.23, 0.18, bearing).compose(Pose(distance, 0, random.uniform(0, math.tau)))
        if any(math.dist(place.point, other.point) < radius + room for other, room in taken):
            return None
        taken.append((place, radius))
        return place

    def colour() -> Colour:
        return _COLOURS[random.integers(4)]

    if random.uniform() < 0.5:
        place = Pose(*random.uniform((0.41, -0.05, -0.5), (0.55, 0.1, 0.5)))
        taken.append((place, 0.14))
        stage.add_brick(place, colour())
    if random.uniform() < 0.4 and (pair := free_place(0.27)):
        first = colour()
        gap, slip = random.uniform(0, 0.004), random.uniform(-0.04, 0.04)
        end_to_end = random.uniform() < 0.5
        x, y = (BRICK_LENGTH + gap, slip) if end_to_end else (slip, BRICK_WIDTH + gap)
        stage.add_brick(pair.compose(Pose(x / 2, y / 2)), first)
        second = first if random.uniform() < 0.5 else colour()
        stage.add_brick(pair.compose(Pose(-x / 2, -y / 2)), second)
    for _ in range(random.integers(3)):
        if castle := free_place(0.18):
            top = colour()
            stage.add_castle(castle, top, top if random.uniform() < 0.5 else colour())
    for _ in range(random.integers(1, 7)):
        if brick := free_place(0.14):
            stage.add_brick(brick, colour())
    if random.uniform() < 0.4 and (wood := free_place(0.2)):
        length, width, height = random.uniform((0.15, 0.06, 0.02), (0.35, 0.18, 0.1))
        stage.add_box(wood, (length, width, height), _varied(_WOOD, random))
    if random.uniform() < 0.4 and (mat := free_place(0.1)):  # others may stand on its rim
        length, width = random.uniform((0.25, 0.15), (0.6, 0.45))
        red, green, blue = 0.08 + random.uniform(0.4, 0.7) * np.array(PAINT[colour()])
        stage.add_box(mat, (length, width, 0.002), (red, green, blue))
    if random.uniform() < 0.3 and (hand := free_place(0.1)):
        stage.add_hand(hand, random.uniform(0.1, 0.2), _varied(_SKIN, random, darkest=0.45))


def _varied(rgb: Vector, random: np.random.Generator, darkest: float = 0.85) -> Vector:
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb)
    return colorsys.hsv_to_rgb(
        (hue + random.uniform(-_HUE_SPREAD, _HUE_SPREAD)) % 1.0,
        saturation * random.uniform(0.9, 1.05),
        value * random.uniform(darkest, 1.05),
    )
