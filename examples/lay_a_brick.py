"""Lay one brick. With --ros, it drives a launched robot in place of a simulated one."""

import sys

from rm_api import Robot

with Robot.ros() if "--ros" in sys.argv else Robot.simulated(board=2, out="out") as robot:
    robot.home()
    robot.pick("blue")  # drives to the supply and lines up
    print("Aboard:", robot.load)
    robot.place(cell=42)
    robot.go_to(4.665, 4.665, yaw=0.0)
    print(f"At {robot.pose.x:.2f}, {robot.pose.y:.2f} with {robot.report()['score']} points")
