"""What the console makes of the robot's reports. Whole scenes are in matches/test_marks.py."""

from dataclasses import replace

import pytest

from rm_cli.console_robot import PracticeField
from rm_common.messages import Driver, Mode, Outcome, Progress
from rm_console.phone.outcomes import Outcomes
from rm_console.phone.views import robot_view
from rm_sim.bricklayer.settings import checked, simulated

FAILED = Progress(1, Outcome.FAILED, "the camera lost the brick")


@pytest.fixture(scope="module")
def status():
    return PracticeField(checked(simulated({}))).robot_link.status()


def faults(outcomes, status, now):
    outcomes.note(status, now)
    return {fault["text"] for fault in robot_view(status, outcomes.current(now), ())["faults"]}


def test_a_warning_from_the_chassis_hides_no_other_fault(status):
    warned = replace(status.chassis, problem="the heading comes from the wheels")
    shown = faults(Outcomes(), replace(status, chassis=warned, alignment=FAILED), 0.0)
    assert {warned.problem, FAILED.reason} <= shown


@pytest.mark.parametrize(
    ("change", "later"),
    [({}, 10.0), ({"driver": Driver.PHONE}, 1.0), ({"mode": Mode.OFF, "problem": "stop"}, 1.0)],
    ids=["in time", "on driving", "on a stop"],
)
def test_an_old_failure_goes_and_does_not_come_back(status, change, later):
    outcomes, failed = Outcomes(), replace(status, alignment=FAILED)
    assert FAILED.reason in faults(outcomes, failed, 0.0)
    changed = replace(failed, chassis=replace(status.chassis, **change))
    assert FAILED.reason not in faults(outcomes, changed, later)
    assert FAILED.reason not in faults(outcomes, failed, later + 0.1)
