"""Balls in flight. They are too fast for MuJoCo's contacts, so each step is a ray."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import mujoco
import numpy as np

from rm_common.camera import Floats
from rm_common.field import GRAVITY
from rm_sim.combat.judge import Judge
from rm_sim.combat.plates import Armour
from rm_sim.physics.scene import TIME_STEP
from rm_sim.physics.world import Physics

_BOUNCE, _SKID = 0.5, 0.8  # shares of its speed that it keeps, along the normal and across
_SPENT, _OLDEST = 11.0, 1.0  # m/s and s, beyond which a ball that has bounced is forgotten
_BEHIND = 0.008  # m from where each ray starts, since a plate may have come to meet the ball
_DOWN = np.array([0.0, 0.0, -GRAVITY])


@dataclass(eq=False)
class Ball:
    place: Floats
    velocity: Floats
    fired_at: float
    bounces: int = 0
    counted: bool = False
    owner: Judge | None = None


def cast(world: Physics, start: Floats, direction: Floats, own_body: int = -1) -> tuple[float, int]:
    """The distance to what a ray meets, and that geom. The distance is infinite for nothing."""
    geom = np.empty(1, np.int32)
    distance = mujoco.mj_ray(world.model, world.data, start, direction, None, 1, own_body, geom)
    return (distance if distance >= 0.0 else np.inf), int(geom[0])


class Balls:
    def __init__(self, world: Physics, armours: Sequence[Armour], drag: float) -> None:
        self.flying: list[Ball] = []
        # Told of each ball before its first bounce, and on each step until then.
        self.on_flight: Callable[[Ball, bool], None] = lambda *_: None
        self._world, self._drag = world, drag
        self._plates: dict[int, tuple[Armour, int]] = {}
        for armour in armours:
            self.add(armour)
        world.attach(self)

    def add(self, armour: Armour) -> None:
        self._plates |= {geom: (armour, plate) for plate, geom in enumerate(armour.geoms)}

    def before_step(self) -> None:
        pass

    def after_step(self) -> None:
        now = self._world.time
        self.flying = [
            ball
            for ball in self.flying
            if self._fly(ball) and now < ball.fired_at + _OLDEST * (1 if ball.bounces else 2)
        ]

    def _fly(self, ball: Ball) -> bool:
        speed = float(np.sqrt(ball.velocity @ ball.velocity))
        change = (_DOWN - self._drag * speed * ball.velocity) * TIME_STEP
        step = (ball.velocity + change / 2) * TIME_STEP
        length = float(np.sqrt(step @ step))
        direction = step / length
        distance, geom = cast(self._world, ball.place - _BEHIND * direction, direction)
        if distance - _BEHIND > length:
            ball.place, ball.velocity = ball.place + step, ball.velocity + change
            if not ball.bounces:
                self.on_flight(ball, False)
        else:
            ball.place = ball.place + (distance - _BEHIND) * direction
            self._bounce(ball, geom)
        return speed > _SPENT or not ball.bounces

    def _bounce(self, ball: Ball, geom: int) -> None:
        normal, (armour, plate) = self._normal(geom, ball), self._plates.get(geom, (None, 0))
        surface = np.zeros(3) if armour is None else armour.velocity(plate)
        relative = ball.velocity - surface
        impact = -float(relative @ normal)
        if armour is not None and normal @ armour.frame(plate)[1][:, 0] > 0.9:
            counts = armour.judge.note_ball(self._world.time, plate, impact)
            if counts and ball.owner is not None and ball.owner.team is not armour.judge.team:
                ball.counted, ball.owner.hits = True, ball.owner.hits + 1
        if not ball.bounces:
            self.on_flight(ball, True)
        ball.velocity = (
            surface + _SKID * (relative + impact * normal) + _BOUNCE * abs(impact) * normal
        )
        ball.place, ball.bounces = ball.place + 2 * _BEHIND * normal, ball.bounces + 1

    def _normal(self, geom: int, ball: Ball) -> Floats:
        model, data = self._world.model, self._world.data
        axes, off = data.geom_xmat[geom].reshape(3, 3), ball.place - data.geom_xpos[geom]
        normal: Floats = off / np.linalg.norm(off)  # which will do for a wheel
        if model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_PLANE:
            normal = axes[:, 2]
        elif model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_BOX:
            face = int((abs(local := off @ axes) - model.geom_size[geom]).argmax())
            normal = np.sign(local[face]) * axes[:, face]
        return normal
