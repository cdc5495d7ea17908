"""Draws with MuJoCo's own renderer: studs, shadows and highlights, at the price of needing GL."""

import math
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import mujoco
import numpy as np

from rm_common.camera import Floats, Image
from rm_common.errors import InputError
from rm_common.field import BRICK_WIDTH
from rm_common.messages import Intrinsics
from rm_sim.physics.scene import Paint
from rm_sim.rendering.painter import Solids, in_view

# A toy brick's proportions.
_STUD_PITCH = BRICK_WIDTH / 2
_STUD_RADIUS, _STUD_HEIGHT = 0.3 * _STUD_PITCH, 0.21 * _STUD_PITCH
_STUD_RANGE = 2.5  # m; farther studs are hardly a pixel high
_COAT = 0.0004  # m between coats of floor paint
_SHADOWS_AHEAD = 1.2  # m from the eye to the middle of the area that has shadows
_LEVEL = np.eye(3).ravel()

# The model holds only the camera and the lamps. Each picture adds the solids that are in view.
_STAGE = """
<mujoco>
  <statistic extent="1"/>
  <visual>
    <global offwidth="{width}" offheight="{height}"/>
    <quality shadowsize="2048" offsamples="4" numslices="14" numstacks="8" numquads="1"/>
    <map znear="0.03" zfar="20" shadowclip="2.2"/>
    <headlight active="0"/>
  </visual>
  <worldbody>
    <camera name="eye" fovy="{field_of_view}"/>
    <light directional="true" castshadow="true"/>
    <light directional="true" castshadow="false" specular="0 0 0"/>
  </worldbody>
</mujoco>
"""


@dataclass(frozen=True)
class Lighting:
    """A lamp that casts shadows, a weak one from the far side, and light from all around."""

    azimuth: float = 0.6
    elevation: float = 1.05
    ambient: float = 0.4
    gloss: float = 0.3

    @staticmethod
    def drawn(variety: float, random: np.random.Generator) -> "Lighting":
        usual, spread = Lighting(), variety * random.uniform(-1, 1, 4)
        return Lighting(
            usual.azimuth + math.pi * spread[0],
            usual.elevation + 0.45 * spread[1],
            usual.ambient + 0.15 * spread[2],
            usual.gloss + 0.3 * spread[3],
        )


def _close(renderer: mujoco.Renderer) -> None:
    # Older MuJoCos free their GL objects in whichever context is current, even another camera's.
    renderer.render()
    renderer.close()


class GlRenderer:
    """Stands in for a `Painter`. The principal point must be the middle of the picture."""

    def __init__(self, intrinsics: Intrinsics, floor: Sequence[Paint], view_range: float) -> None:
        self.floor, self.lighting = floor, Lighting()
        self._range = view_range
        width, height = intrinsics.width, intrinsics.height
        self._half_view = np.array([width / intrinsics.focal_x, height / intrinsics.focal_y]) / 2
        field_of_view = math.degrees(2 * math.atan(self._half_view[1]))
        stage = _STAGE.format(width=width, height=height, field_of_view=field_of_view)
        self._model = mujoco.MjModel.from_xml_string(stage)
        self._data = mujoco.MjData(self._model)
        try:
            self._renderer = mujoco.Renderer(self._model, height, width)
        except (mujoco.FatalError, AttributeError, RuntimeError) as error:
            raise InputError(
                "MuJoCo's renderer needs GL; with no screen, install OSMesa "
                "and set MUJOCO_GL=osmesa"
            ) from error
        self._close = weakref.finalize(self, _close, self._renderer)
        self._close.atexit = False

    def close(self) -> None:
        self._close()

    def paint(self, eye: Floats, axes: Floats, solids: Solids) -> Image:
        self._data.cam_xpos[0] = eye
        self._data.cam_xmat[0] = (axes.T * (1, -1, -1)).ravel()  # GL looks along -z, with y up
        self._place_lamps(np.array([*(eye + _SHADOWS_AHEAD * axes[2])[:2], 0.0]))
        self._renderer.update_scene(self._data, "eye")
        shapes = mujoco.mjtGeom
        for patch in self.floor:
            centre = np.array([*patch.centre, _COAT * (patch.coat - 2)])
            size = np.array([*patch.size, 2.0]) / 2
            self._add(shapes.mjGEOM_PLANE, size, centre, _LEVEL, patch.rgb, 0.1)
        # A wider view than the camera's, since what stands outside it casts shadows into it.
        for row in in_view(solids, eye, axes, 1.2 * self._half_view, self._range):
            centre, rotation, halves, rgb, studded, rounded = (part[row] for part in solids)
            shape = shapes.mjGEOM_ELLIPSOID if rounded else shapes.mjGEOM_BOX
            self._add(shape, halves, centre, rotation, rgb, 1.0)
            if studded and math.dist(centre, eye) < _STUD_RANGE:
                stud = np.array([_STUD_RADIUS, _STUD_HEIGHT / 2, 0.0])
                for place in _stud_centres(halves) @ rotation.T + centre:
                    self._add(shapes.mjGEOM_CYLINDER, stud, place, rotation, rgb, 1.0)
        return np.ascontiguousarray(self._renderer.render()[:, :, ::-1])

    def _place_lamps(self, aim: Floats) -> None:
        model, lighting = self._model, self.lighting
        for lamp, azimuth in enumerate((lighting.azimuth, lighting.azimuth + 2.2)):
            level = math.cos(lighting.elevation)
            toward = np.array(
                [level * math.cos(azimuth), level * math.sin(azimuth), math.sin(lighting.elevation)]
            )
            self._data.light_xpos[lamp], self._data.light_xdir[lamp] = aim + 4 * toward, -toward
        # In a shadow the first lamp is off altogether, so the ambient light goes with the second.
        model.light_ambient[1], model.light_specular[0] = lighting.ambient, lighting.gloss
        model.light_diffuse[0], model.light_diffuse[1] = 0.9 - lighting.ambient, 0.15

    def _add(
        self,
        shape: int,
        size: Floats,
        centre: Floats,
        rotation: Floats,
        rgb: Iterable[float],
        gloss: float,
    ) -> None:
        scene = self._renderer.scene
        geom = scene.geoms[scene.ngeom]
        rgba = np.array([*rgb, 1.0], np.float32)
        mujoco.mjv_initGeom(geom, shape, size, centre, rotation.ravel(), rgba)
        geom.category, geom.specular = mujoco.mjtCatBit.mjCAT_DYNAMIC, gloss  # decor has no shadow
        scene.ngeom += 1


def _stud_centres(halves: Floats) -> Floats:
    along, across = (np.arange(_STUD_PITCH / 2 - half, half, _STUD_PITCH) for half in halves[:2])
    return np.array([(x, y, halves[2] + _STUD_HEIGHT / 2) for x in along for y in across])
