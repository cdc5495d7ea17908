"""`rmbot detect` and `rmbot calibrate`, as a user runs them."""

import colorsys
import dataclasses
import io
import json
import math
from pathlib import Path

import cv2
import numpy as np
import pytest
from vision_rig import MOUNT, needs_gl, photograph, stage_with, write_lens

from rm_cli.main import main
from rm_common import topics
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import Detection, Kind, Observation
from rm_common.parameter_file import read_parameters
from rm_common.ros.bags import new_bag, open_bag
from rm_common.settings import declarations
from rm_sim.bricklayer.settings import AllSettings
from rm_sim.datasets.scenes import StillScene
from rm_sim.devices.camera import INTRINSICS

BOMB = (
    "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9 * bool(n)}x]\n" for n in range(30))
    + "distortion_model: *a29"
)


@pytest.fixture(scope="module")
def shot():
    return photograph(stage_with(((0.6, 0.1, 0.3), Colour.GREEN)), 1.0, seed=3)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, shot):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("brick.png", shot.image)
    write_lens("ost.yaml", shot.intrinsics)


@pytest.fixture
def rmbot(capfd):
    def run(line):
        return main(line.split()), *capfd.readouterr()

    return run


@pytest.fixture
def detect(rmbot):
    def run(line):
        status, out, err = rmbot(f"detect --json {line}")
        assert (status, err) == (0, "")
        return [json.loads(record) for record in out.splitlines()]

    return run


def assert_is_the_brick(record):
    (found,) = record["detections"]
    assert (found["colour"], found["kind"], found["partial"]) == ("green", "brick", False)
    assert found["pose"] == pytest.approx({"x": 0.6, "y": 0.1, "yaw": 0.3}, abs=0.008)


def write_video(name, image, frames):
    writer = cv2.VideoWriter(name, cv2.VideoWriter.fourcc(*"MJPG"), 10, image.shape[1::-1])
    for _ in range(frames):
        writer.write(image)
    writer.release()


def learnt(path="out/calibration.yaml"):
    return read_parameters(Path(path), declarations(AllSettings()))


def test_without_calibration_there_is_a_box_and_with_it_also_a_pose(detect):
    (plain,), (placed,) = detect("brick.png"), detect("brick.png --camera-info ost.yaml")
    assert_is_the_brick(placed)
    (blob,) = plain["detections"]
    assert (plain["file"], blob["colour"], "pose" in blob) == ("brick.png", "green", False)
    assert blob["box"] == pytest.approx(placed["detections"][0]["box"], abs=7)


def test_text_output_and_an_annotated_picture(rmbot, shot):
    _, out, _ = rmbot("detect brick.png --camera-info ost.yaml --out seen")
    assert out.startswith("brick.png:\n  green brick, ")
    assert cv2.absdiff(cv2.imread("seen/brick.detected.jpg"), shot.image).max() > 100


def test_a_folder_and_standard_input_are_read_and_namesakes_kept_apart(detect, shot, monkeypatch):
    Path("more").mkdir()
    cv2.imwrite("more/brick.JPG", shot.image)
    Path("more/notes.txt").write_text("not a picture")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(Path("brick.png").read_bytes())))
    records = detect("brick.png more -")
    assert [record["file"] for record in records] == ["brick.png", "more/brick.JPG", "-"]
    assert len(list(Path("out/detect").iterdir())) == 3


def test_a_video_is_sampled(detect, shot):
    write_video("run.avi", shot.image, 9)
    records = detect("run.avi --every 3 --limit 2 --camera-info ost.yaml")
    assert [record["frame"] for record in records] == [0, 3]
    assert_is_the_brick(records[1])


def test_a_camera_is_read_until_it_fails(rmbot, shot, monkeypatch):
    write_video("run.avi", shot.image, 2)
    capture = cv2.VideoCapture
    monkeypatch.setattr(cv2, "VideoCapture", lambda device: capture({4: "run.avi"}[device]))
    status, out, err = rmbot("detect --camera 4")
    assert (status, err) == (2, "rmbot detect: camera 4: no more images arrive\n")
    assert "camera 4, frame 1:\n  green, " in out


@pytest.mark.parametrize("kind", [topics.IMAGE, topics.COMPRESSED_IMAGE], ids=["raw", "jpeg"])
def test_a_bag_brings_its_own_calibration(detect, shot, kind):
    with new_bag(Path("bag")) as bag:
        bag.write(kind, 4.5, (4.5, shot.image))
        bag.write(topics.CAMERA_INFO, 4.6, (4.5, shot.intrinsics))
    (record,) = detect("bag")
    assert record["stamp"] == 4.5
    assert_is_the_brick(record)


