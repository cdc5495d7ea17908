"""Brings the gripper over a place in a pile, to a millimetre or two."""

import math

from rm_common.geometry import Pose, Twist, wrap
from rm_common.messages import DriveCommand, Driver, Occupation
from rm_common.piles import Stack
from rm_mission.skills.context import Outputs, Pilot, Skill
from rm_mission.stage_two.evasion import Blocked

_SMOOTHING = 0.3  # weight of each new sighting
_SIGHTINGS = 6
_UNSEEN = 0.8  # s
_TIMEOUT = 4.0  # s
_GAIN = 10.0  # 1/s
_BRAKING = 1.8  # m/s², at which no brick slides on its shelf
_TOLERANCE = 0.0015  # m
_YAW_TOLERANCE = 0.006  # rad
_RESTING_SPEED = 0.025  # m/s, of the gripper
_NOT_FOUND = "the camera does not find the bricks as they should lie"
_NOT_SETTLED = "the robot does not settle in front of the bricks"


class Dock:
    """Keeps the pile's frame in `odom`, so that a second, short move needs no second look."""

    def __init__(self, pilot: Pilot) -> None:
        self._pilot = pilot
        self._frame = Pose()

    @property
    def frame(self) -> Pose:
        """Where the pile was last found, on the map."""
        return self._pilot.inputs.localisation.odom_in_map.compose(self._frame)

    def line_up(self, bricks: Stack, frame: Pose, jaws: Pose, reach: float) -> Skill[None]:
        """Find the pile whose `frame` should be here on the map, and go to `jaws` in that frame."""
        pilot = self._pilot
        pilot.occupation = Occupation.ALIGNING
        number = yield from pilot.look(bricks, frame)
        self._frame = frame.relative_to(pilot.inputs.localisation.odom_in_map)
        started = seen = pilot.inputs.now
        sightings, latest, pilot.motion = 0, None, None
        while not (sightings >= _SIGHTINGS and self._arrived(jaws, reach)):
            now, sighting = pilot.inputs.now, pilot.inputs.sighting
            if sighting is not None and sighting.request == number and sighting != latest:
                self._blend(sighting.pose, _SMOOTHING if sightings else 1.0)
                sightings, latest, seen = sightings + 1, sighting, now
            if (unseen := now - seen > _UNSEEN) or now - started > _TIMEOUT:
                yield from pilot.look()
                raise Blocked(_NOT_FOUND if unseen else _NOT_SETTLED)
            # Until the pile is found, keep to the lane: the last centimetres could touch it.
            yield self._approach(jaws, reach if sightings else max(reach, self._offset(jaws).x))
        yield from pilot.look()

    def trust_map(self, frame: Pose) -> None:
        """For a place with nothing to look at."""
        self._frame = frame.relative_to(self._pilot.inputs.localisation.odom_in_map)

    def shift(self, jaws: Pose, reach: float) -> Skill[None]:
        """Go to another place in the same frame, by odometry."""
        pilot = self._pilot
        deadline = pilot.inputs.now + _TIMEOUT
        pilot.motion, pilot.occupation = None, Occupation.ALIGNING
        while not self._arrived(jaws, reach):
            if pilot.inputs.now > deadline:
                raise Blocked(_NOT_SETTLED)
            yield self._approach(jaws, reach)

    def _blend(self, seen: Pose, weight: float) -> None:
        step = seen.relative_to(self._frame)
        self._frame = self._frame.compose(Pose(weight * step.x, weight * step.y, weight * step.yaw))

    def _offset(self, jaws: Pose) -> Pose:
        return self._frame.compose(jaws).relative_to(self._pilot.inputs.odometry.pose)

    def _arrived(self, jaws: Pose, reach: float) -> bool:
        offset, twist = self._offset(jaws), self._pilot.inputs.odometry.twist
        return (
            math.dist(offset.point, (reach, 0.0)) <= _TOLERANCE
            and abs(offset.yaw) <= _YAW_TOLERANCE
            and twist.speed + abs(twist.yaw_rate) * reach <= _RESTING_SPEED
        )

    def _approach(self, jaws: Pose, reach: float) -> Outputs:
        """Straight for the stand, no faster than the wheels can stop."""
        stand = self._offset(jaws).compose(Pose(-reach))
        turn = wrap(stand.yaw)
        travel = abs(stand.x) + abs(stand.y) + abs(turn) * reach
        rate = _GAIN / math.sqrt(1 + travel * _GAIN**2 / (2 * _BRAKING))
        twist = Twist(rate * stand.x, rate * stand.y, rate * turn)
        return Outputs(DriveCommand(self._pilot.inputs.now, Driver.MISSION, twist))
