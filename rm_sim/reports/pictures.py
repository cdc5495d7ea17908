"""Pictures of a match: the field from above, and the frames of a video."""

import itertools
import math
from collections.abc import Callable

import cv2
import numpy as np

from rm_common import field
from rm_common.camera import Image
from rm_common.field import PAINT
from rm_common.geometry import Point, Pose, Vector
from rm_common.messages import Intrinsics
from rm_sim.devices.camera import Viewpoint
from rm_sim.physics.scene import floor_patches
from rm_sim.referees.stage_one import LOOK_INTERVAL, Referee

VIDEO_SIZE = (1200, 720)
_CAPTION_HEIGHT = 40
_SUBPIXEL_BITS = 4
_WHITE, _BLACK = (1.0, 1.0, 1.0), (0.08, 0.08, 0.08)
_TRACKS = _WHITE, (0.3, 0.05, 0.35)
_PANEL = (520, 360)
_CHASE = Intrinsics(2 * _PANEL[0], 2 * _PANEL[1], 900.0, 900.0, _PANEL[0], _PANEL[1])
_CHASE_EYE = (0.75, -1.55, 1.15)  # in `base_link`
_CHASE_AIM = (0.15, 0.0, 0.3)


def field_picture(
    referee: Referee, seconds: float, side: int = 900, trail: float = math.inf
) -> Image:
    """The true field with the last `trail` seconds of the robots' tracks, and the score."""
    canvas = Canvas(side)
    world = referee.world
    for patch in floor_patches(world.settings):
        canvas.rectangle(Pose(*patch.centre), patch.size, patch.rgb)
    bricks = referee.floor_bricks()
    for brick in bricks:
        if (cell := field.cell_at(brick.x, brick.y)) is not None:
            canvas.tint(cell, PAINT[brick.colour])
    for cell, colour in referee.board.castles.items():
        canvas.tint(cell, PAINT[colour])
    canvas.tracks(referee, trail)
    for brick in bricks:
        canvas.brick(Pose(brick.x, brick.y, brick.yaw), PAINT[brick.colour])
    for cell, pose in referee.castle_poses().items():
        rgb = PAINT[referee.board.castles[cell]]
        canvas.rectangle(pose, (field.CASTLE_WIDTH,) * 2, rgb, outline=_BLACK)
        canvas.rectangle(pose, (field.CASTLE_WIDTH / 3,) * 2, _BLACK)
    canvas.robots(referee)
    caption = (
        f"{referee.score().total} points   {seconds:.0f} s   "
        f"{referee.castle_contacts} castle contacts   (simulated)"
    )
    return captioned(canvas.image, caption)


def captioned(image: Image, caption: str) -> Image:
    bar = np.full((_CAPTION_HEIGHT, image.shape[1], 3), _bgr(_BLACK), np.uint8)
    cv2.putText(
        bar, caption, (12, 27), cv2.FONT_HERSHEY_SIMPLEX, 0.65, _bgr(_WHITE), 1, cv2.LINE_AA
    )
    return np.vstack([bar, image])


def look_at(viewpoint: Viewpoint, robot: Pose, eye: Vector, aim: Vector) -> Image:
    """The view from `eye` toward `aim`, which are both in the robot's frame."""
    start, end = (np.array([*robot.apply(spot[:2]), spot[2]]) for spot in (eye, aim))
    forward = (end - start) / math.dist(end, start)
    right = np.array([forward[1], -forward[0], 0.0]) / math.hypot(forward[0], forward[1])
    return viewpoint.render(start, np.array([right, np.cross(forward, right), forward]))


class VideoFrames:
    """The field, beside the robot from nearby and what its camera sees."""

    def __init__(self, referee: Referee, overview: Callable[[int], Image]) -> None:
        self._referee, self._overview = referee, overview
        self._chase = Viewpoint(referee.world, _CHASE, view_range=2 * field.FIELD_SIZE)

    def frame(self, seen: Image | None) -> Image:
        camera = np.zeros((*_PANEL[::-1], 3), np.uint8) if seen is None else seen
        panels = [
            cv2.resize(panel, _PANEL, interpolation=cv2.INTER_AREA)
            for panel in (self._from_nearby(), camera)
        ]
        overview = self._overview(VIDEO_SIZE[0] - _PANEL[0])
        return np.hstack([overview, np.vstack(panels)]).astype(np.uint8, copy=False)

    def _from_nearby(self) -> Image:
        return look_at(self._chase, self._referee.robot_pose(), _CHASE_EYE, _CHASE_AIM)


class Canvas:
    """A square picture drawn on in map coordinates."""

    def __init__(self, side: int) -> None:
        self.image: Image = np.zeros((side, side, 3), np.uint8)
        self._scale = side / field.FIELD_SIZE * (1 << _SUBPIXEL_BITS)

    def rectangle(
        self, pose: Pose, size: tuple[float, ...], rgb: Vector, outline: Vector | None = None
    ) -> None:
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
        corners = [pose.apply((x * size[0] / 2, y * size[1] / 2)) for x, y in signs]
        cv2.fillConvexPoly(
            self.image, self._pixels(corners), _bgr(rgb), cv2.LINE_AA, _SUBPIXEL_BITS
        )
        if outline is not None:
            self.line(corners, outline)

    def brick(self, pose: Pose, rgb: Vector) -> None:
        self.rectangle(pose, (field.BRICK_LENGTH, field.BRICK_WIDTH), rgb, outline=_BLACK)

    def tracks(self, referee: Referee, trail: float = math.inf) -> None:
        for track, rgb in zip(referee.tracks, itertools.cycle(_TRACKS), strict=False):
            self.line(track[-round(min(trail / LOOK_INTERVAL, len(track))) :], rgb)

    def robots(self, referee: Referee) -> None:
        base = referee.world.robot.base
        for robot in map(referee.robot_pose, range(len(referee.tracks))):
            self.rectangle(robot, (base.length, base.width), _BLACK, outline=_WHITE)
            self.line([robot.point, robot.apply((0.9 * base.length, 0.0))], _WHITE)

    def text(self, start: Point, words: str) -> None:
        x, y = (self._pixels([start])[0] >> _SUBPIXEL_BITS).tolist()
        font = cv2.FONT_HERSHEY_SIMPLEX
        cv2.putText(self.image, words, (x, y), font, 0.5, _bgr(_BLACK), 1, cv2.LINE_AA)

    def tint(self, cell: int, rgb: Vector) -> None:
        red, green, blue = (0.4 * part + 0.3 for part in rgb)
        size = (field.CELL_SIZE - 2 * field.LINE_WIDTH,) * 2
        self.rectangle(Pose(*field.cell_centre(cell)), size, (red, green, blue))

    def line(self, points: list[Point], rgb: Vector) -> None:
        if points:
            pixels = [self._pixels(points)]
            cv2.polylines(self.image, pixels, False, _bgr(rgb), 1, cv2.LINE_AA, _SUBPIXEL_BITS)

    def _pixels(self, points: list[Point]) -> np.ndarray:
        flipped = np.array(points) * (1, -1) + (0, field.FIELD_SIZE)
        pixels: np.ndarray = np.rint(flipped * self._scale).astype(np.int32)
        return pixels


def _bgr(rgb: Vector) -> list[int]:
    return [round(255 * part) for part in rgb[::-1]]
