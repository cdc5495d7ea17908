"""`rmbot doctor` and `rmbot tune`."""

import io
import os
import re
import threading
import tty
from contextlib import contextmanager

import cv2
import periphery
import pytest
from hardware import RaisedMotors, remote_frame

from rm_arm.settings import BeamSettings
from rm_cli.checks import check_beam, check_camera, check_referee, check_remote
from rm_cli.main import main
from rm_cli.step_response import Response
from rm_common.armour import Team
from rm_common.messages import CanFrame
from rm_drivers import motors as motors_module
from rm_drivers import referee
from rm_gimbal.settings import GIMBAL_MOTORS
from rm_sim.combat.judge import Judge
from rm_sim.combat.settings import Rules


def on(motors, node="chassis"):
    return [
        "--set",
        f"{node}.can.interface=rm_local",
        "--set",
        f"{node}.can.channel={motors.channel}",
    ]


def doctor(*arguments):
    absent = ["--set", "chassis.can.channel=absent0", "--set", "arm.can.channel=absent1"]
    return main(["doctor", "--camera", "/dev/absent", *absent, *arguments])


@pytest.fixture
def patient(monkeypatch):
    """A loaded test machine stalls for longer than a robot's computer may."""
    monkeypatch.setattr(motors_module, "FEEDBACK_TIMEOUT", 1.0)
    monkeypatch.setattr("rm_drivers.loop.HANG_TIMEOUT", 1.0)


def test_with_no_robot_each_missing_thing_gets_its_cure(capsys):
    assert doctor("--set", "remote.port=/dev/absent") == 1
    said = capsys.readouterr().out
    assert said.count("BAD") == said.count("->") == 4
    assert "ip -brief link show type can" in said


def test_the_doctor_lists_the_motors_and_sends_nothing(capsys):
    with RaisedMotors() as motors:
        motors.controllers[2].silent = True
        doctor(*on(motors))
        assert motors.last_command is None
    said = capsys.readouterr().out
    assert "motor 3 (rear left wheel): silent; the ids that answer are 1, 2, 4" in said
    assert said.count(" Hz") >= 3


def test_the_doctor_notices_a_running_robot_and_then_moves_nothing(capsys):
    with RaisedMotors() as motors:
        motors.extra_frames = [CanFrame(0.0, 0x200, bytes(8))]
        doctor(*on(motors), "--move")
        assert motors.last_command is None
    assert "another program is commanding the motors" in capsys.readouterr().out


def test_a_nudge_is_small_and_a_wrong_direction_gets_its_setting(capsys, monkeypatch, patient):
    monkeypatch.setattr("sys.stdin", io.StringIO("y\ny\nn\ny\ny\n"))
    monkeypatch.setattr("rm_drivers.survey._RATE_TOLERANCE", 0.9)
    with RaisedMotors() as motors:
        doctor(*on(motors), "--move")
        assert all(0.3 < angle < 6.0 for angle in motors.angles)
        assert not any(motors.currents)
    said = capsys.readouterr().out
    assert said.count("it turns the right way") == 3
    assert "add 2 to chassis.can.reversed" in said


@contextmanager
def receiver(data):
    """A pseudo-terminal that repeats some bytes."""
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    ending = threading.Event()

    def speak():
        while not ending.wait(0.014):
            os.write(ours, data)

    thread = threading.Thread(target=speak)
    thread.start()
    try:
        yield os.ttyname(theirs)
    finally:
        ending.set()
        thread.join()
        os.close(ours)
        os.close(theirs)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (remote_frame(right=1), "switches left middle, right up"),
        (bytes(255 - byte for byte in remote_frame()), "inverted"),
        (b"", "switch the remote on"),
    ],
    ids=["good", "inverted", "off"],
)
def test_the_remote_is_diagnosed_over_a_serial_port(data, words):
    with receiver(data) as port:
        finding = check_remote(port, 0.6)
    assert words in finding.detail + finding.remedy


def frame_of_another_season():
    """A sound frame, whose body is a byte shorter than ours."""
    frame = referee.encode(0, referee.Command.ROUNDS, 100, 0, 0)
    head = bytes([frame[0], frame[1] - 1, *frame[2:4]])
    frame = head + bytes([referee.crc8(head)]) + frame[5:-3]
    return frame + referee.crc16(frame).to_bytes(2, "little")


@pytest.mark.parametrize(
    ("data", "good", "words"),
    [
        (Judge(Rules(), Team.BLUE, 3).step(0, 10.0, 60.0), True, "robot 103"),
        (frame_of_another_season(), False, "only the layouts of 2021"),
        (bytes(range(40)), False, "115200 baud"),
        (b"", False, "join its TX"),
    ],
    ids=["good", "other season", "noise", "off"],
)
def test_the_referee_system_is_diagnosed_over_a_serial_port(data, good, words):
    with receiver(data) as port:
        finding = check_referee(port, 0.3)
    assert finding.good == good
    assert words in finding.detail + finding.remedy


