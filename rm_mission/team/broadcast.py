"""What this robot tells its teammate."""

import math

from rm_common.alliance import TeamReport
from rm_common.boxes import as_rows
from rm_common.camera import Floats
from rm_mission.skills.context import Context
from rm_mission.stage_one.behaviour import Behaviour
from rm_mission.team.claims import standing
from rm_mission.team.teammate import Teammate
from rm_nav.world_model import brick_box


def team_report(
    context: Context, behaviour: Behaviour | None, teammate: Teammate, playing: bool
) -> TeamReport:
    now, pose, number = context.now, context.pose, context.settings.number
    echo = now, teammate.report.sent if teammate.report else -math.inf, context.robot.scanners
    if behaviour is None:
        here = _flat(standing(context.robot, pose))
        return TeamReport(now, number, False, here, 1, (), (), pose, 0.0, (), (), (), *echo)
    work, stock = behaviour.dispatcher, behaviour.handling.stock
    (claim, stops_within), free = behaviour.traffic.claimed(), work.free(now, pose)
    return TeamReport(
        now,
        number,
        playing,
        _flat(claim),
        stops_within,
        _flat(behaviour.traffic.wish),
        behaviour.claimed,
        free.pose,
        free.delay,
        tuple(context.world.own_bricks | context.world.placed),
        tuple(stock.tried),
        tuple(stock.taken),
        *echo,
        _flat(as_rows(brick_box(brick.pose) for brick in context.world.all_own)),
    )


def _flat(boxes: Floats) -> tuple[float, ...]:
    return tuple(boxes.round(3).ravel().tolist())
