"""The ramp, knocks, the sentry's rail, the drone, and whole duels."""

import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from combat_rig import Rig

from rm_cli.benchmarks.arena import flight
from rm_cli.main import main
from rm_common import topics
from rm_common.armour import Team
from rm_common.combat import FlightCommand, Harm
from rm_common.geometry import Twist
from rm_common.messages import Driver, Mode
from rm_sim.arena.duel import Duel

EXAMPLE = Path(__file__).parents[2] / "examples/duellist.py"
RAMP = "ramps: [{x: -4, y: 2, length: 2.0, width: 1.4, height: 0.45, crest: 1.5}]\n"


def practice(tmp_path, arena, **values):
    """Two infantry that nobody plays."""
    (path := tmp_path / "arena.yaml").write_text(arena)
    values = {name.replace("__", "."): value for name, value in values.items()}
    duel = Duel(
        {team: ["infantry"] for team in Team},
        {"sim.arena": str(path), "sim.true_plates": True, **values},
    )
    duel.take(0), duel.take(1)
    duel.play_until(-2.0)
    return duel, duel.field.robots[0].judge, duel.world.data.body("robot")


def drive(duel, speed, seconds):
    for _ in range(round(seconds / 0.02)):
        duel.crews[0].host.publish(topics.DRIVE[Driver.REMOTE], (0.0, Twist(speed)))
        for _ in range(10):
            duel.tick()


def test_it_climbs_within_its_power_holds_on_the_slope_and_rolls_down_when_dead(tmp_path):
    duel, judge, body = practice(
        tmp_path, RAMP + "infantry: [{x: -5, y: 2}]", sim__rules__power_limit=45
    )
    drive(duel, 0.8, 4.8)
    assert body.xpos[2] == pytest.approx(0.45, abs=0.01)
    drive(duel, -0.8, 2.0)
    drive(duel, 0.0, 0.7)
    held = body.xpos.copy()
    assert 0.1 < held[2] < 0.4
    duel.play_until(duel.clock + 2.0)
    assert math.dist(body.xpos, held) < 0.01
    assert abs(duel.world.data.site("muzzle").xmat[6]) < 0.03  # the barrel stays level
    assert (judge.penalties, judge.collisions) == (0, 0)
    judge.harm(Harm.SHOT, 250)
    drive(duel, 0.0, 2.5)
    assert body.xpos[2] < 0.02


def test_one_that_tips_over_is_set_upright_after_a_penalty_and_drives_on(tmp_path):
    duel, judge, body = practice(tmp_path, "infantry: [{x: -3, y: 0}]")
    duel.world.data.joint("robot").qpos[2:] = 0.26, math.sqrt(0.5), math.sqrt(0.5), 0.0, 0.0
    drive(duel, 0.0, 2.5)
    assert "tipped over" in duel.report()["robots"][0]["problem"]
    assert judge.tips == 0
    drive(duel, 0.0, 2.0)
    drive(duel, 0.5, 1.0)
    assert (judge.tips, duel.report()["robots"][0]["problem"]) == (1, None)
    assert judge.health <= 230
    assert body.xpos[0] > -2.7
    assert abs(duel.crews[0].host.latest[topics.GIMBAL_STATE].roll) < 0.15


@pytest.mark.parametrize(("speed", "damage", "strength"), [(0.3, 2, 1.0), (2.5, 7, 0.8)])
def test_a_knock_costs_health_and_a_hard_one_weakens_the_nearest_wheel(
    speed, damage, strength, tmp_path
):
    duel, _, _ = practice(tmp_path, f"infantry: [{{x: {5.5 - 0.6 * speed}, y: 2}}]", sim__wear=0.2)
    drive(duel, speed, 1.8)
    sheet = duel.report()["robots"][0]
    assert (sheet["collisions"], sheet["collision_damage"]) == (1, damage)
    wheels = [motor.strength for motor in duel.field.robots[0].motors["chassis"].speed_controllers]
    assert (math.prod(wheels[:2]), wheels[2:]) == (strength, [1.0, 1.0])


def test_the_sentry_finds_its_ends_patrols_irregularly_within_its_power_and_dodges():
    rig, places, speeds = Rig("sentry", sim__distance=12.0, sim__seed=9000), [], []
    ends = rig.run(15.0).host.latest[topics.RAIL_STATE]
    assert ends.front - ends.rear == pytest.approx(3.15 - 0.2, abs=0.15)
    joint = rig.world.data.joint("robot")
    rig.run(14.0, lambda: (places.append(rig.place[1]), speeds.append(joint.qvel[0])))
    assert max(map(abs, places)) < 3.15 / 2 - 0.02
    turns = np.flatnonzero(np.diff(np.sign(speeds)))
    assert len(turns) >= 5
    assert np.diff(turns).std() > 50
    assert rig.hardware.body.meter.lowest_buffer > 20.0
    while abs(joint.qvel[0]) < 0.6 or abs(rig.place[1]) > 0.6:
        rig.run(0.05)
    before = joint.qvel[0]
    rig.judge.note_ball(rig.world.time, 0, 20.0)
    assert rig.run(0.75).world.data.joint("robot").qvel[0] * before < -0.3