def test_a_bag_with_two_cameras_needs_a_topic(rmbot, detect, shot):
    with new_bag(Path("bag")) as bag:
        for name in ("left/image", "right/image"):
            bag.write(dataclasses.replace(topics.IMAGE, name=name), 1.0, (1.0, shot.image))
    assert "choose a --topic among /left/image, /right/image" in rmbot("detect bag")[2]
    assert len(detect("bag --topic /right/image --camera-info ost.yaml")) == 1


def test_detections_survive_the_ros_encoding():
    place = Pose(0.5, -0.25, 0.125)
    castle = Detection(Kind.CASTLE, Colour.RED, place, (1, 2, 3, 4), 0.75, True, Colour.BLUE)
    brick = Detection(Kind.BRICK, Colour.BLUE, place, (5, 6, 7, 8))
    observation = Observation(2.0, (castle, brick), ((1.0, 0.5),))
    with new_bag(Path("bag")) as bag:
        bag.write(topics.DETECTIONS, 2.0, observation)
    with open_bag(Path("bag")) as bag:
        assert [value for _, value in bag.read({"/detections": topics.DETECTIONS})] == [observation]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.png", "No such file"),
        ("empty.png", "the file is empty"),
        ("text.jpg", "not a picture"),
        ("cut.png", "not a picture, or a damaged one"),
        ("cut.jpg", "not a picture, or a damaged one"),
        ("text.mp4", "not a video"),
        ("wide.png", "the image is 70000 x 32, but the limit is"),
        ("huge.jpg", "a picture's file may hold at most 200 MB"),
        ("page.jpg", "this web page or drawing in text cannot be read as a picture"),
        ("nothing", "the folder holds no picture or video"),
        ("grey.png", "the image is grey"),
        ("small.png", "the image is 320 x 240, but camera_info says 640 x 480"),
    ],
)
def test_a_bad_file_gets_one_line_and_the_next_is_still_read(rmbot, shot, name, cause):
    Path("empty.png").touch()
    for text in ("text.jpg", "text.mp4"):
        Path(text).write_text("hello")
    Path("cut.png").write_bytes(Path("brick.png").read_bytes()[:5000])
    Path("cut.jpg").write_bytes(cv2.imencode(".jpg", shot.image)[1].tobytes()[:5000])
    Path("page.jpg").write_text("<!DOCTYPE html>")
    Path("nothing").mkdir()
    if name == "wide.png":
        cv2.imwrite(name, np.resize(shot.image, (32, 70_000, 3)))
    if name == "huge.jpg":
        with Path(name).open("wb") as sparse:
            sparse.truncate(5 * 10**9)
    cv2.imwrite("grey.png", shot.image[:, :, 0])
    cv2.imwrite("small.png", shot.image[::2, ::2])
    status, out, err = rmbot(f"detect {name} brick.png --json --camera-info ost.yaml")
    assert (status, err.count("\n")) == (2, 1)
    assert err.startswith(f"rmbot detect: {name}: {cause}")
    assert_is_the_brick(json.loads(out))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("plumb_bob", "double_sphere", "the distortion model is 'double_sphere'"),
        pytest.param("640", "9" * 5000, "must be whole numbers", id="long"),
        pytest.param("distortion_model: plumb_bob", BOMB, "must be one word", id="aliases"),
        ("camera_matrix", "matrix", "`camera_matrix` is missing"),
        ("[320.0, 0.0,", "[320.0,", "camera_matrix must list 9 numbers"),
        ("[320.0,", "[wide,", "camera_matrix holds something that is not a number"),
        ("[320.0,", "[0,", "the camera is not calibrated"),
        ("640", "6.4", "must be whole numbers"),
        ("640", "0", "a camera cannot be 0 x 480"),
        ("rows: 3", "rows: [3", "not valid YAML"),
    ],
)
def test_a_bad_lens_file_gets_one_line(rmbot, old, new, cause):
    Path("ost.yaml").write_text(Path("ost.yaml").read_text().replace(old, new))
    status, out, err = rmbot("detect brick.png --camera-info ost.yaml")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_calibrated_colours_find_bricks_that_the_defaults_miss(rmbot, detect):
    stage = StillScene()
    stage.paint[Colour.GREEN] = colorsys.hsv_to_rgb(184 / 360, 0.8, 0.6)
    stage.paint[Colour.YELLOW] = colorsys.hsv_to_rgb(33 / 360, 0.56, 0.9)
    stage.add_brick(Pose(0.6, 0.0, 0.3), Colour.GREEN)
    stage.add_brick(Pose(0.6, 0.4, -0.5), Colour.YELLOW)
    for seed in range(3):
        cv2.imwrite(f"{seed}.png", photograph(stage, 0.4, seed).image)
    ((x, y, width, height),) = (each["box"] for each in detect("0.png")[0]["detections"])
    assert [each["colour"] for each in detect("2.png")[0]["detections"]] == ["blue"]

    Path("mine.yaml").write_text("chassis:\n  ros__parameters:\n    kp: 1.0  # tuned\n")
    pointer = f"--point 0.png {x + width // 2} {y + height // 2} green"
    given = "--config mine.yaml --set mission.speed=1.5"
    status, out, _ = rmbot(f"calibrate colours 0.png 1.png {pointer} {given}")
    assert "kp: 1.0  # tuned" in Path("out/calibration.yaml").read_text()
    assert (status, "0 blue, 3 green, 0 red, 2 yellow" in out) == (0, True)
    assert learnt()["vision.colours.green_hue"] == pytest.approx(184, abs=3)
    assert (learnt()["mission.speed"], "vision.colours.red_hue" in learnt()) == (1.5, False)
    assert cv2.imread("out/calibration.colours.jpg").shape == (960, 1280, 3)
    (record,) = detect("2.png --config out/calibration.yaml")
    assert [found["colour"] for found in record["detections"]] == ["green", "yellow"]


