"""Holds a gyro against the wheels, one small turn at a time."""

from rm_common.geometry import Twist

_TURN = 0.05  # rad by the wheels, before the two are compared
_SHORTEST = 0.06  # s, or an IMU driver's delay would look like a contradiction
_LONGEST = 1.0  # s; slower turns are lost in the bias
_UNEVEN_WHEELS = 0.15  # rad that wheels of unequal size may feign in a metre
_AGREEING = (0.3, 3.0)  # the gyro's turn as a share of the wheels', which slip
# Wheels skid now and then, so a gyro that has often agreed is given longer.
_LEAST_CREDIT, _MOST_CREDIT = -2, 6


class GyroCheck:
    """A gyro that turns while the wheels do not is no fault: the robot may have been shoved."""

    def __init__(self) -> None:
        self.problem = ""
        self._credit = 0
        self._disputed = 0.0  # the wheels' turn less the gyro's, since they last agreed
        self._begin_turn()

    def compare(self, gyro_turned: float, wheels_moved: Twist, dt: float) -> float:
        """Returns the angle by which the gyro has misled us, on the tick that it is dropped."""
        self._gyro += gyro_turned
        self._wheels += wheels_moved.yaw_rate
        self._distance += wheels_moved.speed
        self._seconds += dt
        misled = 0.0
        enough = _TURN + _UNEVEN_WHEELS * self._distance
        if self._seconds >= _SHORTEST and abs(self._wheels) > enough:
            misled = self._judge(self._gyro / self._wheels)
        elif self._seconds < _LONGEST:
            return 0.0
        self._begin_turn()
        return misled

    def _judge(self, share: float) -> float:
        if _AGREEING[0] < share < _AGREEING[1]:
            self._credit, self._disputed = min(self._credit + 1, _MOST_CREDIT), 0.0
            if self._credit == _MOST_CREDIT:
                self.problem = ""
            return 0.0
        self._credit = max(self._credit - 1, _LEAST_CREDIT)
        self._disputed += self._wheels - self._gyro
        if self._credit > _LEAST_CREDIT or self.problem:
            return 0.0
        self.problem = _diagnosis(share)
        return self._disputed

    def _begin_turn(self) -> None:
        self._gyro = self._wheels = self._distance = self._seconds = 0.0


def _diagnosis(share: float) -> str:
    if abs(share) <= _AGREEING[0]:
        return "sees no turn when the wheels make one; unless they are raised, check its mounting"
    if share < 0.0:
        return "turns against the wheels; check its mounting and chassis.imu_up"
    return f"turns {share:.0f} times as far as the wheels; check that its driver gives rad/s"