def test_the_zeros_that_the_doctor_prints_make_the_barrel_ahead_and_level(capsys, monkeypatch):
    monkeypatch.setattr("rm_drivers.survey._RATE_TOLERANCE", 0.9)
    with RaisedMotors(GIMBAL_MOTORS) as motors:
        motors.angles[:2] = 1.0, 2.5
        arguments = ["doctor", "--robot", "infantry", "--camera", "/dev/absent"]
        arguments += ["--set", "chassis.can.channel=absent0", *on(motors, "gimbal")]
        main(arguments)
        said = capsys.readouterr().out
        assert "beyond its stops" in said
        for name, value in re.findall(r"(\w+_zero) to ([\d.]+)", said):
            arguments += ["--set", f"robot.gimbal.{name}={value}"]
        main(arguments)
        assert motors.last_command is None
    assert "ok   barrel: 0° to the left and 0° up" in capsys.readouterr().out


def test_a_file_is_no_gpio_chip_and_a_black_picture_no_camera(tmp_path):
    picture = tmp_path / "black.png"
    cv2.imwrite(str(picture), cv2.UMat(48, 64, cv2.CV_8UC3, (0, 0, 0)))
    assert "cannot read the beam" in check_beam(BeamSettings("gpio", str(picture))).detail
    assert check_camera(str(picture)).detail == "its image is black"


def test_step_figures_match_a_response_worked_by_hand():
    response = Response(2.0, [0, 1, 2, 3, 4, 5], [0.0, 0.4, 1.9, 2.2, 2.02, 2.0], [0] * 6)
    assert (response.rise_time, response.overshoot, response.settling_time) == pytest.approx(
        (1, 0.1, 4)
    )
    short = Response(2.0, [0, 1], [0.0, 1.0], [0, 0])
    assert (short.rise_time, short.overshoot, short.settling_time) == (None, 0.0, None)


@pytest.mark.parametrize("loop", ["wheels", "lift", "jaws", "chain"])
def test_every_loop_settles_in_the_simulator(loop, tmp_path, capsys):
    assert main(["tune", loop, "--out", str(tmp_path)]) == 0
    assert "not reached" not in capsys.readouterr().out
    assert cv2.imread(str(tmp_path / f"tune-{loop}.png")) is not None


def test_tuning_real_wheels_asks_first_and_ends_at_zero_current(
    tmp_path, monkeypatch, capsys, patient
):
    with RaisedMotors() as motors:
        arguments = ["tune", "wheels", "--real", "--out", str(tmp_path), *on(motors)]
        monkeypatch.setattr("sys.stdin", io.StringIO("\nyes\n"))
        assert (main(arguments), motors.last_command) == (1, None)
        assert main(arguments) == 0
        assert min(motors.angles) > 5.0
        assert not any(motors.currents)
    assert "(measured)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"flags": "0x80", "device": ""}, "-> sudo ip link set can7 up type can bitrate 1000000\n"),
        ({"flags": "0x80"}, "-> sudo ip link set can7 up\n"),
        (
            {"flags": "0x81", "carrier": "0", "device": ""},
            "sudo ip link set can7 down && sudo ip link set can7 up type can bitrate 1000000\n",
        ),
    ],
    ids=["down", "down, from slcand", "bus-off"],
)
def test_a_link_gets_a_command_that_every_adapter_takes(
    files, command, tmp_path, monkeypatch, capsys
):
    (tmp_path / "can7").mkdir()
    for name, text in files.items():
        (tmp_path / "can7" / name).write_text(f"{text}\n")
    monkeypatch.setattr("rm_drivers.survey._NETWORK_DEVICES", tmp_path)
    doctor("--set", "chassis.can.channel=can7")
    assert command in capsys.readouterr().out


def test_the_doctor_says_how_to_use_a_serial_adapter(capsys):
    doctor("--set", "chassis.can.interface=slcan", "--set", "chassis.can.channel=/dev/ttyACM0")
    assert "-> run `sudo slcand -o -c -s8 /dev/ttyACM0 can0`" in capsys.readouterr().out


def test_the_beams_line_is_pulled_up(monkeypatch):
    asked = {}

    def refuse(*_, **options):
        asked.update(options)
        raise periphery.GPIOError(16, "busy")

    monkeypatch.setattr(periphery, "GPIO", refuse)
    check_beam(BeamSettings("gpio", os.devnull))
    assert asked["bias"] == "pull_up"
