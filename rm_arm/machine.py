"""The state machine that homes the arm and picks, stows, fetches and places bricks."""

import math

from rm_arm.jog import jog
from rm_arm.mechanism import ArmFault, Mechanism, Setback
from rm_arm.phases import RESTING, SEQUENCES, TIMEOUT_ADVICE, Phase
from rm_arm.states import STATES
from rm_common.messages import ArmAction, ArmRequest, Grip, Jog, Outcome, Progress

_FOLLOWERS = {ArmAction.STOW: ArmAction.PICK, ArmAction.FETCH: ArmAction.PLACE}
_JOG_TIMEOUT = 0.25  # s without a command, after which the joints brake
_JAWS_AT_BRICK = (Phase.LOWERING, Phase.ENTERING, Phase.RELEASING)
_JOG_END = 1.0  # s, by when they have stopped and a closing grip has ended


class Machine:
    """Decides the order of the states; `states.py` says what happens within each."""

    def __init__(self, arm: Mechanism) -> None:
        self.phase = Phase.UNHOMED
        self.progress = Progress()
        self._arm = arm
        self._request = ArmRequest(0, ArmAction.CANCEL)
        self._upcoming: list[Phase] = []
        self._time_in_phase = 0.0
        self._setback = ""  # why the running action is backing out
        self._jog = Jog()

    @property
    def _acting(self) -> bool:
        return self.phase in STATES

    def request(self, request: ArmRequest) -> Progress:
        """Start an action or refuse it. A refusal leaves a running action undisturbed."""
        if request.action is ArmAction.CANCEL:
            self.cancel("cancelled")
            return Progress(request.number, Outcome.SUCCEEDED)
        if self._may_follow(request):
            self._arm.next_request = request
            self.progress = Progress(request.number, Outcome.RUNNING)
            return self.progress
        if reason := self._refusal(request):
            return self.refuse(request, reason)
        if self.phase is Phase.JOGGING:
            self._halt()
        self._request, self._setback = request, ""
        self.progress = Progress(request.number, Outcome.RUNNING)
        self._upcoming = list(SEQUENCES[request.action])
        if request.action is ArmAction.PARK and not self._arm.lift.raised:
            self._upcoming = self._way_up()
        if request.action is ArmAction.HOME:
            self._arm.homed = False
            self._arm.store.stop()
        self._next_phase()
        return self.progress

    def refuse(self, request: ArmRequest, reason: str) -> Progress:
        refusal = Progress(request.number, Outcome.REFUSED, reason)
        if not self._acting:
            self.progress = refusal
        return refusal

    def jog(self, speeds: Jog) -> None:
        """Move by hand. It is ignored unless the arm is homed and has nothing else to do."""
        if self.phase in (Phase.IDLE, Phase.JOGGING):
            finite = math.isfinite(speeds.lift + speeds.jaws + speeds.chain)
            self._jog = speeds if finite else Jog()
            self.phase, self._time_in_phase = Phase.JOGGING, 0.0

    def cancel(self, reason: str) -> None:
        """Stop the lift and the chain where they are. A held brick stays held."""
        if self.phase is not Phase.FAULT:
            self._stop(Outcome.CANCELLED, reason)
            self.rest()

    def fault(self, reason: str) -> None:
        """Stop as `cancel` does, and stay so until `rest`."""
        self._stop(Outcome.FAILED, reason)
        self.phase = Phase.FAULT

    def rest(self) -> None:
        self.phase = Phase.IDLE if self._arm.homed else Phase.UNHOMED

    def update(self, dt: float) -> None:
        """Run the present state for one tick. Raises ArmFault."""
        if self.phase in RESTING:
            return
        self._time_in_phase += dt
        if self.phase is Phase.JOGGING:
            jog(self._arm, self._jog if self._time_in_phase < _JOG_TIMEOUT else Jog())
            if self._time_in_phase > _JOG_END:
                self.rest()
            return
        try:
            if STATES[self.phase](self._arm, self._request):
                self._next_phase()
            else:
                self._check_timeout()
        except Setback as setback:
            self._setback = str(setback)
            self._upcoming = self._way_up()
            self._next_phase()

    def _way_up(self) -> list[Phase]:
        """Jaws that were stopped as they closed must not lift a brick that nobody has counted."""
        return [Phase.RAISING] if self._arm.holding else [Phase.RELEASING, Phase.RAISING]

    def _check_timeout(self) -> None:
        settings, homing = self._arm.settings, self._request.action is ArmAction.HOME
        if self._time_in_phase > (settings.homing_timeout if homing else settings.timeout):
            reason = f"timed out {self.phase.value}: {TIMEOUT_ADVICE[self.phase]}"
            raise Setback(reason) if self.phase is Phase.LOWERING else ArmFault(reason)

    def _may_follow(self, request: ArmRequest) -> bool:
        """The two are then one action, which answers to the later number."""
        running = self._acting and self._arm.next_request is None
        fits = _FOLLOWERS.get(self._request.action) is request.action
        return request.follows and running and fits and not self._beyond_mechanism(request)

    def _refusal(self, request: ArmRequest) -> str:
        arm, action = self._arm, request.action
        if self._acting:
            return f"the arm is busy {self.phase.value}"
        if action is ArmAction.HOME:  # an arm that has lost its home has no other way to let go
            return "the gripper holds a brick; place or stow it first" * (arm.homed and arm.holding)
        if not arm.homed:
            return "the arm is not homed"
        if action is ArmAction.PARK:
            return ""
        if arm.holding != (action in (ArmAction.STOW, ArmAction.PLACE)):
            return "the gripper already holds a brick" if arm.holding else "the gripper is empty"
        if action is ArmAction.STOW and arm.store.full:
            return "the store is full"
        if action is ArmAction.FETCH and not arm.store.bricks:
            return "the store is empty"
        return self._beyond_mechanism(request)

    def _beyond_mechanism(self, request: ArmRequest) -> str:
        arm, action = self._arm, request.action
        most = arm.robot.lift.most_layers
        if not 0 <= request.layer < most:
            return f"the lift works in layers 0 to {most - 1}, not {request.layer}"
        wide = action is ArmAction.SQUEEZE or request.grip is Grip.ENDS
        if wide and not arm.gripper.fits(Grip.ENDS):
            return "the jaws do not open wider than a brick is long"
        crosswise = action is ArmAction.STOW and arm.gripper.grip is Grip.ENDS
        if crosswise and not arm.robot.store.crosswise:
            return "the shelves take no brick crosswise"
        return ""

    def _next_phase(self) -> None:
        self._time_in_phase = 0.0
        if self._upcoming:
            self.phase = self._upcoming.pop(0)
        else:
            outcome = Outcome.FAILED if self._setback else Outcome.SUCCEEDED
            self.progress = Progress(self._request.number, outcome, self._setback)
            self.rest()
            if (following := self._arm.next_request) is not None:
                self._arm.next_request = None
                self.request(following)

    def _stop(self, outcome: Outcome, reason: str) -> None:
        if self._acting:
            self.progress = Progress(self.progress.request, outcome, reason)
        self._arm.next_request = None
        self._halt()

    def _halt(self) -> None:
        arm = self._arm
        arm.lift.axis.hold()
        arm.store.stop()
        if arm.holding:
            return
        # Jaws left touching a brick that they do not count as held would drag it along.
        if arm.homed and (arm.gripper.closing or self.phase in _JAWS_AT_BRICK):
            arm.gripper.open()
        else:
            arm.gripper.hold()
