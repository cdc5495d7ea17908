"""Adds up what one robot's match time goes on."""

from rm_common.messages import MissionState, Occupation, Stage


class Stopwatch:
    def __init__(self) -> None:
        self.state = MissionState(Stage.WAITING, "", (), 0)
        self.seconds = dict.fromkeys(Occupation, 0.0)
        self._since = 0.0

    def note(self, match_time: float, state: MissionState) -> None:
        """Call whenever the state may have changed, and at the end."""
        self.seconds[self.state.occupation] += match_time - self._since
        self.state, self._since = state, match_time
