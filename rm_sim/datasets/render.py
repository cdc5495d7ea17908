"""Photographs staged scenes through the robot's camera, and says how much of each piece shows."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rm_common.base import CameraMount
from rm_common.camera import Floats, Image, camera_matrix, distortion_coefficients, optical_axes
from rm_common.geometry import rotate
from rm_common.messages import Intrinsics
from rm_sim.datasets.scenes import Prop, StillScene
from rm_sim.devices.camera import INTRINSICS, VIEW_RANGE
from rm_sim.physics.rays import cast
from rm_sim.physics.scene import floor_patches
from rm_sim.rendering.gl_renderer import GlRenderer, Lighting
from rm_sim.rendering.optics import Optics, widened
from rm_sim.rendering.painter import Painter, Solids, in_view
from rm_sim.rendering.tint import auto_balanced, lamplit

_RAYS = 24  # across a piece, each way


@dataclass(frozen=True)
class Photograph:
    image: Image
    intrinsics: Intrinsics
    visible: dict[Prop, float]  # share of each outline that is in the frame and not hidden


class SceneRenderer:
    def __init__(self, mount: CameraMount, with_gl: bool) -> None:
        self._mount = mount
        self._gl = GlRenderer(widened(INTRINSICS), (), VIEW_RANGE) if with_gl else None

    def close(self) -> None:
        if self._gl is not None:
            self._gl.close()

    def photograph(
        self, stage: StillScene, variety: float, random: np.random.Generator
    ) -> Photograph:
        mount, settings = self._mount, stage.venue
        eye = np.array([*stage.robot.apply((mount.x, mount.y)), mount.z])
        axes = np.array([(*rotate(x, y, stage.robot.yaw), z) for x, y, z in optical_axes(mount)])
        optics, solids = Optics(INTRINSICS, variety, random), stage.solids()
        floor = floor_patches(settings)
        if self._gl is None:
            picture = Painter(optics.pinhole, floor, VIEW_RANGE).paint(eye, axes, solids)
        else:
            self._gl.floor, self._gl.lighting = floor, Lighting.drawn(variety, random)
            picture = self._gl.paint(eye, axes, solids)
        picture = optics.apply(lamplit(picture, settings.lamplight))
        noisy = auto_balanced(picture, settings.camera_auto_white) + random.normal(
            0.0, settings.camera_noise, (INTRINSICS.height, INTRINSICS.width, 3)
        )
        seen = in_view(solids, eye, axes, _half_view(optics.pinhole), VIEW_RANGE)
        visible = {
            piece: _visible_share(piece, solids, seen, eye, axes, optics)
            for piece in stage.pieces
            if piece.rows[-1] in seen
        }
        image = np.clip(np.rint(noisy), 0, 255).astype(np.uint8)
        return Photograph(image, optics.intrinsics, visible)


def _half_view(pinhole: Intrinsics) -> Floats:
    return np.array([pinhole.centre_x / pinhole.focal_x, pinhole.centre_y / pinhole.focal_y])


def _visible_share(
    piece: Prop, solids: Solids, seen: np.ndarray, eye: Floats, axes: Floats, optics: Optics
) -> float:
    """Of the rays that would meet the piece if it stood alone, those that do, within the frame."""
    own = np.array(piece.rows)
    centre = axes @ (solids.centres[own].mean(axis=0) - eye)
    radius = float(np.linalg.norm(solids.halves[own[0]])) * (1.0 if len(own) == 1 else 1.4)
    if centre[2] < radius:
        return 0.0  # beside the lens
    spread = 1.6 * radius * np.linspace(-1, 1, 2 * _RAYS)
    rays = centre + np.array([(x, y, 0.0) for x in spread for y in spread])
    distances = _distances(solids, own, eye, rays @ axes)
    rays, distances = rays[np.isfinite(distances)], distances[np.isfinite(distances)]
    others = _distances(solids, np.setdiff1d(seen, own), eye, rays @ axes)
    lens, still = optics.intrinsics, np.zeros(3)
    pixels, _ = cv2.projectPoints(
        rays, still, still, camera_matrix(lens), distortion_coefficients(lens)
    )
    framed = (pixels.reshape(-1, 2) >= 0) & (pixels.reshape(-1, 2) < (lens.width, lens.height))
    framed &= abs(rays[:, :2] / rays[:, 2:]) < _half_view(optics.pinhole)
    return float(np.mean(framed.all(axis=1) & (others >= distances)))


def _distances(solids: Solids, rows: np.ndarray, eye: Floats, rays: Floats) -> Floats:
    """How far along each ray it meets one of these solids; infinite if never."""
    boxes = solids.centres, solids.rotations.reshape(-1, 9), solids.halves
    return cast(eye, np.eye(3).ravel(), np.zeros(3), rays, math.inf, rows, *boxes)
