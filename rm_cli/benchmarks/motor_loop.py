"""Times the real chassis node against four motors at 1 kHz in another process. Needs ROS 2.

The periods are those between command frames, as the motors' end of the bus receives them.
"""

import argparse
import signal
import subprocess
import sys
import time
from array import array

import numpy as np
import rclpy
from geometry_msgs.msg import Twist
from hardware import RaisedMotors, wait_for
from nav_msgs.msg import Odometry
from sensor_msgs.msg import Imu

from rm_cli.benchmarks import CHECKOUT, usage


def start_chassis(motors: RaisedMotors) -> subprocess.Popen[bytes]:
    parameters = (
        "can.interface:=rm_local",
        f"can.channel:={motors.channel}",
        "enable_at_start:=true",
    )
    arguments = [word for parameter in parameters for word in ("-p", parameter)]
    return subprocess.Popen([sys.executable, CHECKOUT / "nodes/chassis", "--ros-args", *arguments])


def drive(seconds: float) -> None:
    """Runs in a process of its own: commands at 50 Hz, a gyro at 100 Hz, and a reader of odom."""
    rclpy.init()
    node = rclpy.create_node("driver")
    commands = node.create_publisher(Twist, "cmd_vel", 1)
    gyro = node.create_publisher(Imu, "imu/data", 1)
    node.create_subscription(Odometry, "odom", lambda _: None, 1, raw=True)
    twist, sample = Twist(), Imu()
    twist.linear.x, sample.linear_acceleration.z = 1.0, 9.81
    began = time.monotonic()
    for tick in range(round(seconds * 100)):
        time.sleep(max(began + tick / 100 - time.monotonic(), 0.0))
        sample.header.stamp = node.get_clock().now().to_msg()
        gyro.publish(sample)
        if tick % 2:
            commands.publish(twist)


def measure(seconds: float) -> None:
    with RaisedMotors() as motors:
        chassis = start_chassis(motors)
        try:
            wait_for(lambda: all(motors.currents))
            time.sleep(5.0)
            motors.command_times = array("d")
            before, began = usage(chassis.pid), time.monotonic()
            time.sleep(seconds)
            after, elapsed = usage(chassis.pid), time.monotonic() - began
            periods, still_driving = np.diff(motors.command_times[:]) * 1000, all(motors.currents)
        finally:
            chassis.terminate()
            chassis.wait()
    print(
        f"{len(periods) / elapsed:.1f} Hz; period p99 {np.percentile(periods, 99):.2f} ms, "
        f"worst {periods.max():.1f} ms; {(after[0] - before[0]) / elapsed:.1%} of a core; "
        f"memory {before[1]:.1f} to {after[1]:.1f} MB; drove to the end: {still_driving}"
    )


def time_to_zero(ending: signal.Signals) -> float:
    with RaisedMotors() as motors:
        chassis = start_chassis(motors)
        try:
            wait_for(lambda: all(motors.currents) and motors.speeds[0] > 5.0)
            began = time.monotonic()
            chassis.send_signal(ending)
            while any(motors.currents):
                time.sleep(0.001)
            return time.monotonic() - began
        finally:
            chassis.kill()
            chassis.wait()


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seconds", type=float, default=600.0)
    parser.add_argument("--kills", type=int, default=10)
    parser.add_argument("--drive", action="store_true", help=argparse.SUPPRESS)


def run(options: argparse.Namespace) -> None:
    if options.drive:
        drive(options.seconds)
        return
    command = [sys.executable, "-m", "rm_cli", "bench", "motor-loop", "--drive", "--seconds", "1e5"]
    with subprocess.Popen(command) as driver:
        try:
            measure(options.seconds)
            for ending in (signal.SIGKILL, signal.SIGSTOP) * bool(options.kills):
                worst = max(time_to_zero(ending) for _ in range(options.kills))
                print(f"{ending.name}: zero current after at most {worst * 1000:.0f} ms")
        finally:
            driver.kill()
