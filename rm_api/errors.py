"""What a call raises. The message is the cause."""


class RobotError(Exception):
    """The robot did not do what it was asked."""


class Refused(RobotError):  # noqa: N818
    """It did not begin."""


class Failed(RobotError):  # noqa: N818
    """It began, and could not finish."""


class Cancelled(RobotError):  # noqa: N818
    """Someone else ended it, or took the controls."""
