"""The goals that skills give to the arm and to the aligner."""

from collections.abc import Callable

from rm_common.field import Colour
from rm_common.geometry import Point
from rm_common.messages import (
    ELSEWHERE,
    AlignRequest,
    ArmAction,
    ArmRequest,
    Grip,
    Occupation,
    Outcome,
    Progress,
)
from rm_common.runtime.component import Outlet, goal_id
from rm_mission.skills.context import Blocked, Context, MissionError, Skill
from rm_mission.skills.finding import look_ahead, look_round, make_room_to_home, survey_corner
from rm_nav.paths import start_corner

ANSWER_TIMEOUT = 2.0  # s for the arm or the aligner to take up a goal
UNKNOWN_BRICK = "the robot holds a brick of unknown colour; unload it"
_BUSY_TIMEOUT = 30.0  # s; the arm's own timeouts come first
_LEADERS = {ArmAction.PICK: ArmAction.STOW, ArmAction.PLACE: ArmAction.FETCH}
_OCCUPATIONS = {
    ArmAction.PICK: Occupation.PICKING,
    ArmAction.STOW: Occupation.STOWING,
    ArmAction.FETCH: Occupation.STOWING,
    ArmAction.PLACE: Occupation.PLACING,
    ArmAction.SQUEEZE: Occupation.PLACING,
}


class ArmClient:
    """An action, once started, runs on under whichever skill comes next."""

    def __init__(self, context: Context, send: Outlet[ArmRequest]) -> None:
        self.send, self._context = send, context
        self._pending: tuple[ArmRequest, float] | None = None  # and when it was sent

    def start(
        self,
        action: ArmAction,
        colour: Colour | None = None,
        layer: int = 0,
        grip: Grip = Grip.SIDES,
        beside: bool = False,
    ) -> Skill[None]:
        follows = self._runs(_LEADERS.get(action)) and grip is Grip.SIDES and not layer
        if not follows:
            yield from self.require()
        aboard = (self._context.last_load or ()) if action is ArmAction.HOME else ()
        request = ArmRequest(goal_id(), action, colour, layer, grip, beside, aboard, follows)
        self._pending = request, self._context.now
        self.send(request)
        yield _OCCUPATIONS.get(action, Occupation.WAITING)

    def is_coming_down(self) -> bool:
        """Whether the `place` that was started has yet to reach its layer."""
        if self._pending is None:
            return False
        (request, sent), arm = self._pending, self._context.arm
        if _ended(arm.progress, request.number, self._context.now - sent, "arm"):
            return False
        return arm.progress != Progress(request.number, Outcome.RUNNING) or arm.phase == "lowering"

    def result(self) -> Skill[Progress]:
        if self._pending is None:
            return Progress()
        (request, sent), self._pending, context = self._pending, None, self._context
        doing = _OCCUPATIONS.get(request.action, Occupation.WAITING)
        while not _ended(context.arm.progress, request.number, context.now - sent, "arm"):
            yield doing
        return context.arm.progress

    def require(self) -> Skill[None]:
        """Wait for the action that was started. If it fails, the robot cannot go on."""
        if (progress := (yield from self.result())).outcome is not Outcome.SUCCEEDED:
            raise MissionError(f"the arm stopped: {progress.reason}")

    def attempt(self) -> Skill[None]:
        """The same, but a failure leaves the robot fit for other work."""
        if (progress := (yield from self.result())).outcome is not Outcome.SUCCEEDED:
            raise Blocked(progress.reason)

    def cancel(self) -> None:
        self.send(ArmRequest(goal_id(), ArmAction.CANCEL))

    def get_ready(self, when_idle: Callable[[], None] = lambda: None) -> Skill[None]:
        """Every goal begins so. The arm is then homed and raised, and the robot knows its place."""
        context, self._pending = self._context, None
        context.may_be_lost = True
        yield from context.wait(  # for an action of someone else's, or of an earlier goal
            lambda: context.arm.progress.outcome is not Outcome.RUNNING,
            _BUSY_TIMEOUT,
            "the arm is busy",
        )
        when_idle()
        yield from look_ahead(context)
        if not context.arm.homed:
            # Homing lowers the gripper, onto what is there.
            if start_corner(context.pose) is None or context.localisation.lost == ELSEWHERE:
                yield from make_room_to_home(context)
            yield from self.start(ArmAction.HOME)
            yield from self._until_raised()
            if context.arm.raised:  # the chain is still homing
                yield from survey_corner(context)
        if context.robot.has_arm:
            yield from self.start(ArmAction.PARK)
            yield from self.require()
        else:
            yield from survey_corner(context)
        yield from look_round(context)
        context.may_be_lost = False
        if None in context.arm.bricks:
            raise MissionError(UNKNOWN_BRICK)

    def _runs(self, action: ArmAction | None) -> bool:
        if self._pending is None or (request := self._pending[0]).action is not action:
            return False
        return self._context.arm.progress == Progress(request.number, Outcome.RUNNING)

    def _until_raised(self) -> Skill[None]:
        context, pending = self._context, self._pending
        while pending and not context.arm.raised:
            if _ended(context.arm.progress, pending[0].number, context.now - pending[1], "arm"):
                return
            yield Occupation.WAITING


class AlignClient:
    def __init__(self, context: Context, send: Outlet[AlignRequest]) -> None:
        self.send, self._context = send, context

    def align(self, colour: Colour, near: Point, lead: float = 0.0) -> Skill[Progress]:
        """Hand the chassis to the camera until `lead` seconds before it is lined up on a brick."""
        context, number, sent = self._context, goal_id(), self._context.now
        in_odom = context.localisation.odom_in_map.inverse().apply(near)
        self.send(AlignRequest(number, colour, in_odom, lead=lead))
        while not _ended(context.alignment, number, context.now - sent, "aligner"):
            yield Occupation.ALIGNING
        return context.alignment

    def cancel(self) -> None:
        self.send(AlignRequest(goal_id(), None, cancel=True))


def _ended(latest: Progress, number: int, waited: float, server: str) -> bool:
    # Once they have answered, the arm and the aligner time themselves out.
    if latest.request != number and waited > ANSWER_TIMEOUT:
        raise MissionError(f"the {server} does not answer")
    return latest.request == number and latest.outcome is not Outcome.RUNNING
