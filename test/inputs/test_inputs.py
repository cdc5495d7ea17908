"""Small files of the kinds that other people's cameras and programs write, through `rmbot`.

All were drawn or written for this project. "The brick" is red, at 0.70, 0.18 and 0.30 rad.
"""

import json
import shutil
from pathlib import Path

import pytest

from rm_cli.main import main
from rm_common.wall_map import read_map
from rm_planner.cube.net import parse_net
from rm_planner.cube.stickers import turned

CASES = Path(__file__).parent / "cases"
LENS = f"--camera-info {CASES}/01-wood-floor/lens.yaml"
BOX = pytest.approx([117, 49, 98, 116], abs=5)


def placed(colour, x, y, yaw):
    near = {"x": (x, 0.005), "y": (y, 0.005), "yaw": (yaw, 0.02)}
    return colour, {name: pytest.approx(at, abs=slack) for name, (at, slack) in near.items()}


BRICK = placed("red", 0.70, 0.18, 0.30)


@pytest.fixture
def case(tmp_path, monkeypatch, capfd):
    """Enters a copy of a case's folder, and gives a function that runs a command there."""

    def run(line):
        return main(line.split()), *capfd.readouterr()

    def enter(number):
        (folder,) = CASES.glob(f"{number:02}-*")
        monkeypatch.chdir(shutil.copytree(folder, tmp_path / "case"))
        return run

    return enter


def found(rmbot, line, key="pose"):
    status, out, error = rmbot(f"detect --json {line}")
    assert status == 0, error
    frames = (json.loads(record)["detections"] for record in out.splitlines())
    return [sorted((each["colour"], each[key]) for each in frame) for frame in frames]


@pytest.mark.parametrize("floor", ["wood", "grey"])
def test_pale_red_is_red_and_white_is_nothing_on_any_floor(case, floor):
    rmbot, pictures = case(1), f"pale_red_on_{floor}.jpg white_on_{floor}.jpg"
    assert found(rmbot, f"{pictures} {LENS}") == [[BRICK], []]
    assert found(rmbot, pictures, "box") == [[("red", BOX)], []]


def test_calibration_keeps_a_bluish_green_apart_from_a_greenish_blue(case):
    rmbot = case(2)
    status, out, _ = rmbot("calibrate colours venue --out v.yaml")
    assert (status, "2 blue, 2 green" in out, "Not learned: red, yellow" in out) == (0, True, True)
    place = 0.75, 0.30, -0.6
    both = [[placed("blue", *place)], [placed("green", *place)]]
    assert found(rmbot, f"test --config v.yaml {LENS}") == both
    assert [frame[0][0] for frame in found(rmbot, "test --config v.yaml", "box")] == [
        "blue",
        "green",
    ]


def test_a_green_that_is_nearly_black_is_learned_by_the_pointer_that_is_offered(case):
    rmbot = case(3)
    _, out, _ = rmbot("calibrate colours venue --out v.yaml")
    assert "too dark to learn" in out
    pointer = out.partition("If it is a brick, add ")[2].partition(" COLOUR")[0]
    assert rmbot(f"calibrate colours venue --out v.yaml {pointer} green")[0] == 0
    for lens in ("", LENS):
        ((green, red),) = found(rmbot, f"test --config v.yaml {lens}", "box")
        assert (green, red[0]) == (("green", pytest.approx([32, 39, 103, 105], abs=3)), "red")


@pytest.mark.parametrize(
    ("number", "line", "frames"),
    [
        (4, "bag", 2),
        (4, "bag/bag.mcap.zstd", 2),
        (5, "other_names", 2),
        (5, "docs_example/docs_example.mcap", 1),
        (7, "bag", 2),
        (8, "nv21 nv12 bayer_jpeg", 3),
        (9, "brick.jpg --camera-info opencv.yml", 1),
        (9, "brick.jpg --camera-info kalibr.yaml", 1),
        (9, "brick_fisheye.jpg --camera-info fisheye.yaml", 1),
        (10, f"ros1.bag {LENS}", 1),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_brick_is_found_through_any_camera_bag_or_lens_file(case, number, line, frames):
    assert found(case(number), line) == [[BRICK]] * frames


def test_a_rectified_topic_goes_with_the_projection_and_no_distortion(case):
    rmbot, both = case(6), [[placed("blue", 0.62, 0.47, 1.2), BRICK]]
    assert found(rmbot, "bag") == found(rmbot, "bag --camera-info from_P.yaml") == both


@pytest.mark.parametrize(
    ("number", "line", "status", "words"),
    [
        (4, "replay bag", 0, "2 detections in 2 images"),
        (5, "replay other_names", 0, "2 detections in 2 images"),
        (5, "replay docs_example --remap /image_raw:=camera/image_raw", 0, "1 detections in 1"),
        (6, "replay bag", 0, "2 detections in 1 images"),
        (7, "replay bag", 0, "2 detections in 2 images"),
        (10, "detect .", 2, "brick.HEIC: this HEIC photo cannot be read as a picture; convert"),
        (10, "migrate ros1.bag --out new", 2, "is of ROS 1"),
        (11, "replay renamed", 0, "renamed: metadata.yaml names renamed.db3, which is missing, so"),
        (11, "replay empty_odom", 2, "/a/odom, /b/odom hold no messages"),
        (11, "replay empty_odom --remap /a/odom:=odom", 2, "/a/odom holds no messages"),
        (13, "settings --config dump.yaml", 0, "`chassis.kp` | 5 "),
        (13, "settings --config with_camera_driver.yaml", 0, "`chassis.kp` | 5 "),
        (13, "settings --config pose_list.yaml", 0, "1.0 2.0 0.5"),
        *(
            (15, f"links {name}.txt --count", 0, ": 1 solution\n")
            for name in ("symbols", "url", "pzprv3", "two_digits")
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_command_gives_the_result_or_the_true_cause(case, number, line, status, words):
    code, out, error = case(number)(line)
    assert (code, words in out + error, "in part" in error) == (status, True, False), out + error


def test_a_map_may_carry_keys_that_we_do_not_use():
    assert len(read_map(CASES / "12-maps/room.yaml")) == 1


@pytest.mark.parametrize(
    ("name", "cure"),
    [("cross", "R'"), ("facelets", "R'"), ("same_in_our_layout", "R'"), ("scramble", "F U U R'")],
)
def test_a_cube_reads_in_each_form(name, cure):
    stickers = parse_net((CASES / f"14-cube/{name}.txt").read_text(), name)
    assert turned(stickers, cure.split()) == "".join(9 * face for face in "UFRBLD")
