"""Brings the gripper over a place in a pile, to a millimetre or two."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rm_common.approach import FinalApproach
from rm_common.geometry import Pose
from rm_common.messages import LookRequest, Occupation, Sighting
from rm_common.piles import Stack, colours_of, parallel
from rm_common.runtime.component import Outlet, goal_id
from rm_mission.skills.context import Blocked, Context, Skill
from rm_mission.skills.navigator import Navigator

_SMOOTHING = 0.3  # weight of each new sighting
_SIGHTINGS = 6
_UNSEEN = 0.8  # s
_TIMEOUT, _COUNTING = 4.0, 1.5  # s
# At this braking, no brick slides on its shelf.
_APPROACH = FinalApproach(braking=1.8, tolerance=0.0015, yaw_tolerance=0.006)
_RESTING_SPEED = 0.025  # m/s, of the gripper
_NOT_FOUND = "the camera does not find the bricks as they should lie"
_NO_TOWER = "the camera finds no single, square pile in the cell"
_NOT_SETTLED = "the robot does not settle in front of the bricks"


class Dock:
    """Keeps the pile's frame in `odom`, so that a second, short move needs no second look."""

    def __init__(self, context: Context, navigator: Navigator, look: Outlet[LookRequest]) -> None:
        self._context, self._navigator, self._look = context, navigator, look
        self._frame = Pose()

    @property
    def frame(self) -> Pose:
        """Where the pile was last found, on the map."""
        return self._context.localisation.odom_in_map.compose(self._frame)

    def line_up(self, bricks: Stack, frame: Pose, jaws: Pose, reach: float) -> Skill[None]:
        """Find the pile whose `frame` should be here on the map, and go to `jaws` in that frame."""
        context, number = self._context, goal_id()
        self._look(LookRequest(number, bricks, frame.relative_to(context.localisation.odom_in_map)))
        yield Occupation.ALIGNING
        self.trust_map(frame)
        self._navigator.release()
        started = seen = context.now
        sightings, latest = 0, None
        while not (sightings >= _SIGHTINGS and self._arrived(jaws, reach)):
            now, sighting = context.now, context.sighting
            if sighting is not None and sighting.request == number and sighting != latest:
                self._blend(sighting.pose, _SMOOTHING if sightings else 1.0)
                sightings, latest, seen = sightings + 1, sighting, now
            if (unseen := now - seen > _UNSEEN) or now - started > _TIMEOUT:
                self.look_away()
                yield Occupation.ALIGNING
                raise Blocked(_NOT_FOUND if unseen else _NOT_SETTLED)
            target = self._offset(jaws)
            # Until the pile is found, keep to the lane: the last centimetres could touch it.
            yield _APPROACH.twist(target, reach if sightings else max(reach, target.x))
        self.look_away()
        yield Occupation.ALIGNING

    def count(self, middle: Pose) -> Skill[Sighting]:
        """What stands in the cell with this middle, as two images in a row show it."""
        context, number = self._context, goal_id()
        near = middle.relative_to(context.localisation.odom_in_map)
        self._look(LookRequest(number, near=near, count=True))
        deadline, seen = context.now + _COUNTING, list[Sighting]()
        while context.now < deadline and not (agreed := _agree(seen[-2:])):
            if (
                (sighting := context.sighting)
                and sighting.request == number
                and sighting not in seen
            ):
                seen.append(sighting)
            yield Occupation.ALIGNING
        self.look_away()
        if not agreed:
            raise Blocked(_NO_TOWER)
        return replace(seen[-1], pose=context.localisation.odom_in_map.compose(seen[-1].pose))

    def look_away(self) -> None:
        self._look(LookRequest(goal_id()))

    def trust_map(self, frame: Pose) -> None:
        """For a place with nothing to look at."""
        self._frame = frame.relative_to(self._context.localisation.odom_in_map)

    def shift(self, jaws: Pose, reach: float) -> Skill[None]:
        """Go to another place in the same frame, by odometry."""
        context = self._context
        deadline = context.now + _TIMEOUT
        self._navigator.release()
        while not self._arrived(jaws, reach):
            if context.now > deadline:
                raise Blocked(_NOT_SETTLED)
            yield _APPROACH.twist(self._offset(jaws), reach)

    def hold(self, jaws: Pose, reach: float, go_on: Callable[[], bool]) -> Skill[None]:
        """Keep steering there. Left to itself, the robot coasts a few millimetres further."""
        while go_on():
            yield _APPROACH.twist(self._offset(jaws), reach)

    def _blend(self, seen: Pose, weight: float) -> None:
        step = seen.relative_to(self._frame)
        self._frame = self._frame.compose(Pose(weight * step.x, weight * step.y, weight * step.yaw))

    def _offset(self, jaws: Pose) -> Pose:
        return self._frame.compose(jaws).relative_to(self._context.odometry.pose)

    def _arrived(self, jaws: Pose, reach: float) -> bool:
        return _APPROACH.arrived(
            self._offset(jaws), reach, self._context.odometry.twist, _RESTING_SPEED
        )


def _agree(sightings: Sequence[Sighting]) -> bool:
    if len(sightings) < 2 or colours_of(sightings[0].bricks) != colours_of(sightings[1].bricks):
        return False
    headings = [each.pose.yaw + each.bricks[-1].pose.yaw for each in sightings if each.bricks]
    return not headings or all(each.guessed for each in sightings) or parallel(*headings)
