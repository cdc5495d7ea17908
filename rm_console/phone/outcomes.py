"""How the latest arm action, alignment and play have ended, for as long as that is news."""

from rm_common.messages import Mode, Outcome, Progress, Stage
from rm_console.phone.link import RobotStatus

ARM, ALIGNMENT, PLAY = "last arm action", "alignment", "autonomous play"
_SHOWN = 8.0  # s; play's failure stays until someone acts


class Outcomes:
    def __init__(self) -> None:
        self._latest: dict[str, Progress | None] = {}
        self._news: dict[str, tuple[float, Progress]] = {}
        self._was_by_hand = False

    def note(self, status: RobotStatus, now: float) -> None:
        mission, chassis = status.mission, status.chassis
        failure = None
        if mission is not None and mission.stage is Stage.FAILED:
            failure = Progress(1, Outcome.FAILED, mission.activity)
        latest = {
            ARM: status.arm.progress if status.arm else None,
            ALIGNMENT: status.alignment,
            PLAY: failure,
        }
        for part, progress in latest.items():
            if progress != self._latest.get(part):
                self._news.pop(part, None)
                if progress is not None and progress.request:
                    self._news[part] = now, progress
        self._latest = latest
        # A stop shows by itself, and the mission tries again by itself.
        stopped = any(p and p.problem and p.mode is not Mode.RUNNING for p in (chassis, status.arm))
        by_hand = chassis is not None and chassis.driver is not None and chassis.driver.is_person
        if stopped or status.playing or (by_hand and not self._was_by_hand):
            self.dismiss()
        self._was_by_hand = by_hand

    def dismiss(self) -> None:
        """Someone has gone on to something else."""
        self._news.clear()

    def current(self, now: float) -> dict[str, Progress]:
        return {
            part: progress
            for part, (since, progress) in self._news.items()
            if part == PLAY or progress.outcome is Outcome.RUNNING or now - since < _SHOWN
        }
