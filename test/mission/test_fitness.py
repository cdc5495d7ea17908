import pytest

from rm_cli.main import main
from rm_mission.fitness import geometry_problem
from rm_robots.bricklayer.settings import for_stage_two
from rm_sim.bricklayer.settings import checked


@pytest.mark.parametrize(
    ("setting", "reason"),
    [
        ("robot.base.width=0.54", "a lane between castles takes 0.533 m"),
        ("robot.base.length=0.54", "robot.base.length is 0.54 m"),
        ("robot.lift.pivot_x=0.05", "would hit the chassis"),
        ("robot.camera.y=0", "in the way of the arm"),
        ("robot.camera.x=-0.2", "behind the gripper"),
        ("robot.camera.tilt=0.2 robot.camera.x=0.4", "looks past a brick"),
    ],
)
def test_a_robot_that_cannot_work_is_refused_with_the_reason(setting, reason, capsys):
    assert main(["sim", *(f"--set={each}" for each in setting.split())]) == 2
    assert reason in capsys.readouterr().err


@pytest.mark.parametrize("values", [{}, for_stage_two({}), {"robot.camera.y": -0.18}])
def test_the_documented_robots_are_fit(values):
    settings = checked(values)
    assert geometry_problem(settings.robot, settings.mission.clearance) == ""
