"""The final approach: the last centimetres, which bring the gripper over a brick or onto a pile."""

import math
from dataclasses import dataclass

from rm_common.geometry import Pose, Twist
from rm_common.settings import setting


@dataclass(frozen=True)
class FinalApproach:
    """A `target` is where the gripper should be, in `base_link`. The gripper is `reach` ahead."""

    gain: float = setting(12.0, "1/s", "Speed for each unit of remaining error", (0.5, 20.0))
    speed: float = setting(0.95, "m/s", "Top speed at the wheels' rims", (0.02, 2.0))
    braking: float = setting(3.0, "m/s²", "Their deceleration toward the brick", (0.2, 6.0))
    yaw_rate: float = setting(1.5, "rad/s", "Top turning rate", (0.05, 4.0))
    tolerance: float = setting(0.004, "m", "Offset at which the robot is lined up", (0.001, 0.03))
    yaw_tolerance: float = setting(0.015, "rad", "The same for the heading", (0.002, 0.2))

    def twist(self, target: Pose, reach: float) -> Twist:
        """Moves the target straight to the gripper, as the robot sees it, even while turning.

        It thus stays in the camera's view, and ahead of the chassis.
        """
        turn = target.yaw
        ahead, left = target.x - reach + turn * target.y, target.y - turn * target.x
        # On mecanum wheels the three motions add up at the rim, so they share one speed limit.
        travel = max(abs(ahead) + abs(left) + abs(turn) * reach, 1e-9)
        # Proportional near the end, and before that no faster than the wheels can stop.
        knee = self.braking / self.gain
        speed = min(math.sqrt(2 * self.braking * travel + knee**2) - knee, self.speed)
        rate = min(speed / travel, self.yaw_rate / max(abs(turn), 1e-9))
        return Twist(rate * ahead, rate * left, rate * turn)

    def seconds_to_go(self, target: Pose, reach: float) -> float:
        """For a robot that follows `twist`: it brakes evenly, and then closes in exponentially."""
        travel = abs(target.x - reach) + abs(target.y) + abs(target.yaw) * reach
        knee = self.braking / self.gain
        speed, last = (
            math.sqrt(2 * self.braking * d + knee**2) - knee for d in (travel, self.tolerance)
        )
        closing_in = (speed - last) / self.braking + math.log(max(speed / last, 1.0)) / self.gain
        return max(
            closing_in, (travel - self.tolerance) / self.speed, abs(target.yaw) / self.yaw_rate
        )

    def arrived(self, target: Pose, reach: float, moving: Twist, resting_speed: float) -> bool:
        return (
            math.dist(target.point, (reach, 0.0)) <= self.tolerance
            and abs(target.yaw) <= self.yaw_tolerance
            and moving.speed + abs(moving.yaw_rate) * reach <= resting_speed
        )
