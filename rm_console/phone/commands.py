"""What a phone or a script may ask for. Both reach these by name: see docs/http-api.md."""

import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

from rm_common.messages import ArmAction
from rm_common.raid import Order, Task
from rm_common.runtime.component import goal_id
from rm_common.supply import START_POSES
from rm_console.phone.console import Console
from rm_console.phone.driving import Driving
from rm_console.phone.link import RobotLink
from rm_console.phone.match_state import Change, MatchClock, Piece
from rm_console.phone.raid_position import PARTS
from rm_console.phone.teleop_arbiter import LATE, OTHER_DRIVER, Sticks
from rm_console.phone.tilt import Lean
from rm_planner.adviser.times import MOST_LAYERS
from rm_planner.fields import Fields

STOP = "stop"
# These must not happen long after the tap. A late stop or edit is still wanted.
PERISHABLE = ("reset", "guard", "corner", "align", "arm", "play", "order")
_BUTTON_GRACE = 0.5  # s, on top of the link's timeout
_MOST_IN_A_CELL = 48
_HUGE = 1e15


class Refused(Exception):  # noqa: N818
    """A sound request that cannot be met now. The message says why."""


class Commands:
    """One sender's commands. `hand` is a phone's name; a script has none, and cannot drive."""

    def __init__(self, console: Console, hand: str | None = None) -> None:
        self._console, self._match, self._hand = console, console.match_state, hand

    async def run(self, name: str, fields: Fields) -> None:
        """Raises InputError or Refused, and has then changed nothing."""
        command, known = COMMANDS[name]
        if name in PERISHABLE and (self._hand or fields.get("sent") is not None):
            age = time.monotonic() - fields.number("sent", 0, time.monotonic() + _BUTTON_GRACE)
            if age > self._console.settings.link_timeout + _BUTTON_GRACE:
                raise Refused(LATE)
        if name != STOP:  # nothing may stand in the way of that
            fields.only("sent", *known)
        await command(self, fields)

    def drive(self, fields: Fields) -> None:
        lean = None
        if fields.get("pitch") is not None:
            pitch, rest = (fields.number(name, -math.tau, math.tau) for name in ("pitch", "rest"))
            lean = Lean(pitch, rest, fields.number("reading", 0, _HUGE))
        forward, left, turn = (fields.number(a, -1, 1, 0) for a in ("forward", "left", "turn"))
        sent, fast = fields.number("sent", 0, _HUGE), fields.flag("fast", False)
        if self._hand is not None:
            sticks = Sticks(sent, forward, left, turn, fast, lean, fields.flag("held", False))
            self._robot()[1].arbiter.hear(self._hand, sticks, time.monotonic())

    async def layout(self, fields: Fields) -> None:
        castles = fields.board().castles
        same = castles == self._match.castles
        self._edit(Change({}) if same else self._match.fresh_field(castles, None))

    async def castle(self, fields: Fields) -> None:
        self._edit(Change({fields.cell(): (Piece(fields.colour(), castle=True),)}))

    async def mark(self, fields: Fields) -> None:
        if self._console.plan is None:
            await self._console.solved.wait()  # the layout may be whole, and its plan on the way
        cell, plan = fields.cell(), self._console.plan
        colour = None if fields.get("colour") is None else fields.colour()
        if plan is None:
            raise self._no_plan()
        if cell in plan.board.castles:
            raise Refused(f"a castle stands on cell {cell}")
        known, another = self._match.laid.get(cell), fields.flag("another", False)
        if another and len(self._match.bricks.get(cell, ())) >= _MOST_IN_A_CELL:
            raise Refused(f"a cell holds at most {_MOST_IN_A_CELL} bricks")
        if another or known is None or colour not in (None, known):  # two phones may mark one brick
            self._edit(self._match.marking(cell, colour or plan.bricks[cell], another))

    async def unmark(self, fields: Fields) -> None:
        """One brick of the cell, and never a castle."""
        cell = fields.cell()
        if cell in self._match.castles:
            raise Refused(f"a castle stands on cell {cell}")
        self._edit(self._match.unmarking(cell))

    async def remove(self, fields: Fields) -> None:
        self._edit(Change({fields.cell(): ()}))

    async def clear(self, _: Fields) -> None:
        self._edit(self._match.fresh_field({}, MatchClock()))

    async def rematch(self, _: Fields) -> None:
        self._edit(self._match.fresh_field(self._match.castles, MatchClock()))

    async def undo(self, _: Fields) -> None:
        self._check_may_change(self._match.last_undo or Change({}))
        self._console.undo()

    async def clock(self, fields: Fields) -> None:
        action = fields.choice("action", ("start", "pause", "reset"))
        if self._console.status().copilot is not None:
            if action != "start":
                raise Refused("the robot's clock cannot be stopped")
            await _accepted(self._robot()[0].call("copilot/start_clock"))
        elif action == "reset":
            self._edit(Change({}, MatchClock()))
        else:
            self._run_clock(action == "start")

    async def stop(self, _: Fields) -> None:
        link, driving = self._robot()
        link.stop()
        driving.arbiter.halt()

    async def pause(self, _: Fields) -> None:
        node = "mission" if self._console.status().copilot is None else "copilot"
        await _accepted(self._robot()[0].call(f"{node}/pause"))

    async def reset(self, _: Fields) -> None:
        await _accepted(self._as_driver().reset())

    async def guard(self, fields: Fields) -> None:
        self._as_driver()
        self._robot()[1].guarded = fields.flag("on")

    async def corner(self, fields: Fields) -> None:
        pose = START_POSES[fields.choice("corner", list(START_POSES))]
        await _accepted(self._by_hand().set_start(pose))

    async def align(self, fields: Fields) -> None:
        settings = self._console.settings
        speed = settings.fast_speed if fields.flag("fast", False) else settings.speed
        await _accepted(self._by_hand().align(speed))

    async def arm(self, fields: Fields) -> None:
        action = ArmAction(fields.choice("action", [action.value for action in ArmAction]))
        colour = self._console.placements.colour_at_gripper(self._console.status())
        await _accepted(self._by_hand().move_arm(action, colour))

    async def play(self, _: Fields) -> None:
        link, console = self._as_driver(), self._console
        if (copilot := console.status().copilot) is not None:
            if copilot.seconds_left is None:
                await _accepted(link.call("copilot/start_clock"))
            await _accepted(link.call("copilot/carry_on"))
            return
        await console.solved.wait()  # for a mark that was made just now
        if console.plan is None:
            raise self._no_plan()
        if not console.seconds_left:
            raise Refused("time is up; reset the clock, or begin a new match")
        await _accepted(link.call("mission/start"))
        self._run_clock(True)

    async def raid(self, fields: Fields) -> None:
        self._console.raid.set(self._match.raid.edited(fields))
        self._console.raid_changed()

    async def copy_stage_one(self, _: Fields) -> None:
        await self._console.solved.wait()
        if not self._match.castles:
            raise self._no_plan()
        if self._console.status().copilot is not None:
            self._check_not_playing()
        self._console.raid.copy_stage_one(self._console.planned)
        self._console.raid_changed()

    async def order(self, fields: Fields) -> None:
        task = Task(fields.choice("action", [task.value for task in Task]))
        order = Order(goal_id(), task, tuple(fields.each("bricks", Fields.colour)))
        if task is Task.UNLOAD:
            order = replace(order, strip=fields.colour("strip"))
        else:
            layers = fields.whole("layers", 0, MOST_LAYERS) if task is Task.BUILD else 0
            order = replace(order, cell=fields.cell(), layers=layers)
        link = self._as_driver()
        if self._console.status().copilot is None:
            raise Refused("this robot does not play stage two")
        self._console.step(time.monotonic())  # so that an edit made just now goes first
        await _accepted(link.order(order))

    def _no_plan(self) -> Refused:
        whole = self._match.board is not None
        return Refused(
            "the planner node does not answer" if whole else "enter the whole layout first"
        )

    def _run_clock(self, running: bool) -> None:
        clock, now = self._match.clock, self._console.steady_clock.now()
        self._match.clock = clock.started(now) if running else clock.paused(now)
        self._console.changed()

    def _edit(self, change: Change) -> None:
        self._check_may_change(change)
        self._console.edit(change)

    def _check_may_change(self, change: Change) -> None:
        if change.is_fresh_field or self._match.moves_castles(change):
            self._check_not_playing()

    def _check_not_playing(self) -> None:
        if self._console.status().playing:
            raise Refused("pause autonomous play first")

    def _robot(self) -> tuple[RobotLink, Driving]:
        if self._console.link is None or self._console.driving is None:
            raise Refused("this console has no robot")
        return self._console.link, self._console.driving

    def _as_driver(self) -> RobotLink:
        link, driving = self._robot()
        if driving.arbiter.driver(time.monotonic()) not in (None, self._hand):
            raise Refused(OTHER_DRIVER)
        return link

    def _by_hand(self) -> RobotLink:
        self._check_not_playing()
        link = self._as_driver()
        self._console.outcomes.dismiss()
        return link


