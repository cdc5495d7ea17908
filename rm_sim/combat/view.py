"""What a driver sees: a wide, well-lit picture from the gimbal."""

import cv2
import numpy as np

from rm_common.camera import Image
from rm_common.messages import Intrinsics
from rm_sim.combat.balls import Balls
from rm_sim.combat.sight import Scenery, Sight
from rm_sim.physics.chassis import name_prefix

LENS = Intrinsics(800, 450, 620.0, 620.0, 399.5, 224.5)
_STICKER_GAIN = 4.0
_TRACER, _TRAIL = (140, 255, 170), 0.008  # the balls glow green, and so many seconds of them show
_BITS = 4


class DriverView:
    def __init__(self, scenery: Scenery, balls: Balls) -> None:
        self._scenery, self._balls, self._boxes = scenery, balls, scenery.rasteriser(LENS)

    def render(self, robot: int) -> Image:
        scenery = self._scenery
        sight = Sight(scenery, scenery.world.model.site(f"{name_prefix(robot)}lens").id, LENS)
        image = scenery.draw_boxes(self._boxes, sight.eye, sight.axes)
        sight.add_lights(image, _STICKER_GAIN)
        for ball in self._balls.flying:
            ends = np.array([ball.place, ball.place - _TRAIL * ball.velocity])
            if sight.frames(ends).all() and sight.is_clear(ball.place):
                head, tail = (
                    np.rint(sight.pixels(sight.rays(ends)) * (1 << _BITS)).astype(int).tolist()
                )
                cv2.line(image, head, tail, _TRACER, 2, cv2.LINE_AA, _BITS)
        return image
