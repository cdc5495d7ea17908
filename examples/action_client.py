"""Plain rclpy: drive to the middle of the field, and print the feedback and the result."""

import math
import sys

import rclpy
from rclpy.action import ActionClient
from rm_robot.action import GoTo
from rm_robot.msg import Progress


def show(message):
    pose = message.feedback.pose
    print(f"{message.feedback.activity}: at {pose.x:.2f}, {pose.y:.2f}")


def wait_for(future):
    rclpy.spin_until_future_complete(node, future)
    return future.result()


rclpy.init()
node = rclpy.create_node("action_client")
client = ActionClient(node, GoTo, "go_to")
if not client.wait_for_server(timeout_sec=60.0):
    sys.exit("No node offers go_to. Is the robot launched?")
goal = wait_for(client.send_goal_async(GoTo.Goal(x=4.665, y=4.665, yaw=math.pi / 2), show))
result = wait_for(goal.get_result_async()).result  # goal.cancel_goal_async() would brake
print(result.outcome, result.reason)
sys.exit(result.outcome != Progress.SUCCEEDED)
