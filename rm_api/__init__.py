"""The Python client for your own programs. See docs/programming.md."""

from rm_api.errors import Cancelled, Failed, Refused, RobotError
from rm_api.fighters import Drone, Infantry, Sentry
from rm_api.robot import Robot
from rm_api.sight import Detection, Picture

__all__ = [
    "Cancelled",
    "Detection",
    "Drone",
    "Failed",
    "Infantry",
    "Picture",
    "Refused",
    "Robot",
    "RobotError",
    "Sentry",
]
