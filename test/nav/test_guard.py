"""The guard, between each kind of driver and the whole simulated robot."""

import math

import numpy as np
import pytest

from rm_common import topics
from rm_common.field import cell_centre
from rm_common.geometry import Pose, Twist
from rm_common.messages import DriveMode, Driver, Guarding
from rm_common.supply import START_POSES, supply_slots
from rm_nav.guard import HELD_BACK, NO_POSITION
from rm_planner.board import builtin_board
from rm_robots.bricklayer.components import MISSION, bricklayer
from rm_sim.bricklayer.hardware import SimulatedRobot, set_out
from rm_sim.bricklayer.settings import checked, simulated
from rm_sim.referees.stage_one import Referee

BOARD = builtin_board(2)
BEFORE_A_CASTLE = Pose(*cell_centre(36)).compose(Pose(-1.2))


class Drive:
    def __init__(self, start=BEFORE_A_CASTLE, people=0, **values):
        pose = f"{start.x} {start.y} {start.yaw}"
        settings = checked(simulated({"sim.board": 2, "sim.start_pose": pose, **values}))
        (hardware,) = set_out(settings, BOARD.castles, people=people)
        self.robot = SimulatedRobot(
            hardware, [s for s in bricklayer() if s is not MISSION], settings
        )
        self.host, self.world = self.robot.host, hardware.world
        self.referee, self.reasons = Referee(self.world, BOARD), set()
        self.host.tap(topics.GUARD_STATE, lambda state: self.reasons.add(state.reason))
        self.run(0.6)

    def run(self, seconds, driver=None, twist=None, request=None):
        for _ in range(round(seconds / 0.02)):
            if request is not None:
                self.host.publish(topics.GUARDING, request)
            if driver is Driver.CMD_VEL:
                self.host.publish(topics.CMD_VEL, twist)
            elif driver is not None:
                self.host.publish(topics.DRIVE[driver], (0.0, twist))
            for _ in range(10):
                self.robot.control()
                self.world.step()
                self.referee.watch()
        return self.referee.contacts.counts.total()


@pytest.mark.parametrize("driver", Driver)
def test_no_driver_can_run_into_a_castle(driver):
    drive = Drive()
    drive.host.call("arm/home")
    drive.run(1.6)
    assert drive.run(1.8, driver, Twist(1.0)) == 0
    assert HELD_BACK in drive.reasons
    assert drive.referee.robot_pose().x > BEFORE_A_CASTLE.x + 0.4


def test_a_planned_path_through_a_castle_is_cut_short():
    drive = Drive()
    path = [BEFORE_A_CASTLE.compose(Pose(x)) for x in np.arange(0.0, 3.0, 0.15).tolist()]
    drive.host.call("arm/home")
    drive.run(1.6)
    drive.host.publish(topics.PATH, (0.0, path))
    assert (drive.run(1.8, Driver.MISSION, Twist(1.0)), HELD_BACK in drive.reasons) == (0, True)


@pytest.mark.parametrize("way", ["remote", "phone", "setting"])
def test_a_person_may_override_it(way):
    drive = Drive(**{"guard.enabled": way != "setting"})
    drive.host.publish(topics.DRIVE_MODE, DriveMode(unguarded=way == "remote"))
    driver = {"remote": Driver.REMOTE, "phone": Driver.PHONE, "setting": Driver.CMD_VEL}[way]
    assert drive.run(1.2, driver, Twist(1.0), Guarding(0.0, Driver.PHONE, on=way != "phone")) > 0


def test_a_phones_override_ends_with_the_phone():
    drive = Drive()
    drive.run(0.1, request=Guarding(0.0, Driver.PHONE, on=False))
    drive.run(0.6)
    assert drive.run(1.5, Driver.PHONE, Twist(1.0)) == 0


def test_supply_bricks_are_obstacles():
    drive = Drive(supply_slots()[10].pose.compose(Pose(-1.0)))
    drive.host.call("arm/home")
    drive.run(1.6)
    assert drive.run(1.5, Driver.PHONE, Twist(1.0)) == 0
    assert drive.referee.robot_pose().y < 0.93  # near enough to pick one


def test_pushing_against_the_supply_makes_the_pose_doubtful_and_not_wrong():
    drive = Drive(supply_slots()[10].pose.compose(Pose(-0.8)))
    off, pushing = Guarding(0.0, Driver.PHONE, on=False), False
    for _ in range(30):
        drive.run(0.1, Driver.PHONE, Twist(0.5), off)
        state = drive.host.latest[topics.LOCALISATION]
        pose = state.odom_in_map.compose(drive.host.latest[topics.ODOM].pose)
        error = math.dist(pose.point, drive.referee.robot_pose().point)
        assert state.lost or error < 0.05 + 3 * state.position_sigma
        pushing |= drive.host.latest[topics.CHASSIS_STATE].traction.pushing
    assert pushing


def test_a_lost_robot_obeys_its_remote_but_not_a_phone():
    drive = Drive(**{"sim.camera_brightness": 0.0})
    drive.host.kill("localiser")
    drive.run(0.6)
    drive.run(0.5, Driver.PHONE, Twist(-0.5))
    assert (drive.reasons, drive.referee.contacts.top_speed() < 0.02) == ({"", NO_POSITION}, True)
    drive.run(0.5, Driver.REMOTE, Twist(-0.5))
    assert drive.referee.contacts.top_speed() > 0.4


def test_with_scanners_it_stops_for_a_person_behind_even_when_lost():
    drive = Drive(people=1, **{"robot.scanners": True, "sim.camera_brightness": 0.0})
    drive.world.data.mocap_pos[0, :2] = BEFORE_A_CASTLE.apply((-1.2, 0.0))
    assert (drive.run(2.0, Driver.CMD_VEL, Twist(-1.0)), HELD_BACK in drive.reasons) == (0, True)


@pytest.mark.parametrize("seed", range(3))
def test_a_phone_can_leave_the_start_corner_between_the_supplies(seed):
    drive = Drive(START_POSES["yellow-blue"], **{"sim.seed": seed})
    drive.host.call("arm/home")
    drive.run(1.6)
    drive.run(2.0, Driver.PHONE, Twist(0.4))
    assert min(drive.referee.robot_pose().point) > 0.9