async def _accepted(answer: Awaitable[str]) -> None:
    if refusal := await answer:
        raise Refused(refusal)


_Command = Callable[[Commands, Fields], Awaitable[None]]
# Each with the fields that it takes.
COMMANDS: dict[str, tuple[_Command, tuple[str, ...]]] = {
    "layout": (Commands.layout, ("layout",)),
    "castle": (Commands.castle, ("cell", "colour")),
    "mark": (Commands.mark, ("cell", "colour", "another")),
    "unmark": (Commands.unmark, ("cell",)),
    "remove": (Commands.remove, ("cell",)),
    "clear": (Commands.clear, ()),
    "rematch": (Commands.rematch, ()),
    "undo": (Commands.undo, ()),
    "clock": (Commands.clock, ("action",)),
    STOP: (Commands.stop, ()),
    "pause": (Commands.pause, ()),
    "reset": (Commands.reset, ()),
    "guard": (Commands.guard, ("on",)),
    "corner": (Commands.corner, ("corner",)),
    "align": (Commands.align, ("fast",)),
    "arm": (Commands.arm, ("action",)),
    "play": (Commands.play, ()),
    "raid": (Commands.raid, PARTS),
    "copy_stage_one": (Commands.copy_stage_one, ()),
    # With an advised move's times, so that it can be passed on as it is.
    "order": (
        Commands.order,
        ("action", "cell", "strip", "bricks", "layers", "seconds_left", "seconds"),
    ),
}
