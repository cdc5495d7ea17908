"""`rmbot sim --bag` and `rmbot replay`, with no ROS."""

import csv
import math
import os
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace as Fields

import numpy as np
import pytest

from rm_cli.bag_run import BagRun
from rm_cli.main import main
from rm_common import topics
from rm_common.base import CameraMount
from rm_common.errors import InputError
from rm_common.field import GRAVITY, Colour
from rm_common.geometry import Pose, Twist
from rm_common.messages import (
    AlignRequest,
    ArmAction,
    ArmRequest,
    ArmState,
    Calibration,
    CanFrame,
    Detection,
    Driver,
    Guarding,
    GuardState,
    ImuReading,
    Jog,
    Kind,
    Localisation,
    LookRequest,
    Marks,
    MissionMemory,
    Mode,
    Observation,
    Odometry,
    Outcome,
    Piece,
    PlannerState,
    Presence,
    Progress,
    Road,
)
from rm_common.piles import tower
from rm_common.ros import convert, images
from rm_common.ros.bags import new_bag, open_bag
from rm_common.runtime.lockstep import Lockstep
from rm_planner.board import builtin_board
from rm_planner.tiling import plan_board
from rm_robots.bricklayer.components import CHASSIS
from rm_sim.bricklayer.settings import checked


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    folder = tmp_path_factory.mktemp("match")
    assert main(["sim", "--time-limit", "7", "--bag", "--out", str(folder)]) == 0
    return folder / "bag"


def test_a_replay_gives_the_same_odometry_and_all_but_the_same_detections(bag):
    with open_bag(bag) as opened:
        run = BagRun(opened, checked({}), {})
        live = [seen for _, seen in opened.read({"/detections": topics.DETECTIONS})]
    assert math.hypot(*run.recorded[-1].pose.point) > 0.5
    for computed, recorded in zip(run.computed, run.recorded, strict=True):
        assert math.dist(computed.pose.point, recorded.pose.point) < 1e-4
    assert len(run.observations) - len(live) in (0, 1)  # the match may end during a detection
    # The bag holds JPEG images, so a brick at the edge of being seen may come or go.
    offsets = [
        min((math.dist(found.pose.point, b.pose.point) for b in again.detections), default=1.0)
        for seen, again in zip(live, run.observations, strict=False)
        for found in seen.detections
    ]
    assert len(offsets) > 50
    assert np.percentile(offsets, 85) < 0.01


def test_replay_writes_its_plot_and_tables(bag, tmp_path, capsys):
    assert main(["replay", str(bag), "--out", str(tmp_path)]) == 0
    said = capsys.readouterr().out
    assert "Odometry from CAN frames" in said
    assert "Images are stamped 0.06" in said
    with (tmp_path / "odometry.csv").open() as stream:
        assert len(list(csv.DictReader(stream))) == 350
    assert (tmp_path / "replay.png").stat().st_size > 10_000


def test_a_second_recording_never_overwrites_the_first(bag, capsys):
    assert main(["sim", "--time-limit", "1", "--bag", "--out", str(bag.parent)]) == 2
    assert "already exists" in capsys.readouterr().err


@pytest.mark.parametrize("share", [0.0, 0.001, 0.6, 0.99999])
@pytest.mark.parametrize("metadata", [False, True])
def test_a_bag_cut_short_yields_what_it_holds_or_says_why_not(
    bag, tmp_path, capsys, share, metadata
):
    cut = Path(shutil.copytree(bag, tmp_path / "cut"))
    (file,) = cut.glob("*.mcap")
    os.truncate(file, int(share * file.stat().st_size))
    if not metadata:
        (cut / "metadata.yaml").unlink()
    status = main(["replay", str(cut), "--out", str(tmp_path)])
    (line,) = capsys.readouterr().err.splitlines()
    assert (status, "read only in part" in line) == ((0, True) if share > 0.5 else (2, False))


