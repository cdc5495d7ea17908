import numpy as np
import pytest
from rig import Rig, brick_at
from vision_rig import needs_gl, photograph, stage_with

from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_sim.devices.camera import INTRINSICS, Camera


def camera(seed, **settings):
    settings = {f"sim.camera_{name}": value for name, value in settings.items()}
    rig = Rig(bricks=[brick_at(0.7, 0.3)], settings={"sim.camera_noise": 0.0, **settings})
    return Camera(rig.world, np.random.default_rng(seed))


def test_the_standard_camera_is_the_same_pinhole_for_every_seed():
    assert camera(1).intrinsics == INTRINSICS
    assert np.array_equal(camera(1).expose(), camera(2).expose())


def test_light_and_lens_vary_by_seed_and_repeat_with_it():
    first, again, other = (camera(seed, variety=1.0) for seed in (1, 1, 2))
    assert first.intrinsics == again.intrinsics != other.intrinsics
    assert np.array_equal(first.expose(), again.expose())
    assert abs(first.expose().mean(axis=(0, 1)) - other.expose().mean(axis=(0, 1))).max() > 5


@needs_gl
def test_both_renderers_draw_a_brick_in_the_same_place_but_only_one_shades_its_top():
    images = [camera(0, renderer=name).expose().astype(int) for name in ("painter", "mujoco")]
    flat, lit = (image[:, :, 2] > 2 * image[:, :, 1] for image in images)
    assert (flat & lit).sum() / (flat | lit).sum() > 0.93
    assert len(np.unique(images[0][flat, 2])) <= 3 < 20 < len(np.unique(images[1][lit, 2]))


def test_the_visible_share_allows_for_the_frame_and_for_what_stands_in_front():
    places = [(0.6, 0.45, 0.0), (0.45, -0.26, 0.0), (0.9, 0.18, 1.57)]
    stage = stage_with(*((place, Colour.RED) for place in places))
    stage.add_castle(Pose(0.7, 0.18), Colour.BLUE, Colour.BLUE)
    clear, cut, hidden, _ = map(photograph(stage).visible.get, stage.pieces)
    assert (clear, hidden) == pytest.approx((1.0, 0.0), abs=0.15)
    assert 0.2 < cut < 0.8
