import pytest

from rm_common.parameter_file import parse_parameters
from rm_common.parameter_update import updated_text
from rm_common.settings import declarations
from rm_sim.bricklayer.settings import AllSettings

DECLARED = declarations(AllSettings())
NEW = {
    "vision.colours.red_hue": 355.5,
    "vision.colours.dark_brick": "green",
    "robot.camera.z": 0.48,
}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# ours\nchassis:\n  ros__parameters:\n    kp: 1.0  # tuned",
        "/**/vision:\n  ros__parameters:\n    # the hall\n    colours:\n"
        "      # red\n      red_hue: 3  # old\n",
        "vision:\r\n    ros__parameters:\r\n        colours.red_hue: '3'  # old\r\n",
        "vision: {ros__parameters: {colours: {}, max_range: 2.0}}  # flow\n",
        "/**:\n  ros__parameters:\n    robot:\n      camera:\n        x: 0.2  # measured\n",
        "/**/vision:\n  ros__parameters:\n    # max_range: 2.0\n",
        "usb_cam:\n  ros__parameters:\n    colours: 3  # not ours\n",
    ],
)
def test_values_are_set_and_every_comment_and_other_value_is_kept(text):
    updated = updated_text(text, NEW)
    before, after = (parse_parameters(each.encode(), "f", DECLARED) for each in (text, updated))
    assert after == before | NEW
    comments = [line.partition("#")[2] for line in text.splitlines() if "#" in line]
    assert [line.partition("#")[2] for line in updated.splitlines() if "#" in line] == comments
    assert updated.count("vision") == 1
    assert updated_text(updated, NEW) == updated