def test_the_drone_holds_its_place_in_gusts_while_it_fires_and_settles_after_a_step():
    error, settling, shots = flight(9000, seconds=5.0)
    assert shots > 10
    assert error < 0.1
    assert settling < 3.0


def test_the_drone_obeys_its_pilot_hovers_without_one_and_keeps_within_its_tether():
    rig = Rig("drone", sim__distance=12.0).run(4.5)
    rig.run(4.0, lambda: rig.host.publish(topics.PILOT, FlightCommand(forward=0.5, left=1.0)))
    assert rig.place[:2] == pytest.approx((1.9, 2.05), abs=0.25)
    lost = rig.run(1.0).place
    assert math.dist(rig.run(2.0).place, lost) < 0.2
    rig.host.publish(topics.ESTOP, True)
    assert math.dist(rig.run(1.5).place, lost) < 0.25
    assert rig.host.latest[topics.CHASSIS_STATE].mode is Mode.HOLDING


def test_the_tether_holds_a_drone_that_thinks_it_longer():
    rig = Rig("drone", robot__airframe__tether=4.0, sim__truth__airframe__tether=2.4).run(4.0)
    rig.run(4.0, lambda: rig.host.publish(topics.FLIGHT_COMMAND, FlightCommand(left=0.7)))
    _, y, z = rig.hardware.body.from_pad()[0]
    assert math.hypot(y, 2.1 - z) == pytest.approx(2.4, abs=0.06)


def test_the_default_duel_has_every_kind_and_repeats_exactly(tmp_path):
    for name in "ab":
        arguments = ["duel", "--seed", "9000", "--time-limit", "6", "--out", str(tmp_path / name)]
        assert main([*arguments, "--set", "sim.rules.window_opens=2"]) == 0
    first, second = (json.loads((tmp_path / name / "report.json").read_text()) for name in "ab")
    assert first == second
    assert first["winner"] in ("red", "blue")
    kinds = [(robot["side"], robot["kind"]) for robot in first["robots"]]
    assert kinds == [
        (side, kind) for side in ("red", "blue") for kind in ("infantry", "sentry", "drone")
    ]
    assert (
        sum(r["hits"] for r in first["robots"]) == sum(r["hits_taken"] for r in first["robots"]) > 5
    )
    assert [r["name"] for r in first["robots"] if r["penalties"] or r["problem"]] == []


def test_a_drone_fires_only_in_its_window():
    lineups = {Team.RED: ["drone", "infantry"], Team.BLUE: ["infantry"]}
    rules = {"sim.rules.window_opens": 4.0, "sim.rules.window": 1.5}
    duel = Duel(lineups, {"sim.true_plates": True, "sim.rules.health": 5000}, {"red.drone": rules})
    shots = [
        duel.play_until(clock) or duel.field.robots[0].judge.shots for clock in (4.0, 5.8, 7.0)
    ]
    assert 0 == shots[0] < shots[1] == shots[2]


def test_the_example_plays_a_duel_and_beats_a_driver_without_the_assist(tmp_path):
    options = (
        f"--red infantry --blue infantry --set blue:opponent.assist=false --out {tmp_path} --video"
    )
    assert main(["duel", *options.split(), "--program", f"red.infantry={EXAMPLE}"]) == 0
    assert json.loads((tmp_path / "report.json").read_text())["winner"] == "red"
    assert {path.name for path in tmp_path.iterdir()} == {"report.json", "duel.png", "duel.mp4"}
    assert "shots hit" in subprocess.check_output([sys.executable, EXAMPLE], text=True)


def test_a_program_that_fails_is_named_and_the_duel_goes_on(tmp_path, capsys):
    (program := tmp_path / "bad.py").write_text("def play(robot):\n    robot.trigger()\n")
    options = f"--red infantry --blue infantry --time-limit 1 --out {tmp_path}"
    assert main(["duel", *options.split(), "--program", f"blue.infantry={program}"]) == 1
    assert "the launcher is not armed" in capsys.readouterr().err
    assert json.loads((tmp_path / "report.json").read_text())["winner"] == "draw"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("duel --red tank", "unknown robot 'tank'"),
        ("duel --red drone", "red needs a robot with armour"),
        ("duel --red sentry,sentry", "starts for 1 sentry"),
        ("duel --set green:aim.sure=1", "there is no green"),
        ("duel --program red.infantry=absent.py", "absent.py: No such file"),
        ("range --target spin", "must be still, strafe"),
        ("range --distance nan", "--distance is nan, outside its range"),
        ("range --seconds 0", "--seconds must be a number"),
        ("console --robot infantry", "needs --sim"),
        ("console --sim --robot sentry --board 2", "--board is not for the sentry"),
    ],
)
def test_a_mistake_gets_one_line(command, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 2
    assert cause in capsys.readouterr().err
