"""Nothing fires unless a person means it, and never beyond the rules."""

import pytest
from combat_rig import Rig

from rm_common import topics
from rm_common.combat import GimbalCommand

FIRE = GimbalCommand(assist=True, trigger=True)


def test_enabled_motors_and_a_held_trigger_fire_nothing_until_it_is_armed_and_pulled_anew():
    rig = Rig(real=True).hold(trigger=True).run(0.5)
    assert rig.gimbal.mode.value == "running"
    assert max(rig.launcher_speeds) < 1.0
    assert rig.arm().run(0.3).judge.shots == 0
    assert rig.hold(trigger=False).run(0.1).hold(trigger=True).run(0.5).judge.shots > 1
    shots = rig.hold(trigger=False).run(0.15).judge.shots
    assert rig.run(0.4).judge.shots == shots == rig.launcher.shots


def test_a_program_steers_a_real_robot_but_only_a_person_fires_it():
    rig = Rig(real=True).arm()
    rig.program = FIRE
    assert rig.run(0.6).gimbal.assisted
    assert rig.judge.shots == 0
    assert rig.hold(trigger=True).run(0.6).judge.shots > 0


def test_a_real_robot_is_not_armed_without_its_remote():
    rig = Rig(real=True)
    rig.hands, rig.program = None, FIRE
    assert rig.run(0.3).host.call("launcher/arm", True).message == "there is no link to the remote"


def lose_link(rig):
    rig.hands = None


def lose_imu(rig):
    rig.host.listeners[topics.GIMBAL_IMU].clear()


@pytest.mark.parametrize(
    ("cut", "cause"),
    [
        (lambda rig: rig.host.publish(topics.ESTOP, True), "emergency stop"),
        (lambda rig: rig.host.call("gimbal/enable", False), "not enabled"),
        (lose_link, "no link to the remote"),
        (lose_imu, "IMU"),
    ],
)
def test_a_stop_or_a_lost_link_ends_the_fire_and_it_stays_disarmed(cut, cause):
    rig = Rig(real=True).arm().hold(trigger=True).run(0.3)
    cut(rig)
    shots = rig.run(0.35).judge.shots
    assert cause in rig.launcher.problem
    rig.hands = GimbalCommand(trigger=True)
    rig.crew.power_up()
    assert rig.run(0.9).judge.shots == shots
    assert not rig.launcher.armed
    assert rig.launcher_speeds[0] < 0.1
    assert max(rig.launcher_speeds[1:]) < 20.0


def test_single_fire_gives_one_ball_for_each_pull():
    rig = Rig().arm().hold(single=True)
    for pulls in (1, 2, 3):
        assert rig.hold(trigger=True).run(0.45).hold(trigger=False).run(0.05).judge.shots == pulls


@pytest.mark.parametrize(("heat", "cooling", "speed"), [(50, 40, 15), (75, 15, 30)])
def test_it_keeps_the_referees_heat_and_speed_though_its_wheels_are_not_as_it_thinks(
    heat, cooling, speed
):
    rules = {"heat_limit": heat, "cooling": cooling, "speed_limit": speed}
    rules = {f"sim__rules__{name}": value for name, value in rules.items()}
    rig = Rig(gimbal__launcher__wheel_ratio=28.8, **rules).arm().hold(trigger=True).run(3.0)
    assert rig.judge.penalties == 0
    assert rig.judge.shots >= (heat + 2.6 * cooling) // 10 - 1
    assert rig.host.latest[topics.SHOT].speed == pytest.approx(min(28.0, 0.95 * speed), abs=0.6)


def test_it_clears_jams_and_fires_on():
    rig = Rig(sim__jam_rate=0.4).arm().hold(trigger=True).run(2.5)
    assert rig.launcher.jams >= 2
    assert rig.judge.shots >= 6
    assert rig.launcher.armed


def test_an_empty_hopper_is_reported():
    rig = Rig().arm()
    rig.hardware.turret.rounds = 2
    assert "fill the hopper" in rig.hold(trigger=True).run(1.5).launcher.problem


def test_assisted_fire_needs_an_enemy_and_ends_when_the_assist_dies():
    rig = Rig(real=True).arm()
    enemy, rig.range.target.judge.team = rig.range.target.judge.team, rig.judge.team
    assert rig.run(0.6).hold(assist=True, trigger=True).run(0.6).judge.shots == 0
    rig.range.target.judge.team = enemy
    assert rig.run(0.8).judge.shots > 0
    rig.host.kill("aim")
    shots = rig.run(0.25).judge.shots
    assert rig.run(0.5).judge.shots == shots


def test_a_real_sentry_fires_by_itself_only_armed_linked_and_in_a_match():
    rig = Rig("sentry", real=True)
    rig.in_a_match = False
    rig.host.call("patrol/practise", True)
    assert rig.arm().run(2.5).gimbal.assisted
    assert rig.hold(trigger=True).run(0.3).hold(trigger=False).judge.shots == 0
    rig.in_a_match = True
    assert rig.run(1.0).judge.shots > 0
    rig.hands = None
    shots = rig.run(0.4).judge.shots
    rig.hands = GimbalCommand()
    assert rig.run(0.6).judge.shots == shots
