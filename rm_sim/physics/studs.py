"""Studs, as welds between bricks that are switched on and off while the physics runs."""

import itertools
import math

import mujoco
import numpy as np

from rm_common.boxes import Box, gap
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, BRICK_WIDTH
from rm_common.geometry import Pose, wrap
from rm_common.piles import on_grid
from rm_sim.physics.mjcf import GRIPPER
from rm_sim.physics.scene import WELDS_PER_BRICK
from rm_sim.physics.world import World

LOCKING_DISTANCE = 0.008  # m
LOCKING_ANGLE = math.radians(4)
PARTING_FORCE = 5.0  # N of pull on one brick, however many bricks it sits on

_TICKS_PER_LOOK = 25
_TICKS_TO_SEAT = 75  # while a brick is drawn into line, its sliding looks like a pull
_SEATED = 0.002  # m from lying on the brick below
_PLAY = 0.0002  # m under a locked brick, so that the welds alone bear its load, and show it
_LEVEL = math.cos(math.radians(2))
_OVERLAP = BRICK_WIDTH / 4  # m; less than this covers no stud


class Studs:
    """A brick that has been let go on others locks to each whose studs it meets.

    The studs are tapered, so they draw it into line. They give way to a pull, but not sideways.
    """

    def __init__(self, world: World) -> None:
        self.world = world
        self.below: dict[int, list[int]] = {}  # for each locked brick, those that hold it
        self._changed_at: dict[int, float] = {}
        model = world.model
        self._geoms = world.brick_geoms
        self._bodies = model.geom_bodyid[self._geoms]
        self._first_weld = model.equality("studs_0_0").id
        self._is_gripper = model.geom_contype & GRIPPER > 0
        mujoco.mj_forward(model, world.data)
        self._lock_loose_bricks()
        world.attach(self)

    def before_step(self) -> None:
        pass

    def after_step(self) -> None:
        self._part_pulled_bricks()
        if self.world.ticks % _TICKS_PER_LOOK == 0:
            self._lock_loose_bricks()

    def pose(self, brick: int) -> Pose:
        data, geom = self.world.data, self._geoms[brick]
        (x, y, _), rotation = data.geom_xpos[geom].tolist(), data.geom_xmat[geom]
        return Pose(x, y, math.atan2(rotation[3], rotation[0]))

    def gripped(self) -> set[int]:
        contacts = self.world.data.contact.geom
        touched = contacts[self._is_gripper[contacts[:, ::-1]]]
        return set(np.flatnonzero(np.isin(self._geoms, touched)).tolist())

    def _part_pulled_bricks(self) -> None:
        data = self.world.data
        # Equalities come first among the constraints, and those of sleeping bricks are left out.
        welds = data.efc_id[: data.ne] - self._first_weld
        if not (rows := np.flatnonzero(welds >= 0)).size:
            return
        upward = rows[2::6]  # a weld has three rows of force and three of torque
        pulls = np.bincount(welds[upward] // WELDS_PER_BRICK, -data.efc_force[upward])
        for brick in np.flatnonzero(pulls > PARTING_FORCE).tolist():
            if self._is_settling(brick):
                continue
            first = self._first_weld + WELDS_PER_BRICK * brick
            data.eq_active[first : first + WELDS_PER_BRICK] = False
            del self.below[brick]
            self._changed_at[brick] = self.world.ticks

    def _is_settling(self, brick: int) -> bool:
        """It has just locked, or has just parted and not yet got away."""
        return self.world.ticks - self._changed_at.get(brick, -math.inf) < _TICKS_TO_SEAT

    def _lock_loose_bricks(self) -> None:
        data = self.world.data
        centres = data.geom_xpos[self._geoms]
        level = data.geom_xmat[self._geoms, 8] > _LEVEL
        raised = set(np.flatnonzero(level & (centres[:, 2] > BRICK_HEIGHT)).tolist())
        loose = sorted(raised - self.below.keys() - self.gripped())
        for brick in itertools.filterfalse(self._is_settling, loose):
            offsets = centres[brick] - centres
            under = level & (abs(offsets[:, 2] - BRICK_HEIGHT) < _SEATED)
            under &= np.hypot(offsets[:, 0], offsets[:, 1]) < BRICK_LENGTH
            self._lock(brick, np.flatnonzero(under).tolist())

    def _lock(self, brick: int, candidates: list[int]) -> None:
        """A stud that misses its socket holds the brick up, so all must meet theirs."""
        pose, size, seats = self.pose(brick), (BRICK_LENGTH, BRICK_WIDTH), {}
        for other in candidates:
            lies = self.pose(other).relative_to(pose)
            if gap(Box(Pose(), *size), [Box(lies, *size)]) > -_OVERLAP:
                continue
            seats[other] = seat = on_grid(lies)
            off = Pose().relative_to(seat).point, Pose().relative_to(lies).point
            if math.dist(*off) > LOCKING_DISTANCE or abs(wrap(lies.yaw - seat.yaw)) > LOCKING_ANGLE:
                return
        model, data = self.world.model, self.world.data
        welds = range(WELDS_PER_BRICK * brick, WELDS_PER_BRICK * (brick + 1))
        for weld, (other, seat) in zip(welds, seats.items(), strict=False):
            equality, half_turn = self._first_weld + weld, seat.yaw / 2
            model.eq_obj2id[equality] = self._bodies[other]
            # The anchor on the lower brick, the same point on the upper, and the turn between them.
            model.eq_data[equality, :10] = (
                0, 0, 0, seat.x, seat.y, -BRICK_HEIGHT - _PLAY,
                math.cos(half_turn), 0, 0, math.sin(half_turn),
            )  # fmt: skip
            data.eq_active[equality], self._changed_at[brick] = True, self.world.ticks
            self.below.setdefault(brick, []).append(other)
