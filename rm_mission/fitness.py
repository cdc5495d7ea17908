"""Whether a robot of these dimensions can play by itself at all."""

import math

from rm_common.camera import optical_axes
from rm_common.dimensions import Dimensions
from rm_common.field import BRICK_HEIGHT, BRICK_LENGTH, CASTLE_WIDTH, CELL_SIZE

_LANE = CELL_SIZE - CASTLE_WIDTH
_BRICK_ROOM = 0.02  # m between the chassis and a brick on the floor in its jaws
MAST_ROOM = 0.04  # m beside an open jaw, for the lift's link and the camera's mast
_WIDEST_VIEW = math.radians(60)  # from the optical axis


def geometry_problem(robot: Dimensions, clearance: float) -> str:
    """The first reason why it cannot, or "" if there is none."""
    if not robot.has_arm:
        return "the robot has no arm, so it can only drive"
    base, camera, reach = robot.base, robot.camera, robot.lift.reach
    side, size = max(("length", base.length), ("width", base.width), key=lambda pair: pair[1])
    near_end, front = reach - BRICK_LENGTH / 2, base.length / 2
    if size > (most := _LANE - 2 * clearance):
        return (
            f"robot.base.{side} is {size:g} m, but a lane between castles takes {most:.3f} m "
            f"with a mission.clearance of {clearance:g} m"
        )
    if near_end < front + _BRICK_ROOM:
        return (
            f"the lift reaches {reach:.3f} m ahead, so a brick in its jaws would hit the chassis; "
            "check robot.lift.length, robot.lift.pivot_x and robot.base.length"
        )
    if abs(camera.y) < (least := robot.gripper.open_stop / 2 + MAST_ROOM):
        return (
            f"robot.camera.y is {camera.y:g} m, so the camera stands in the way of the arm or "
            f"behind it; mount it at least {least:.3f} m to one side"
        )
    # Where the line of sight to the brick's near end passes the front of the deck.
    share = (near_end - front) / (near_end - camera.x) if camera.x < front else 1.0
    if BRICK_HEIGHT + share * (camera.z - BRICK_HEIGHT) < base.height:
        return (
            f"robot.camera.x is {camera.x:g} m, so far behind the gripper that the deck hides "
            "the brick; move the camera forward or up"
        )
    sight = reach - camera.x, -camera.y, BRICK_HEIGHT - camera.z
    if optical_axes(camera)[2] @ sight < math.cos(_WIDEST_VIEW) * math.hypot(*sight):
        return "the camera looks past a brick at the gripper; check robot.camera.x and .tilt"
    return ""
