"""The one match and the one robot that all phones share, and the tasks that keep them current."""

import asyncio
import time
from collections.abc import Mapping
from pathlib import Path

from rm_common.dimensions import Dimensions
from rm_common.field import Colour
from rm_common.messages import PlannerState
from rm_common.runtime.component import goal_id
from rm_common.steady_clock import SteadyClock
from rm_common.supply import DEFAULT_CORNER, START_POSES
from rm_common.wall_map import read_map
from rm_console.phone import storage, views
from rm_console.phone.codes import coded
from rm_console.phone.driving import Driving
from rm_console.phone.link import PlannerLink, RobotLink, RobotStatus
from rm_console.phone.match_state import Change, MatchClock
from rm_console.phone.outcomes import Outcomes
from rm_console.phone.placements import PlacementWatch
from rm_console.phone.raid import Raid
from rm_console.phone.settings import ConsoleSettings
from rm_console.phone.teleop_arbiter import OTHER_DRIVER
from rm_console.phone.views import Json
from rm_planner import adviser, tiling, trips
from rm_planner.plan import Plan
from rm_planner.rules import MATCH_SECONDS, STAGE_TWO_SECONDS

TIME_UP, GUARD_OFF = "time is up", "the guard is off"
TICK = 0.02  # s
_JUST_NOW = 5.0  # s; a clock that ran out before that is of an earlier match
_LAST_BRICK = 2.0  # s; a pause lets the robot finish a placing that it has begun
_REPEAT = 0.5  # s between offers of the same marks to the planner


