import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from rm_common.boxes import Box
from rm_common.errors import InputError
from rm_common.geometry import Pose
from rm_common.supply import START_POSES
from rm_common.wall_map import read_map
from rm_sim.bricklayer.model import BricklayerModel
from rm_sim.bricklayer.settings import SimSettings
from rm_sim.physics.scene import model_xml
from rm_sim.physics.set_up import match_scene
from rm_sim.settings import WorldSettings

GOOD = "image: map.png\nresolution: 0.5\norigin: [1, 2, 0]\n"
TOP_LEFT_BAR = [[0, 0, 255], [255, 205, 255]]  # 205 is ROS's "unknown"


def written(folder, text=GOOD, pixels=TOP_LEFT_BAR, dtype=np.uint8):
    Image.fromarray(np.array(pixels, dtype)).save(folder / "map.png")
    (folder / "map.yaml").write_bytes(text.encode())
    return folder / "map.yaml"


@pytest.mark.parametrize(
    "text", [GOOD, "\ufeff" + GOOD.replace("\n", "\r\n"), GOOD.replace("0.5", "5e-1")]
)
def test_black_pixels_become_walls_with_the_origin_at_the_lower_left(tmp_path, text):
    assert read_map(written(tmp_path, text)) == (Box(Pose(1.5, 2.75), 1.0, 0.5),)


def test_the_origin_turns_the_map_and_negate_inverts_it(tmp_path):
    text = GOOD.replace("2, 0]", f"2, {math.pi / 2}]") + "negate: 1\n"
    (wall,) = read_map(written(tmp_path, text, [[0, 255]]))
    assert (*wall.pose.point, wall.pose.yaw) == pytest.approx((0.75, 2.75, math.pi / 2))


def test_a_transparent_background_is_free(tmp_path):
    assert len(read_map(written(tmp_path, pixels=[[[0, 0, 0, 255], [0, 0, 0, 0]] * 2]))) == 2


def test_the_walls_cover_exactly_the_black_pixels(tmp_path):
    black = np.random.default_rng(0).random((12, 15)) < 0.6
    text = "image: map.png\nresolution: 1\norigin: [0, 0, 0]\n"
    covered = np.zeros(black.shape, int)
    for wall in read_map(written(tmp_path, text, 255 * ~black)):
        left, bottom = int(wall.pose.x - wall.length / 2), int(wall.pose.y - wall.width / 2)
        covered[bottom : bottom + int(wall.width), left : left + int(wall.length)] += 1
    assert (covered[::-1] == black).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected a map's YAML file"),
        ("a: [", "not valid YAML"),
        (GOOD.replace("0.5", "0,5"), "resolution must be a number .* not '0,5'"),
        (GOOD.replace("0.5", "nan"), "resolution must be a number"),
        (GOOD.replace(", 0]", "]"), r"origin must be \[x, y, yaw\]"),
        (GOOD.replace("image: map.png\n", ""), "image is missing"),
        (GOOD.replace("map.png", "gone.png"), "gone.png: No such file"),
        (GOOD.replace("map.png", "map.yaml"), "cannot read the picture"),
        (GOOD + "negat: 1\n", "did you mean negate"),
        (GOOD + "mode: raw\n", "mode must be trinary or scale"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"map.yaml: .*{cause}"):
        read_map(written(tmp_path, text))


def test_a_16_bit_picture_is_refused_rather_than_read_as_empty(tmp_path):
    with pytest.raises(InputError, match="8 bits"):
        read_map(written(tmp_path, pixels=[[300, 65535]], dtype=np.uint16))


def scene_of(path):
    settings = WorldSettings(map=str(path))
    return match_scene({}, START_POSES["yellow-blue"], settings, np.random.default_rng(0))


def test_the_simulator_builds_the_maze():
    scene = scene_of(Path(__file__).parents[2] / "config" / "maze.yaml")
    models = [
        model_xml(one, BricklayerModel(SimSettings()), WorldSettings(), [[0.07] * 4])
        for one in (scene, type(scene)({}, scene.bricks, scene.start))
    ]
    assert models[0].count("<geom") - models[1].count("<geom") == len(scene.walls) > 8


def test_a_wall_replaces_supply_bricks_but_may_not_stand_on_the_robot(tmp_path):
    in_the_supply = GOOD.replace("[1, 2,", "[4, -0.5,")
    assert 180 < len(scene_of(written(tmp_path, in_the_supply)).bricks) < 192
    with pytest.raises(InputError, match="where the robot starts"):
        scene_of(written(tmp_path, GOOD.replace("[1, 2,", "[0, 0,")))
