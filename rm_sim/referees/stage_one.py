"""Scores a match from the true positions."""

import math

import numpy as np

from rm_common.field import BRICK_HEIGHT, CELL_SIZE, FIELD_SIZE, SIDE, cell_at
from rm_common.geometry import Point, Pose
from rm_planner.board import Board
from rm_planner.rules import THROW_HEIGHT, FloorBrick, ScoreSheet, score_field
from rm_planner.verdict import is_full_tiling
from rm_sim.physics.mjcf import GRIPPER
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import World
from rm_sim.referees.contacts import Contacts

_TICKS_PER_LOOK = 10  # a fall from the throwing height takes four times as long
LOOK_INTERVAL = _TICKS_PER_LOOK * TIME_STEP  # between the points of a track
_LIFTED = 0.01  # m
_RESTING_SPEED = 0.01  # m/s or rad/s


class Referee:
    def __init__(self, world: World, board: Board) -> None:
        self.contacts = Contacts(world)
        self.tracks: list[list[Point]] = [[] for _ in world.robot_bodies]
        self.misses: list[float] = []  # of the positions that the robots trusted, in sigmas
        self.kick_off = 0.0  # by the world's time
        self.tiled_at: float | None = None  # when the field first held a full tiling
        self.world, self.board, self._lying = world, board, 0
        model = world.model
        self._bricks = world.brick_geoms
        self._castle_geoms = [model.geom(f"castle_{cell}").id for cell in world.scene.castles]
        self._is_gripper = model.geom_contype & GRIPPER > 0
        self._brick_dofs = model.body_dofadr[model.geom_bodyid[self._bricks]][:, None] + np.arange(
            6
        )
        self._taken = np.zeros(len(self._bricks), bool)
        self._thrown = np.zeros(len(self._bricks), bool)

    @property
    def castle_contacts(self) -> int:
        return self.contacts.counts["castle"]

    @property
    def robot_contacts(self) -> int:
        return self.contacts.counts["robot"]

    def watch(self) -> None:
        """Call after every tick."""
        self.contacts.watch(thoroughly := self.world.ticks % _TICKS_PER_LOOK == 0)
        if thoroughly:
            lifted = self._heights() > _LIFTED
            gripped = self._touching(self._is_gripper) & lifted
            falling = ~self._touching(np.ones_like(self.contacts.is_robot)) & ~self._at_rest()
            self._taken |= gripped
            self._thrown = (self._thrown | falling & (self._heights() > THROW_HEIGHT)) & ~gripped
            for number, track in enumerate(self.tracks):
                track.append(self.robot_pose(number).point)
            if self.tiled_at is None:
                self._look_for_tiling(~lifted)

    def note_belief(self, number: int, believed: Point, sigma: float) -> None:
        self.misses.append(math.dist(believed, self.robot_pose(number).point) / sigma)

    def score(self) -> ScoreSheet:
        displaced = [c for c, pose in self.castle_poses().items() if cell_at(*pose.point) != c]
        return score_field(self.board, int(self._taken.sum()), self.floor_bricks(), displaced)

    def floor_bricks(self) -> list[FloorBrick]:
        """Every brick that no robot grips or carries, those in the supplies included."""
        carried = self._touching(self.contacts.is_robot) & (self._heights() > _LIFTED)
        loose = ~(carried | self._touching(self._is_gripper))
        counts = self._at_rest() & ~self._thrown
        bricks = []
        for number in np.flatnonzero(loose):
            pose = self._geom_pose(self._bricks[number])
            colour = self.world.scene.bricks[number].colour
            bricks.append(FloorBrick(colour, pose.x, pose.y, pose.yaw, bool(counts[number])))
        return bricks

    def castle_poses(self) -> dict[int, Pose]:
        poses = map(self._geom_pose, self._castle_geoms)
        return dict(zip(self.world.scene.castles, poses, strict=True))

    def robot_pose(self, number: int = 0) -> Pose:
        data, body = self.world.data, self.world.robot_bodies[number]
        return _level_pose(data.xpos[body], data.xmat[body])

    def _look_for_tiling(self, on_floor: np.ndarray) -> None:
        from_middle = abs(self.world.data.geom_xpos[self._bricks, :2] - FIELD_SIZE / 2).max(axis=1)
        inside = on_floor & (from_middle < SIDE * CELL_SIZE / 2)
        if inside.sum() >= len(self.board.free_cells):
            lying = int((inside & self._at_rest() & ~self._touching(self._is_gripper)).sum())
            if lying != self._lying and is_full_tiling(self.board, self.floor_bricks()):
                self.tiled_at = self.world.time - self.kick_off
            self._lying = lying

    def _heights(self) -> np.ndarray:
        heights: np.ndarray = self.world.data.geom_xpos[self._bricks, 2] - BRICK_HEIGHT / 2
        return heights

    def _at_rest(self) -> np.ndarray:
        at_rest: np.ndarray = (
            abs(self.world.data.qvel[self._brick_dofs]).max(axis=1) < _RESTING_SPEED
        )
        return at_rest

    def _touching(self, geoms: np.ndarray) -> np.ndarray:
        """For each brick, whether it touches any of the flagged geoms."""
        contacts = self.world.data.contact.geom
        touched = np.zeros_like(geoms)
        touched[contacts[geoms[contacts[:, ::-1]]]] = True
        bricks: np.ndarray = touched[self._bricks]
        return bricks

    def _geom_pose(self, geom: int) -> Pose:
        return _level_pose(self.world.data.geom_xpos[geom], self.world.data.geom_xmat[geom])


def _level_pose(position: np.ndarray, rotation: np.ndarray) -> Pose:
    return Pose(float(position[0]), float(position[1]), math.atan2(rotation[3], rotation[0]))
