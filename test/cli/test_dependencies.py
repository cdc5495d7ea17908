"""The places that name our libraries must agree with setup.py."""

import ast
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

from packaging.requirements import Requirement
from packaging.version import Version

ROOT = Path(__file__).parents[2]


def versions(requirements, operator):
    """Each library's version after the operator, or None if it has none."""
    return {
        each.name: next(
            (Version(s.version) for s in each.specifier if s.operator == operator), None
        )
        for each in map(Requirement, requirements)
    }


def lowest_allowed():
    nodes = ast.walk(ast.parse((ROOT / "setup.py").read_text()))
    (wanted,) = (n for n in nodes if isinstance(n, ast.keyword) and n.arg == "install_requires")
    return versions(ast.literal_eval(wanted.value), ">=")


def test_the_oldest_run_pins_every_library_to_its_lowest_allowed_version():
    lines = (ROOT / ".ci/oldest.txt").read_text().splitlines()
    assert None not in lowest_allowed().values()
    assert versions((line for line in lines if line[0] != "#"), "==") == lowest_allowed()


def test_the_robots_recipe_asks_for_every_librarys_lowest_allowed_version():
    manual = (ROOT / "docs/install.md").read_text(encoding="utf-8").replace("\\\n", "")
    recipe = manual.split("## On the robot")[1].split("```")[1]
    asked = shlex.split("\n".join(re.findall("^pip install (.*)", recipe, re.M)), comments=True)
    # pip does not see the system's OpenCV, and would put a second one over it.
    expected = {name: low for name, low in lowest_allowed().items() if "opencv" not in name}
    assert versions(asked, ">=") == expected


def test_rosdep_installs_what_the_camera_and_the_gamepad_need():
    listed = {entry.text for entry in ElementTree.parse(ROOT / "package.xml").iter("exec_depend")}
    assert {"compressed_image_transport", "joy", "python3-opencv", "v4l2_camera"} <= listed
