"""What the mission tells of its work, so that a restart of it or of the planner loses nothing."""

import math

from rm_common import topics
from rm_common.field import cell_centre
from rm_common.geometry import Pose
from rm_common.messages import FieldPlan, Laid, MissionMemory, Replan
from rm_common.runtime.component import Host, Throttle, goal_id
from rm_mission.skills.context import Context
from rm_mission.skills.evidence import weigh_evidence
from rm_mission.stage_one.behaviour import Behaviour

_LISTENING = 1.0  # s after starting, in which an earlier life's memory may still arrive
_RESUMING = 60.0  # s after which a robot that has stood still no longer sets off unasked
_ASKING, _MOST_ASKING = 0.5, 10.0  # s between requests to the planner, and in all


class Memory:
    """The localiser keeps a copy, which a new mission is given as it starts."""

    def __init__(self, host: Host, context: Context) -> None:
        self._kept: MissionMemory | None = None
        self._context, self._field = context, 0
        self._born, self._spoken, self._resume_until = math.inf, False, -math.inf
        self._outlet = host.outlet(topics.MISSION_MEMORY)
        self._throttle = Throttle(topics.MISSION_MEMORY)
        host.listen(topics.KEPT_MEMORY, self._hear, depth=1)

    @property
    def resumes(self) -> bool:
        """Whether the earlier life was in play, and that has not been taken up yet."""
        return self._context.now < self._resume_until

    def settle(self) -> None:
        """Play has begun, or someone has forbidden it."""
        self._resume_until = -math.inf

    def note_fresh_field(self) -> None:
        self._field = goal_id()

    def recalls(self, plan: FieldPlan) -> bool:
        """Whether there is work on this field to `restore`."""
        if self._kept is not None and self._kept.stamp > self._context.now:
            self._kept = None  # time has gone back
        return self._kept is not None and self._kept.castles == plan.castles

    def restore(self, behaviour: Behaviour) -> None:
        kept, self._kept, world = self._kept, None, self._context.world
        assert kept is not None
        self._field, behaviour.kick_off = kept.field, kept.kick_off
        for cells, bricks in ((kept.laid, world.laid), (kept.placed, world.placed)):
            bricks.update(
                {c: Laid(colour, 0, Pose(*cell_centre(c))) for c, colour in cells.items()}
            )
        world.further = list(kept.further)
        weigh_evidence(world)
        behaviour.handling.stock.restore(kept.taken)
        self._resume_until = kept.stamp + _RESUMING if kept.playing else -math.inf

    def tell(self, behaviour: Behaviour | None, playing: bool) -> None:
        now, world = self._context.now, self._context.world
        self._born = min(self._born, now)
        if behaviour is None or now < self._born + _LISTENING:
            return
        handling, stock = behaviour.handling, behaviour.handling.stock
        playing |= self.resumes
        gist = (
            self._field,
            playing,
            len(stock.empty),
            len(world.further),
            *world.laid,
            None,
            *handling.unconfirmed,
        )
        if self._throttle.due(now, gist):
            self._spoken, self._kept = True, None
            self._outlet(
                MissionMemory(
                    now,
                    self._field,
                    world.castles,
                    playing,
                    behaviour.kick_off,
                    {cell: brick.colour for cell, brick in world.own_bricks.items()},
                    handling.unconfirmed,
                    tuple(stock.taken),
                    tuple(stock.empty),
                    tuple(world.further),
                )
            )

    def _hear(self, memory: MissionMemory) -> None:
        if not self._spoken:
            self._kept = memory


class Replanning:
    """Asks the planner for roads that suit the field as the mission knows it, until they come."""

    def __init__(self, host: Host, context: Context) -> None:
        self.blocked: frozenset[int] = frozenset()
        self._context, self._outlet = context, host.outlet(topics.REPLAN)
        self._asked, self._until = -math.inf, -math.inf

    def ask(self, blocked: frozenset[int]) -> None:
        self.blocked, self._until = blocked, self._context.now + _MOST_ASKING

    def step(self, plan: FieldPlan) -> None:
        now, world = self._context.now, self._context.world
        if self._asked + _ASKING <= now < self._until:
            self._asked = now
            others = {cell: plan.bricks[cell] for cell in world.laid if cell in plan.bricks}
            own = {cell: b.colour for cell, b in (world.own_bricks | world.placed).items()}
            self._outlet(Replan(plan.castles, others | own, tuple(sorted(self.blocked))))

    def hear(self, plan: FieldPlan) -> None:
        if self.blocked.isdisjoint(plan.bricks.keys() - plan.laid):
            self._until = -math.inf
