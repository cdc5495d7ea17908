"""The systemd unit, and `rmbot zero`, with which it ends."""

import configparser
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

from hardware import DRIVER, RaisedMotors, wait_for

from rm_arm.settings import ARM_MOTORS
from rm_cli.main import main

UNIT = configparser.ConfigParser(interpolation=None)
UNIT.read(Path(__file__).parents[2] / "config/rm_robot.service")


def test_the_unit_waits_for_the_network_and_asks_every_process_to_end():
    assert UNIT["Unit"]["Wants"] == UNIT["Unit"]["After"] == "network-online.target"
    assert UNIT["Service"]["KillMode"] == "control-group"


def test_the_units_last_command_ends_the_current_after_loop_and_guard_were_killed(
    tmp_path, monkeypatch
):
    with RaisedMotors() as wheels, RaisedMotors(ARM_MOTORS) as arm:
        (tmp_path / "robot.yaml").write_text(
            "".join(
                f"/**/{node}:\n  ros__parameters:\n"
                f"    can: {{interface: rm_local, channel: {motors.channel}}}\n"
                for node, motors in (("chassis", wheels), ("arm", arm))
            )
        )
        command = [sys.executable, "-c", DRIVER, wheels.channel]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:
            watchdog = int(driver.stdout.readline())
            wait_for(lambda: all(wheels.currents))
            os.kill(watchdog, signal.SIGKILL)
            driver.kill()
        assert all(wheels.currents)
        monkeypatch.chdir(tmp_path)
        script = shlex.split(UNIT["Service"]["ExecStopPost"])[-1]
        assert main(script.split(" rmbot ")[1].split()) == 0
        wait_for(lambda: not any(wheels.currents) and arm.last_command)


def test_one_bus_that_is_missing_does_not_keep_zero_from_the_other(capsys):
    with RaisedMotors(ARM_MOTORS) as arm:
        values = "chassis.can.channel=absent0", "arm.can.interface=rm_local"
        options = [f"--set={value}" for value in (*values, f"arm.can.channel={arm.channel}")]
        assert main(["zero", *options]) == 1
        wait_for(lambda: arm.last_command)
    assert "cannot reach the chassis on absent0" in capsys.readouterr().err
