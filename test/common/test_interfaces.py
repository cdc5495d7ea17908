"""The `.msg` and `.action` files say what the dataclasses do."""

import dataclasses
import math
import re
from dataclasses import replace

import pytest
from rosbags.typesys import get_types_from_msg

from rm_common import actions, messages, topics
from rm_common.errors import InputError
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.messages import ArmAction, ArmRequest, Detection, FieldPlan, Kind, Observation
from rm_common.ros.records import Cell
from rm_common.ros.typestore import INTERFACES, TYPES, serialise

TOPICS = [topic for topic in vars(topics).values() if isinstance(topic, topics.Topic)]
ACTIONS = [action for action in vars(actions).values() if isinstance(action, actions.Action)]
SEEN = Observation(1.0, (Detection(Kind.BRICK, Colour.RED, Pose(), (0, 0, 1, 1)),), ((1, 2),))
PLAN = FieldPlan({3: Colour.RED, 5: Colour.RED}, {4: Colour.RED}, ((3, 4, 5),))


def names(kind):
    return {field.name.replace("stamp", "header") for field in dataclasses.fields(kind)}


@pytest.mark.parametrize("topic", [t for t in TOPICS if t.kind], ids=lambda topic: topic.name)
def test_a_record_has_its_dataclasss_fields(topic):
    assert {name for name, _ in TYPES.fielddefs[topic.type][1]} == names(topic.kind)


@pytest.mark.parametrize("action", ACTIONS, ids=lambda action: action.name)
def test_an_action_has_its_request_a_reason_and_feedback(action):
    text = (INTERFACES / f"{action.type.removeprefix('rm_robot/')}.action").read_text()
    goal, result, feedback = (
        {name for name, _ in get_types_from_msg(part, "rm_robot/msg/Part")["rm_robot/msg/Part"][1]}
        for part in text.split("---")
    )
    assert goal - {"structure_needs_at_least_one_member"} == names(action.request)
    assert result == {"outcome", "reason"}
    assert feedback in (names(actions.SkillFeedback), names(actions.ArmFeedback))


@pytest.mark.parametrize(
    ("name", "enums"),
    [
        ("Colour", [Colour]),
        ("Driver", [messages.Driver]),
        ("Mode", [messages.Mode]),
        ("Progress", [messages.Outcome]),
        ("ArmRequest", [ArmAction, messages.Grip]),
        ("Detection", [Kind]),
        ("FieldMap", [messages.Presence]),
        ("MissionState", [messages.Stage, messages.Occupation]),
    ],
)
def test_every_word_has_its_constant(name, enums):
    constants = TYPES.fielddefs[f"rm_robot/msg/{name}"][0]
    words = {key: value.strip('"') for key, kind, value in constants if kind == "string"}
    assert words == {member.name: member.name.lower() for enum in enums for member in enum}


def test_no_topic_of_ours_borrows_a_type():
    assert [t.name for t in TOPICS if re.search("Diagnostic|PointCloud", t.type)] == []


@pytest.mark.parametrize(
    ("topic", "value", "fields", "cause"),
    [
        (
            topics.ARM_REQUEST,
            ArmRequest(1, ArmAction.PICK),
            {"action": ""},
            "action: '' is not one",
        ),
        (
            topics.ARM_REQUEST,
            ArmRequest(1, ArmAction.PICK),
            {"colour": "pink"},
            "one of blue, green",
        ),
        (topics.DETECTIONS, replace(SEEN, line_points=((math.nan, 0),)), {}, "must be finite"),
        (topics.DETECTIONS, replace(SEEN, detections=SEEN.detections * 201), {}, "200 detections"),
        (topics.PILE_POSE, messages.Sighting(1.0, 1, Pose(math.inf)), {}, "pose: x, y and yaw"),
        (
            topics.PLAN,
            replace(PLAN, bricks={4: Colour.RED, 64: Colour.RED}),
            {},
            "64 is repeated or",
        ),
        (topics.PLAN, replace(PLAN, bricks={}), {}, "a road has cell 4"),
        (topics.PLAN, PLAN, {"bricks": [Cell(4, "red")] * 2}, "cell 4 is given twice"),
    ],
)
def test_a_bad_message_names_its_fault(topic, value, fields, cause):
    message = TYPES.deserialize_cdr(serialise(topic, value), topic.type)
    with pytest.raises(InputError, match=cause):
        topic.read(replace(message, **fields))
