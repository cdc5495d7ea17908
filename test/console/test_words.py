"""Every text on the page has a code, and every code its Chinese."""

import ast
import json
import re
from pathlib import Path

import pytest

from rm_arm import settings as arm
from rm_arm.phases import Phase
from rm_chassis import settings as chassis
from rm_chassis.flight.settings import RotorBusSettings
from rm_chassis.rail.settings import RailBusSettings
from rm_console.phone.codes import SLOT, catalogue, coded
from rm_gimbal.settings import GIMBAL_MOTORS

FIGHTERS_MOTORS = *GIMBAL_MOTORS, *RailBusSettings.MOTORS, *RotorBusSettings.MOTORS
ROOT = Path(__file__).parents[2]
PAGE = ROOT / "rm_console/phone/page"
LABELS = json.loads((PAGE / "labels.json").read_text(encoding="utf-8"))
# Whatever these say may reach the page.
SPEAKERS = """
    rm_arm/*.py rm_chassis/*.py rm_console/phone/*.py rm_vision/servoing/*.py
    rm_mission/*.py rm_mission/skills/*.py rm_mission/stage_one/*.py rm_mission/team/*.py
    rm_mission/stage_two/*.py rm_chassis/*/*.py rm_gimbal/*.py rm_console/arena/*.py
    rm_nav/guard.py rm_nav/localisation/*.py rm_common/messages.py
    rm_drivers/bus.py rm_drivers/component.py rm_drivers/safety.py rm_drivers/loop.py
    rm_planner/castle_file.py rm_planner/obstructions.py rm_planner/tiling.py
    rm_planner/rules/*.py rm_planner/adviser/situation.py
"""
# These speak only in the terminal, or in diagnostics.
TERMINAL_FILES = {"settings", "credentials", "invitation", "server", "storage", "imu_mount"}
NOT_SHOWN = re.compile(
    r"default-src|frame-ancestors|\\b|can\.interface|slcand|kernel|motor loop$|a castle file"
    r"|, board |random board|costs go by|cannot be reached|a castle is off the field"
    r"|each list has|layers are from|not on the field|needs the refitted|carrying on|time has begun"
    r"|must be finite|needs finite|a plan needs"
)
NODE_NAMES = {"planner", "guard", "localiser", "vision", "copilot"}


def literals(node):
    """The strings in the code, with 7 for each value. No docstrings or assertions."""
    if isinstance(node, ast.Assert) or getattr(node, "name", "") in ("health", "gain_warnings"):
        return
    if isinstance(node, ast.AnnAssign):
        yield from literals(node.value or node.target)
    elif isinstance(node, ast.JoinedStr):
        yield "".join(
            getattr(p, "value", "") if isinstance(p, ast.Constant) else "7" for p in node.values
        )
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from literals(child)


def english_in(message):
    if isinstance(message, str):
        return set(re.findall("[a-z]{2,}", message)) - NODE_NAMES
    return set().union(*map(english_in, message["values"]))


def test_every_message_in_the_source_has_a_code():
    files = [file for pattern in SPEAKERS.split() for file in ROOT.glob(pattern)]
    texts = {
        text
        for file in files
        if file.stem not in TERMINAL_FILES
        for text in literals(ast.parse(file.read_text(encoding="utf-8")))
        if " " in text and not NOT_SHOWN.search(text)
    }
    texts |= {phase.value for phase in Phase} | set(
        map(str, (*arm.ARM_MOTORS, *chassis.WHEEL_MOTORS, *FIGHTERS_MOTORS))
    )
    texts |= {"cancelled", "paused"}
    assert len(texts) > 200
    assert sorted(text for text in texts if english_in(coded(text))) == []


def test_every_code_has_both_languages_with_the_same_values():
    assert not LABELS.keys() & catalogue().keys()
    for code, (english, chinese) in (LABELS | catalogue()).items():
        slots = SLOT.findall(english)
        assert slots == [f"{{{index}}}" for index in range(len(slots))], code
        assert sorted(SLOT.findall(chinese)) == slots, code
        assert re.search(r"[\u3000-\uffef]", chinese), code


def test_the_page_has_no_words_of_its_own_and_uses_only_codes_that_exist():
    scripts = "".join(file.read_text(encoding="utf-8") for file in PAGE.glob("*.js"))
    markup = "".join(file.read_text(encoding="utf-8") for file in PAGE.glob("*.html"))
    used = re.findall(r'(?:\bt\(|data-text=)"([\w.]+)"', scripts + markup)
    assert set(used) <= LABELS.keys() | catalogue().keys()
    assert re.findall(r'(?:toast|setText)\([^()]*"[A-Za-z]+ [a-z]+', scripts) == []
    assert set(re.findall(r">\s*([A-Za-z]{2,})", markup)) == {"rm", "STOP", "Language", "English"}


@pytest.mark.parametrize(
    "text",
    [
        "layout, lines 1-4: a board needs 4 red castles, but this has 5",
        "chassis: no feedback from motor 1 (front right wheel), motor 2 (front left wheel); "
        "check power, id and CAN cable",
        "autonomous play: a person took over. After that, 3 picks failed in a row; "
        "last, timed out lowering: something is under the gripper",
        "autonomous play: build cell 27 up to 3 layers with 1 red, then 2 blue",
        "autonomous play: the robot is busy unload 2 green on the yellow strip",
        "the move has failed: the pile is not as this move needs it",
        "autonomous play: the robot is busy driving to 1.5, 2.5",
        "position: the camera sees no grid line, castle or supply brick any more",
    ],
)
def test_a_message_within_a_message_is_coded_too(text):
    assert english_in(coded(text)) == set()