@pytest.mark.skipif("RM_DATA" not in os.environ, reason="RM_DATA does not name the outside bag")
def test_another_robots_sqlite_bag_gives_its_recorded_odometry(tmp_path, capsys):
    bag = Path(os.environ["RM_DATA"], "bags/drive_square")
    assert main(["replay", str(bag), "--out", str(tmp_path)]) == 0
    assert "Odometry as recorded" in capsys.readouterr().out
    (cut := tmp_path / "cut.db3").write_bytes(next(bag.glob("*.db3")).read_bytes()[:1_000_000])
    assert main(["replay", str(cut), "--out", str(tmp_path)]) in (0, 2)
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_a_wrong_remap_names_the_topic(bag, capsys):
    assert main(["replay", str(bag), "--remap", "/image:=camera/image_raw"]) == 2
    assert "/image holds no images" in capsys.readouterr().err


def test_every_value_comes_back_from_a_bag_as_it_went_in(tmp_path):
    brick = Detection(Kind.BRICK, Colour.RED, Pose(0.5, -0.25, 0.125), (1, 2, 3, 4))
    mount = CameraMount(0.25, 0.125, 0.5, 0.75, 0.0625, -0.125)
    progress = Progress(7, Outcome.FAILED, "none of it: ü")
    values = {
        topics.ODOM: Odometry(1.5, Pose(1, 2, 0), Twist(3, 4, 5), slip=0.25),
        topics.IMU: ImuReading(1.5, "base_link", (0.0, 0.1, 0.25), *[(0.5, 0.0, GRAVITY)] * 2),
        topics.PILE_REQUEST: LookRequest(9, tower([Colour.RED] * 3), Pose(1, 2, 3)),
        topics.PLANNER_STATE: PlannerState(
            Marks(2**62, {3: Colour.RED, 5: Colour.RED}), (Road(Colour.RED, (3, 4, 5)),), 7
        ),
        topics.CHASSIS_CAN: [CanFrame(1.5, 0x201, b"12345678"), CanFrame(2.0, 0x80, b"")],
        topics.DETECTIONS: Observation(1.5, (brick,), ((0.5, 0.25),), mount, False),
        topics.PLAN: plan_board(builtin_board(3)).for_mission(),
        topics.ARM_STATE: ArmState(
            1.5, Mode.HOLDING, "", True, "idle", progress, False, True, (None, Colour.RED), 1, 2, 3
        ),
        topics.ARM_REQUEST: ArmRequest(3, ArmAction.PICK, Colour.BLUE),
        topics.ALIGN_REQUEST: AlignRequest(4, None, (1.0, 2.0)),
        topics.LOCALISATION: Localisation(1.5, Pose(1, 2, 3), 0.1, 0.2, math.inf),
        topics.MAP: (
            Piece(Kind.CASTLE, Colour.RED, Pose(1, 2, 0.5), 0.25, Presence.EXPECTED, 0),
            Piece(Kind.BRICK, Colour.BLUE, Pose(3, 4, -0.5), 0.125, Presence.GONE),
        ),
        topics.GIVEN_PLAN: replace(plan_board(builtin_board(3)).for_mission(), first=True),
        topics.CALIBRATION: Calibration(CameraMount(tilt=0.75), 0.9),
        topics.MISSION_MEMORY: MissionMemory(
            1.5, 7, {3: Colour.RED}, True, None, {}, {4: Colour.RED}, (1,), (1, 2)
        ),
        topics.GUARDING: Guarding(1.5, Driver.PHONE, False, 0.1, castles=(1, 2)),
        topics.GUARD_STATE: GuardState(1.5),
        topics.JOG: Jog(1.0, -1.0, 0.5),
    }
    with new_bag(tmp_path / "bag") as writer:
        for topic, value in values.items():
            writer.write(topic, 1.0, value)
    with open_bag(tmp_path / "bag") as opened:
        read = dict(opened.read({f"/{topic.name}": topic for topic in values}))
    for topic, value in values.items():
        assert read[topic] == value