@pytest.mark.parametrize(
    ("z", "tilt", "with_gl"),
    [
        (0.47, 0.74, False),
        pytest.param(0.8, 1.0, True, marks=needs_gl),
        pytest.param(0.33, 0.55, True, marks=needs_gl),
    ],
)
def test_height_and_tilt_come_from_a_brick_at_a_known_place(rmbot, z, tilt, with_gl):
    # The brick stands a little off sideways and in heading, as a person would put it.
    stage = stage_with(((0.65, 0.11, 0.05), Colour.RED), ((1.1, -0.3, 0.0), Colour.BLUE))
    picture = photograph(stage, 0.6, 1, with_gl, dataclasses.replace(MOUNT, z=z, tilt=tilt))
    cv2.imwrite("placed.png", picture.image)
    write_lens("ost.yaml", picture.intrinsics)
    status, _, err = rmbot("calibrate mount placed.png --brick-at 0.65 0.1 --camera-info ost.yaml")
    assert (status, err) == (0, "")
    # From as low as 0.33 m, the studs stand out past the far rim and pass for height.
    # So does the half pixel by which the painter overdraws each edge.
    slack = 2 if z < 0.35 or not with_gl else 1
    assert learnt()["robot.camera.z"] == pytest.approx(z, abs=slack * 0.005)
    assert learnt()["robot.camera.tilt"] == pytest.approx(tilt, abs=slack * math.radians(0.4))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("colours floor.png", "the pictures show no brick"),
        ("colours brick.png --point brick.png 5 470 red", "brick.png 5 470 would read as floor"),
        ("colours brick.png --point other.png 5 5 red", "must name just one of the pictures"),
        ("colours brick.png --point brick.png 700 5 red", "is only 640 x 480"),
        ("colours brick.png --point brick.png 5 5 pink", "expected --point"),
        (
            "colours brick.png --point brick.png 385 270 green --point brick.png 386 272 blue",
            "hue apart",
        ),
        ("colours brick.png --out brick.png", "--out must name a .yaml file"),
        ("mount floor.png --brick-at 0.6 0.1 --camera-info ost.yaml", "shows no brick"),
        ("mount brick.png --brick-at 0.6 -0.4 --camera-info ost.yaml", "no height and tilt"),
        ("mount brick.png --brick-at 600 100 --camera-info ost.yaml", "takes metres"),
    ],
)
def test_a_calibration_that_cannot_be_right_writes_nothing(rmbot, line, cause):
    floor = np.full((INTRINSICS.height, INTRINSICS.width, 3), (120, 122, 125), np.uint8)
    cv2.imwrite("floor.png", floor)
    status, _, err = rmbot(f"calibrate {line}")
    assert (status, err.count("\n"), cause in err, Path("out").exists()) == (2, 1, True, False)
