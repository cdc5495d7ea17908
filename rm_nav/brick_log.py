"""Every brick that the jaws take or let go, whoever moves the arm."""

from collections import deque

from rm_common.dimensions import LiftGeometry
from rm_common.field import BRICK_WIDTH, Colour
from rm_common.geometry import Pose
from rm_common.messages import ArmState, BrickMove, BrickMoves, Kind, Outcome, Presence
from rm_common.runtime.component import goal_id
from rm_nav.localisation.landmarks import Landmarks

_KEPT = 40  # moves; a reader that was away for longer misses some
_GENTLE = 0.03  # m above the floor


class BrickLog:
    def __init__(self, lift: LiftGeometry, landmarks: Landmarks) -> None:
        self._lift, self._landmarks = lift, landmarks
        self._moves: deque[BrickMove] = deque(maxlen=_KEPT)
        self._arm: ArmState | None = None
        self._seen: dict[int, Colour | None] = {}  # by the map, for each place aboard

    def news(self, arm: ArmState, robot: Pose, placed: bool) -> BrickMoves | None:
        """Stowing and fetching move a brick within the robot, and so keep the count."""
        was, self._arm = self._arm, arm
        if was is None or was.holding == arm.holding or len(was.bricks) == len(arm.bricks):
            return None
        homing = not arm.homed and arm.progress.outcome is Outcome.RUNNING  # at its lower stop
        angle = arm.lift_angle if arm.homed else self._lift.floor_angle
        low = homing or (arm.homed and self._lift.underside(angle) < _GENTLE)
        # The lift is already rising when a pick is heard of.
        reach = self._lift.reach if arm.holding or low else self._lift.gripper_x(angle)
        pose, aboard = robot.compose(Pose(reach)), (arm if arm.holding else was).bricks
        if arm.holding:
            self._seen[len(aboard)] = self._colour_at(pose) if placed else None
        colour = aboard[-1] or self._seen.get(len(aboard))
        sure = placed and (low or arm.holding)
        self._moves.append(BrickMove(goal_id(), not arm.holding, colour, pose, sure))
        return BrickMoves(tuple(self._moves))

    def _colour_at(self, pose: Pose) -> Colour | None:
        near = self._landmarks.near(pose.point, BRICK_WIDTH)
        bricks = (each for each in near if each.kind is Kind.BRICK)
        best = max(bricks, key=lambda each: each.presence is Presence.SEEN, default=None)
        return best.colour if best else None
