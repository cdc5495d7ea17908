"""What the robot makes of descriptions that are late, wrong or rough."""

import pytest

from rm_common.errors import InputError
from rm_common.field import CELL_SIZE, Colour, cell_centre
from rm_common.geometry import Pose
from rm_common.messages import ArmState, Laid, Mode, Progress
from rm_common.piles import colours_of, tower
from rm_common.raid import Order, Task, described
from rm_common.supply import supply_slots
from rm_mission.skills.context import Context
from rm_mission.skills.grasp_poses import is_tower
from rm_mission.stage_two.account import Account
from rm_mission.stage_two.orders import move_of
from rm_planner.adviser import Unload
from rm_robots.bricklayer.settings import for_stage_two
from rm_sim.bricklayer.settings import checked

RED, BLUE = Colour.RED, Colour.BLUE
SETTINGS = checked(for_stage_two({}))


@pytest.fixture
def context():
    context = Context(SETTINGS.robot, SETTINGS.mission)
    context.now = 0.0
    context.arm = ArmState(
        0, Mode.RUNNING, "", True, "", Progress(), True, False, (RED, BLUE), 0, 0, 0
    )
    return context


def test_a_mistake_that_the_camera_has_corrected_does_not_come_back(context):
    account = Account(context)
    account.hear(described({27: [RED] * 4, 28: [RED]}))
    account.note_pile(27, tower([RED] * 3), seen=True)
    context.now = 100.0
    account.hear(described({27: [RED] * 4, 28: [BLUE]}))
    assert [colours_of(account.pile(cell)) for cell in (27, 28)] == [(RED,) * 3, (BLUE,)]
    assert [(change.cell, change.seen) for change in account.changes] == [(27, True)]
    account.hear(described({27: [RED] * 2}))
    assert (len(account.pile(27)), account.pile(28)) == (2, ())


def test_a_late_description_does_not_undo_the_robots_own_work(context):
    account = Account(context)
    account.hear(described({27: [RED] * 2}))
    account.note_pile(27, own := tower([RED] * 4, heading=0.0))
    context.now = 4.0
    account.hear(described({27: [RED] * 3}))
    context.now = 9.0
    account.hear(described({27: [RED] * 4}))
    assert (account.pile(27), account.is_oriented(27)) == (own, True)


def test_a_rough_description_leaves_the_supplies_alone(context):
    account = Account(context)
    account.note_supply(slot := supply_slots()[0], -1)
    context.now = 100.0
    account.hear(described({}))
    assert context.world.state.stocked == set(supply_slots()) - {slot}


def test_further_bricks_close_their_lane_and_make_no_tower(context):
    x, y = cell_centre(27)
    lane, account = (x + CELL_SIZE / 2, y), Account(context)
    assert context.world.lanes(lane, into_supply=False).room(lane) > 0.05
    account.hear(described({27: [RED]}, [Laid(RED, 0, Pose(x + 0.3, y, 1.57))]))
    assert context.world.lanes(lane, into_supply=False).room(lane) < 0.0
    assert not is_tower(account.pile(27))


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        (Order(1, Task.BUILD, (), 27), "names no brick"),
        (Order(1, Task.BUILD, (RED,), 64), "no cell 64"),
        (Order(1, Task.BUILD, (RED, RED), 27, layers=5), "2 to 4 layers"),
        (Order(1, Task.BUILD, (RED, RED), 27), "more bricks than its layers"),
        (Order(1, Task.TAKE, (RED,) * 4, 27), "no room"),
        (Order(1, Task.UNLOAD, (BLUE,)), "names no strip"),
        (Order(1, Task.UNLOAD, (RED,), strip=RED), "come out of the store next"),
    ],
)
def test_an_order_that_cannot_be_met_is_refused_with_the_cause(context, order, cause):
    with pytest.raises(InputError, match=cause):
        move_of(order, context)
    assert move_of(Order(2, Task.UNLOAD, (BLUE, RED), strip=RED), context) == Unload(
        RED, (BLUE, RED)
    )
