"""Starts, pauses and ends the playing of a match."""

from rm_common.alliance import TeamReport
from rm_common.dimensions import Dimensions
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import FieldPlan, MissionState, Mode, Stage
from rm_mission.settings import MissionSettings
from rm_mission.skills.context import Inputs, MissionError, Outputs, Paused, Pilot, Skill
from rm_mission.stage_one.behaviour import Script
from rm_mission.team.broadcast import Herald
from rm_mission.team.teammate import Ally
from rm_nav.paths import start_corner
from rm_planner import trips

_STALE = 0.5  # s


class Mission:
    """Call `step` at about 50 Hz. After a pause or a failure, `start` goes on from what is laid."""

    def __init__(self, robot: Dimensions, settings: MissionSettings) -> None:
        self.pilot = Pilot(settings)
        self.stage = Stage.WAITING
        self._robot, self._ally = robot, Ally()
        self._herald = Herald()
        self._script: Script | None = None
        self._playing: Skill[None] | None = None
        self._why_stopped = "waiting for a start"
        self._revision: FieldPlan | None = None  # to go on with, once the robot has come to rest
        self._outdated = False  # the script is of another layout than the latest plan
        trips.warm_up()

    @property
    def state(self) -> MissionState:
        script = self._script
        if script is None:
            return MissionState(self.stage, self._why_stopped, (), 0)
        laid = tuple(script.dispatcher.laid)
        if self.stage is not Stage.PLAYING:
            return MissionState(self.stage, self._why_stopped, laid, script.failed_picks)
        occupation = self.pilot.occupation
        return MissionState(self.stage, script.activity, laid, script.failed_picks, occupation)

    @property
    def laid_bricks(self) -> dict[Pose, Colour]:
        if self._script is None:
            return {}
        work = self._script.dispatcher
        return {pose: work.plan.bricks[cell] for cell, pose in work.laid.items()}

    def start(self, plan: FieldPlan) -> str:
        """Returns the reason if that is refused. Other castles than before mean a fresh field."""
        if self.stage is Stage.PLAYING:
            return "the mission is already playing"
        if self._script is None or not self._same_field(plan) or self._rematch(plan):
            self._ally.forget()
            self._script = Script(plan, self._robot, self.pilot, self._ally)
        self._script.revise(plan)
        self._revision, self._outdated = None, False
        self.pilot.restart()
        self.stage, self._playing = Stage.PLAYING, self._script.play()
        return ""

    def configure(self, settings: MissionSettings) -> None:
        """If the robot must now be slower, it brakes along its path and sets off again."""
        slower = settings.path_speed < self.pilot.settings.path_speed
        self.pilot.settings = settings
        if slower and self._script and self.stage is Stage.PLAYING and not self.pilot.pausing:
            self._revision, self.pilot.pausing = self._script.dispatcher.plan, True

    def revise(self, plan: FieldPlan) -> None:
        """Take up marks or new roads. If they change its work, the robot brakes and goes on."""
        script, self._outdated = self._script, not self._same_field(plan)
        if script is None or self._outdated:
            return
        changed = self._revision or script.dispatcher.changes_work(plan)
        if self.stage is not Stage.PLAYING or not changed:
            script.revise(plan)
        elif self._revision or not self.pilot.pausing:  # a person's pause must last
            self._revision, self.pilot.pausing = plan, True

    def pause(self) -> None:
        """Brake along the path. A pick or a placing that has begun is finished first."""
        self._revision, self.pilot.pausing = None, True

    def abort(self, reason: str = "aborted") -> Outputs:
        """Stop at once."""
        return self._stop(Stage.FAILED, reason) if self.stage is Stage.PLAYING else Outputs()

    def step(self, inputs: Inputs) -> Outputs:
        self.pilot.inputs = inputs
        heard = self._ally.report
        self._ally.update(inputs.now, inputs.ally, self.pilot.settings.ally_timeout)
        if self._script is not None and self._ally.report is not heard:
            self._script.note_others()
        if self.stage is not Stage.PLAYING or self._playing is None:
            return Outputs()
        if problem := unreadiness(inputs):
            return self._stop(Stage.FAILED, problem)
        if inputs.chassis.driver is not None and inputs.chassis.driver.is_person:
            return self._stop(Stage.PAUSED, "a person took over")
        try:
            return next(self._playing)
        except StopIteration:
            self.stage, self._why_stopped = Stage.DONE, "every brick of the plan is laid"
        except Paused:
            self.stage, self._why_stopped = Stage.PAUSED, "paused"
        except MissionError as error:
            return self._stop(Stage.FAILED, str(error))
        if self._revision is not None:
            self.start(self._revision)
        return Outputs()

    def report(self) -> TeamReport | None:
        """Call after `step`, in an alliance. Gives what to tell the other robot, when it is due."""
        script = None if self._outdated else self._script
        return self._herald.report(self._robot, self.pilot, script, self.stage is Stage.PLAYING)

    def _same_field(self, plan: FieldPlan) -> bool:
        return self._script is not None and self._script.dispatcher.plan.castles == plan.castles

    def _rematch(self, plan: FieldPlan) -> bool:
        """With nothing laid and the robot in a corner, the supplies are taken to be full again."""
        return not (plan.laid or self.state.laid) and start_corner(self.pilot.pose) is not None

    def _stop(self, stage: Stage, reason: str) -> Outputs:
        self.stage, self._why_stopped = stage, reason
        return self.pilot.stop_everything()


def unreadiness(inputs: Inputs) -> str:
    """Why the robot cannot play now, if it cannot."""
    stamps = {
        "chassis": inputs.odometry.stamp,
        "localiser": inputs.localisation.stamp,
        "arm": inputs.arm.stamp,
    }
    for name, stamp in stamps.items():
        if abs(inputs.now - stamp) > _STALE:
            return f"the {name} has gone silent"
    for name, mode, problem in (
        ("chassis", inputs.chassis.mode, inputs.chassis.problem),
        ("arm", inputs.arm.mode, inputs.arm.problem),
    ):
        if mode is not Mode.RUNNING:
            return f"the {name} stopped: {problem}" if problem else f"the {name} is not enabled"
    return ""