def test_a_bag_holds_the_frames_the_model_and_the_parameters_of_its_run(tmp_path, capsys):
    wheels = "robot.base.wheel_radius=0.06"
    assert main(["sim", "--time-limit", "6", "--bag", "--out", str(tmp_path), "--set", wheels]) == 0
    with open_bag(tmp_path / "bag") as opened:
        assert {"/tf", "/robot_description", "/parameters"} <= opened.types.keys()
        joints = [m for _, m in opened.read({"/joint_states": topics.JOINT_STATES})]
        recorded = [odometry for _, odometry in opened.read({"/odom": topics.ODOM})]
    fastest = max((m for m in joints if len(m.velocity)), key=lambda m: abs(m.velocity).max())
    twist = min(recorded, key=lambda o: abs(o.stamp - convert.read_stamp(fastest))).twist
    assert fastest.velocity.mean() * 0.06 == pytest.approx(twist.vx, abs=1e-6)
    assert 0.0 < abs(fastest.effort).max() < 6.0

    def last_point(*options):
        assert main(["replay", str(tmp_path / "bag"), "--out", str(tmp_path), *options]) == 0
        with (tmp_path / "odometry.csv").open() as stream:
            row = list(csv.DictReader(stream))[-1]
        return float(row["x"]), float(row["y"])

    assert last_point() == pytest.approx(recorded[-1].pose.point, abs=0.001)
    assert math.dist(last_point("--set", "robot.base.wheel_radius=0.08"), last_point()) > 0.1


@pytest.mark.parametrize(
    "spans", [[(4.6, 7.0)], [(0.0, 2.5), (4.6, 7.0)], [(0.0, 6.0), (2.3, 7.0)]]
)
def test_a_replays_odometry_is_right_after_a_seek(bag, spans):
    inputs = {"/odom": topics.ODOM, "/imu/data": topics.IMU, "/chassis/can": topics.CHASSIS_CAN}
    with open_bag(bag) as opened:
        values = list(opened.read(inputs))
    host, computed = Lockstep([CHASSIS], checked({"chassis.can.interface": "replay"})), []
    host.tap(topics.ODOM, computed.append)
    for start, end in spans:
        for topic, value in values:
            if start <= (value[-1] if topic is topics.CHASSIS_CAN else value).stamp < end:
                if topic is topics.CHASSIS_CAN:
                    host.runners["chassis"].replay(value)
                else:
                    host.publish(topics.RECORDED_ODOM if topic is topics.ODOM else topic, value)
                host.step()
    recorded = {
        round(value.stamp, 3): value.pose for topic, value in values if topic is topics.ODOM
    }
    pairs = [(o.pose, recorded[key]) for o in computed if (key := round(o.stamp, 3)) in recorded]
    assert len(pairs) > 110
    assert max(math.dist(a.point, b.point) + abs(a.yaw - b.yaw) for a, b in pairs) < 0.01


def image_message(encoding, pixel, width=4, padding=0):
    rows = pixel if isinstance(pixel, tuple) else (pixel, pixel)
    data = b"".join(bytes(row) + bytes(padding) for row in rows * 2)
    header = Fields(stamp=Fields(sec=1, nanosec=0))
    return Fields(
        header=header, encoding=encoding, height=4, width=width, step=len(data) // 4, data=data
    )


@pytest.mark.parametrize(
    ("encoding", "row"),
    [
        ("bgr8", [0, 0, 255] * 4),
        ("rgb8", [255, 0, 0] * 4),
        ("bgra8", [0, 0, 255, 255] * 4),
        ("rgba8", [255, 0, 0, 255] * 4),
        ("yuv422", [90, 81, 240, 81] * 2),
        ("yuv422_yuy2", [81, 90, 81, 240] * 2),
        ("bayer_rggb8", ([255, 0] * 2, [0] * 4)),
        ("bayer_grbg8", ([0, 255] * 2, [0] * 4)),
        ("bayer_gbrg8", ([0] * 4, [255, 0] * 2)),
        ("bayer_bggr8", ([0] * 4, [0, 255] * 2)),
    ],
)
@pytest.mark.parametrize("padding", [0, 4])
def test_red_is_red_in_every_encoding(encoding, row, padding):
    _, image = images.read_image(image_message(encoding, row, padding=padding))
    assert image[1, 1] == pytest.approx((0, 0, 255), abs=3)


@pytest.mark.parametrize(("encoding", "width"), [("32FC1", 4), ("bgr8", 5), ("bgr8", 0)])
def test_an_unusable_image_is_refused(encoding, width):
    with pytest.raises(InputError):
        images.read_image(image_message(encoding, [0] * 12, width))
