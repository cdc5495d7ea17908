"""Armour detection and the aim assist, through pixels."""

import csv
import json
import math
import os
from pathlib import Path

import cv2
import numpy as np
import pytest
from combat_rig import Rig

from rm_api import Drone, Failed, Infantry, Refused
from rm_cli.benchmarks.armour_photos import score
from rm_cli.benchmarks.hits import drill
from rm_cli.main import main
from rm_common import topics
from rm_sim.combat.sight import GLOWS, Strip
from rm_vision.armour.detector import find_plates
from rm_vision.armour.settings import ArmourSettings


@pytest.mark.skipif("RM_DATA" not in os.environ, reason="needs the real pictures in RM_DATA")
@pytest.mark.parametrize(("name", "least"), [("match", 0.85), ("outpost", 1.0)])
def test_the_plates_in_real_pictures_are_found(name, least):
    found, labelled, _, _ = score(Path(os.environ["RM_DATA"], f"armour/{name}.json"))
    assert found >= least * labelled


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (300, 400)])
def test_noise_holds_no_plate(shape):
    image = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    assert find_plates(image, ArmourSettings()) == []


def test_detect_gives_colour_corners_size_sticker_and_pose(tmp_path, capsys):
    rig = Rig(camera=True, sim__stray_lights=0, sim__seed=9002).run(0.1)
    cv2.imwrite(str(picture := tmp_path / "plate.png"), rig.hardware.camera.expose())
    (lens := tmp_path / "lens.yaml").write_text(
        "image_width: 1440\nimage_height: 1080\ndistortion_model: plumb_bob\n"
        "camera_matrix: {data: [1790, 0, 719.5, 0, 1790, 539.5, 0, 0, 1]}\n"
        "distortion_coefficients: {data: [-0.08, 0, 0, 0, 0]}\n"
    )
    assert (
        main(f"detect --armour {picture} --json --camera-info {lens} --out {tmp_path}".split()) == 0
    )
    plate, *_ = json.loads(capsys.readouterr().out)["detections"]
    sight = rig.hardware.camera._sight()
    armour, number, _ = max(sight.plates(), key=lambda each: each[2])
    assert (plate["colour"], plate["size"], plate["sticker"]) == ("red", "small", "4")
    assert plate["corners"] == pytest.approx(
        sight.pixels(sight.rays(armour.bar_ends(number))), abs=1.0
    )
    true = sight.axes @ (armour.frame(number)[0] - sight.eye)
    assert [plate["pose"][axis] for axis in "xyz"] == pytest.approx(true, rel=0.04, abs=0.01)


def test_two_lights_without_a_sticker_are_never_fired_at():
    rig = Rig(camera=True, sim__distance=12.0, sim__stray_lights=0, sim__binning=2)
    for y in (-0.0675, 0.0675):
        ends = np.array([(3.0, y, 0.4275), (3.0, y, 0.3725)])
        rig.range.field.scenery.strips.append(Strip(ends, 0.01, GLOWS[rig.judge.team.opponent]))
    rig.arm().hold(assist=True, trigger=True).run(2.0)
    assert len(rig.host.latest[topics.PLATES].plates) >= 1
    assert rig.judge.shots == 0


@pytest.mark.parametrize(
    ("robot", "target", "least"),
    [
        ("infantry", "strafe", 0.88),
        ("infantry", "reverse", 0.5),
        ("infantry", "spin:-12", 0.7),
        ("infantry", "sentry", 0.6),
        ("sentry", "strafe", 0.7),
    ],
)
def test_most_shots_hit_at_5_metres_with_no_penalty(robot, target, least):
    report = drill(robot, target, 5.0, 9100, 6.0, {"sim.binning": 2}).report()
    assert report["shots"] >= 12
    assert report["hits"] >= least * report["shots"]
    assert (report["penalties"], report["problem"]) == (0, None)


def test_the_assist_learns_how_late_the_images_are_stamped():
    played = drill(
        "infantry",
        "spin:9",
        4.0,
        9100,
        4.0,
        {"sim.binning": 2, "sim.stamp_delay": 0.011, "sim.timing_error": 0.0},
    )
    assert played.host["aim"].health()[2]["stamps are late by [s]"] == pytest.approx(
        0.005, abs=0.0015
    )


def test_a_drill_is_reported_filmed_recorded_and_replayed(tmp_path):
    options = (
        f"--target spin:6 --distance 3 --seconds 1.5 --seed 9000 --video --bag --out {tmp_path}"
    )
    assert main(["range", *options.split(), "--set", "sim.binning=2"]) == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["seconds"], report["penalties"], report["assist"]) == (1.5, 0, "camera")
    assert report["shots"] >= report["hits"] >= 5
    assert cv2.VideoCapture(str(tmp_path / "range.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 31
    assert main(["replay", str(tmp_path / "bag"), "--out", str(tmp_path)]) == 0
    *_, last = csv.DictReader((tmp_path / "targets.csv").read_text().splitlines())
    assert float(last["spin"]) == pytest.approx(6.0, abs=0.2)
    assert math.hypot(float(last["x"]), float(last["y"])) == pytest.approx(3.0, abs=0.1)


@pytest.mark.parametrize("loop", ["yaw", "pitch", "friction", "wheels"])
def test_every_loop_of_the_infantry_can_be_tuned(loop, tmp_path, capsys):
    assert main(["tune", loop, "--robot", "infantry", "--out", str(tmp_path)]) == 0
    assert "not reached" not in capsys.readouterr().out
    assert (tmp_path / f"tune-{loop}.png").exists()


def test_a_program_aims_fires_and_leaves_the_launcher_disarmed():
    with Infantry.simulated("still", 3.0, settings={"sim.binning": 2}) as robot:
        with pytest.raises(Refused, match="not armed"):
            robot.fire()
        with pytest.raises(Failed, match="cannot point there"):
            robot.look(0.0, 1.0)
        robot.look(2.0)
        robot.arm()
        robot.assist()
        with pytest.raises(Failed, match="no target"):
            robot.fire(timeout=0.5)
        robot.look(0.0)
        robot.assist()
        robot.sleep(0.3)
        robot.fire(3)
        robot.sleep(0.3)
        assert (robot.report()["shots"], robot.report()["hits"]) == (3, 3)
        assert math.hypot(robot.target.x, robot.target.y) == pytest.approx(3.0, abs=0.2)
        robot.stop()
        robot.sleep(0.1)
        assert not robot.launcher.armed


def test_a_program_flies_the_drone_as_far_as_its_tether_allows():
    with Drone.simulated(settings={"sim.true_plates": True}) as drone:
        drone.fly_to(1.0, 0.5, 1.0)
        assert drone.place == pytest.approx((1.0, 0.5, 1.0), abs=0.1)
        with pytest.raises(Failed, match="tether"):
            drone.fly_to(1.0, 4.0, 1.0)