class Console:
    """Everything here runs on one event loop. Saving goes to a thread."""

    def __init__(
        self,
        settings: ConsoleSettings,
        robot: Dimensions,
        planner: PlannerLink,
        link: RobotLink | None,
        simulated: bool,
    ) -> None:
        self.settings, self.robot, self.planner, self.link = settings, robot, planner, link
        self.folder = Path(settings.folder).expanduser()
        self.walls = read_map(Path(settings.map)) if settings.map else ()
        self.driving = Driving(link, robot.base.lever, settings) if link else None
        self.steady_clock = SteadyClock()
        # Practice must not overwrite the marks of a real match.
        self._path = self.folder / ("simulated-match.json" if simulated else "match.json")
        self.match_state = storage.read_match(self._path)
        if not settings.resume:
            self.match_state.edit(
                self.match_state.fresh_field(self.match_state.castles, MatchClock())
            )
        self.placements = PlacementWatch(robot.lift.reach, self.match_state)
        self.outcomes, self.raid = Outcomes(), Raid(self.match_state, link)
        self.field = views.field_view(robot, self.walls, settings.tilt.rest_angle)
        self._news: Json | None = None
        self.plan: Plan | None = None
        self.match: Json = {}  # a new object after each change
        self.watchers: set[asyncio.Event] = set()  # each is set when `match` is worth sending now
        self.solved = asyncio.Event()
        self.solved.set()
        self._unsolved, self._unsaved = asyncio.Event(), asyncio.Event()
        self._saved = self._encoded()
        self._storage_problem = ""
        self._robots_castles: Mapping[int, Colour] = {}
        self._followed: PlannerState | None = None
        self.changed()

    def status(self) -> RobotStatus:
        return self.link.status() if self.link else RobotStatus()

    @property
    def planned(self) -> Mapping[int, Colour]:
        return self.plan.bricks if self.plan else {}

    def changed(self) -> None:
        """Call after any change to the match."""
        board = self.match_state.board
        if self.plan is not None and self.plan.board != board:
            self.plan = None
        if board is not None or (self._robots_castles and not self.match_state.castles):
            self._robots_castles = self.match_state.castles
            self.planner.send(self.match_state.castles, self.match_state.laid)
            self.solved.clear()
            self._unsolved.set()
        self._unsaved.set()
        self._publish()

    def raid_changed(self) -> None:
        self._unsaved.set()
        self._publish()

    def adopt(self, castles: Mapping[int, Colour]) -> None:
        """Take a layout that was given somewhere else. The same one keeps its marks."""
        if castles != self.match_state.castles:
            self._record(self.match_state.fresh_field(castles, None))
        self.changed()

    def edit(self, change: Change) -> None:
        """A person's change, which can be undone."""
        self._record(change)
        self._follow(change)

    def undo(self) -> None:
        if (change := self.match_state.last_undo) is not None:
            self.match_state.undo()
            self._follow(change)

    def announce(self, text: str) -> None:
        """To every phone, with the next change."""
        self._news = {"number": str(goal_id()), "text": text, "message": coded(text)}

    @property
    def seconds_left(self) -> float:
        return max(MATCH_SECONDS - self.match_state.clock.elapsed(self.steady_clock.now()), 0.0)

    def live(self, hand: str | None = None) -> Json:
        """What changes by itself, as one phone should see it."""
        now, status, clock = time.monotonic(), self.status(), self.match_state.clock
        view: Json = {
            "time": now,
            "score": views.score(self.match_state, status),
            "seconds_left": round(self.seconds_left, 1),
            "clock_running": clock.running_since is not None,
            "storage_problem": self._storage_problem,
            "storage_message": coded(self._storage_problem),
            "robot": None,
            "copilot": self.raid.robot_view(status),
        }
        if (copilot := status.copilot) is not None:  # stage two goes by the robot's clock
            left = STAGE_TWO_SECONDS if copilot.seconds_left is None else copilot.seconds_left
            view["seconds_left"], view["score"] = (
                round(left, 1),
                self.raid.view["worth"][copilot.side],
            )
            view["clock_running"] = copilot.seconds_left is not None
        if self.driving is not None:
            driver = self.driving.arbiter.driver(now)
            notice, other = self.driving.notice(hand or "", now), driver not in (None, hand)
            notices = notice or OTHER_DRIVER * other, GUARD_OFF * (not self.driving.guarded)
            view["robot"] = views.robot_view(status, self.outcomes.current(now), notices) | {
                "guard": self.driving.guarded,
                "driver": driver and ("you" if driver == hand else "other"),
                "notice": notice,
            }
        return view

    async def warm_up(self) -> None:
        """Compile what requests call now, rather than when a match is waiting."""
        for part in (tiling, trips, adviser):
            await asyncio.to_thread(part.warm_up)

    async def keep_solved(self) -> None:
        """The planner makes the plans. It is sent the marks, and its answer is shown."""
        loop, planner = asyncio.get_running_loop(), self.planner
        planner.on_state = lambda: loop.call_soon_threadsafe(self._unsolved.set)
        try:
            while True:
                self._unsolved.clear()
                if (state := planner.state) is not None and state is not self._followed:
                    self._followed = state
                    if planner.is_news(state):
                        self.adopt(state.marks.castles)
                    elif planner.answered:
                        self.solved.clear()
                planner.repeat()
                if planner.answered and not self.solved.is_set():
                    self._show_plan(state)
                timer = loop.call_later(_REPEAT, self._unsolved.set)
                await self._unsolved.wait()
                timer.cancel()
        finally:
            planner.on_state = lambda: None

    async def keep_saved(self) -> None:
        try:
            while await self._unsaved.wait():
                self._unsaved.clear()
                writing = asyncio.create_task(asyncio.to_thread(self._save, self._encoded()))
                try:
                    await asyncio.shield(writing)
                finally:
                    await writing  # or it could overwrite the last save
        finally:
            self._save(self._encoded())

    async def keep_driving(self) -> None:
        lead = self.steady_clock.lead()
        while True:
            began = time.monotonic()
            if lead != (lead := self.steady_clock.lead()):
                self._unsaved.set()  # the file gives the match's start by the wall clock
            self.step(began)
            await asyncio.sleep(max(began + TICK - time.monotonic(), TICK / 4))

    def step(self, now: float) -> None:
        """Takes in the robot's news, and passes on the sticks."""
        if self.driving is not None:
            status = self.status()
            self.driving.step(status, now)
            self.outcomes.note(status, now)
            if status.copilot is None:
                self._note_placements(status)
            else:
                self._follow_raid(status, now)

    async def keep_time(self) -> None:
        """At 0:00 the clock stops. Play is paused in time for its last brick to lie by then."""
        while True:
            clock = self.match_state.clock
            overtime = clock.elapsed(self.steady_clock.now()) - MATCH_SECONDS
            running = clock.running_since is not None
            ending = running and -_LAST_BRICK <= overtime < _JUST_NOW
            if ending and self.link is not None and self.status().playing:
                await self.link.call("mission/pause")
            if clock is self.match_state.clock and running and overtime >= 0.0:
                self.match_state.clock = MatchClock(MATCH_SECONDS)
                self.announce(TIME_UP)
                self.changed()
            await asyncio.sleep(5 * TICK)

    def _record(self, change: Change) -> None:
        marks = len(self.match_state.laid)
        self.match_state.edit(change)
        if change.is_fresh_field and marks:
            self.announce(f"marks cleared: {marks}. Undo brings them back")

    def _follow(self, change: Change) -> None:
        if change.is_fresh_field and self.link is not None:
            self.link.on_fresh_field(self.match_state.laid)
        self.changed()

    def _encoded(self) -> bytes:
        return storage.encode_match(self.match_state, self.steady_clock.lead().seconds)

    def _note_placements(self, status: RobotStatus) -> None:
        if self.plan is None and not self.solved.is_set():
            return  # the colours will be known in a moment
        if self.link is None or not self.link.ready.is_set():
            return  # a simulated field that is about to be replaced
        notices = self.placements.follow(status, self.planned)
        if notices is not None:
            for notice in notices:
                self.announce(notice)
            self.changed()

    def _follow_raid(self, status: RobotStatus, now: float) -> None:
        if self.link is not None and self.link.ready.is_set():
            shown = self.raid.view
            for notice in (notices := self.raid.follow(status, self.planned, now)):
                self.announce(notice)
            if notices or self.raid.view is not shown:
                self.raid_changed()

    def _show_plan(self, state: PlannerState | None) -> None:
        board, self.plan = self.match_state.board, None
        if board is not None and state is not None and state.marks.castles == board.castles:
            self.plan = Plan(board, state.roads, state.count, state.reason, self.match_state.laid)
        self.solved.set()
        self._publish()

    def _publish(self) -> None:
        # While a layout is being edited, the last whole one may still be what stands there.
        guarded = sorted({*self._robots_castles, *self.match_state.castles})
        if self.status().copilot is not None:
            piles = self.match_state.raid.piles
            guarded = sorted(cell for cell in piles if len(piles[cell]) > 1)
        if self.driving is not None:
            self.driving.castles = tuple(guarded)
        pose = self.status().pose or START_POSES[DEFAULT_CORNER]
        self.match = views.match_view(self.match_state, self.plan, not self.solved.is_set(), pose)
        self.match |= {"guarded_cells": guarded, "news": self._news, "raid": self.raid.view}
        # Most plans take milliseconds, and drawing "solving" first would only delay them.
        if self.solved.is_set():
            for watcher in self.watchers:
                watcher.set()

    def _save(self, content: bytes) -> None:
        """A full disk must not take the controls away."""
        try:
            if content != self._saved:
                storage.write_private(self._path, content)
            self._saved, self._storage_problem = content, ""
        except OSError as error:
            self._storage_problem = f"the match is not being saved: {error.strerror}"
