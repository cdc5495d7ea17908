"""Release 0.1.0 wrote both bags. `every_type` has one message on each topic whose type changed."""

import math
from pathlib import Path

import pytest
from rosbags.rosbag2 import Reader, Writer

from rm_cli.main import main
from rm_common import messages as m
from rm_common import topics
from rm_common.alliance import TeamReport
from rm_common.field import Colour
from rm_common.geometry import Pose
from rm_common.ros.bags import open_bag
from rm_common.ros.old_messages import OLD_TYPES
from rm_common.ros.typestore import TYPES
from rm_planner.adviser.ros import ADVICE, AdviceRecord, StepRecord
from rm_planner.packing.relay import NO_OFFER, Offer
from rm_planner.packing.ros.topics import BEST, OFFERS
from rm_planner.rules import Side

STORED = Path(__file__).parent / "0.1.0"
RED, BLUE = Colour.RED, Colour.BLUE
PLAN = m.FieldPlan({3: RED, 5: RED}, {4: RED, 9: BLUE}, ((3, 4, 5),), frozenset({4}))
CASTLE = m.Detection(m.Kind.CASTLE, RED, Pose(0.5, -0.25, 0.125), (1, 2, 3, 4), 0.75, True, BLUE)
FAILURE = m.Progress(3, m.Outcome.FAILED, "none: ü")
TAKE = StepRecord("take", 19, None, (RED,), None, 3.0, 2.5)
VALUES = {
    topics.DRIVE_MODE: m.DriveMode(True, False, True),
    topics.ENERGY: m.EnergyReading(60.0, 1500.5),
    topics.CHASSIS_STATE: m.ChassisState(
        1.5, m.Mode.HOLDING, "emergency stop", m.Driver.CMD_VEL, 12.5, m.EnergyReading(1.0, 2.0)
    ),
    topics.ARM_REQUEST: m.ArmRequest(3, m.ArmAction.PICK, BLUE, 1, m.Grip.ENDS, True),
    topics.ARM_STATE: m.ArmState(
        1.5, m.Mode.RUNNING, "", True, "idle", FAILURE, True, False, (None, RED), 1.0, 0.125, 0.25
    ),
    topics.ALIGN_REQUEST: m.AlignRequest(4, None, (1.0, 2.0)),
    topics.ALIGN_STATE: m.Progress(4, m.Outcome.RUNNING),
    topics.DETECTIONS: m.Observation(1.5, (CASTLE,), ((0.5, 0.25),)),
    topics.PLAN: PLAN,
    topics.GIVEN_PLAN: PLAN,
    topics.LOCALISATION: m.Localisation(1.5, Pose(1, 2, 3), 0.1, 0.2, math.inf),
    topics.MISSION_STATE: m.MissionState(
        m.Stage.PLAYING, "laying red in cell 4", (7, 8), 1, m.Occupation.PLACING
    ),
    topics.ALLIANCE: TeamReport(
        1.5, 2, True, (1, 2, 0, 0.25, 0.25), 1, (), (4,), Pose(1, 2, 3), 4.5, (7,), (0, 1), (0,)
    ),
    ADVICE: AdviceRecord(Side.ATTACKERS, TAKE, StepRecord(), (19,), 11, 4, 2, True),
    topics.FIELD: m.FieldBricks((RED, BLUE), (0, 1), (1.0, 2.0), (3.0, 4.0), (0.0, 0.5)),
    OFFERS: Offer("w", "abc", "1 2 H 0,,"),
    BEST: NO_OFFER,
}


def migrated(bag, folder):
    assert main(["migrate", str(bag), "--out", str(folder / "new")]) == 0
    return folder / "new"


def contents(bag):
    with Reader(bag) as reader:
        return list(reader.messages())


@pytest.mark.parametrize("converted", [False, True])
def test_every_old_type_gives_the_value_that_was_recorded(tmp_path, converted):
    assert {topic.name for topic in VALUES} == OLD_TYPES.keys()
    path = migrated(STORED / "every_type", tmp_path) if converted else STORED / "every_type"
    with open_bag(path) as bag:
        found = {bag.find(topic, {}): topic for topic in VALUES}
        assert dict(bag.read(found)) == VALUES
        assert {bag.types[name] == topic.type for name, topic in found.items()} == {converted}


def test_a_migration_keeps_every_message_with_its_time_and_its_qos(tmp_path):
    old, new = contents(STORED / "bag"), contents(migrated(STORED / "bag", tmp_path))
    assert len(old) == 2575

    def kept(link, time, raw):
        unchanged = link.topic[1:] not in OLD_TYPES
        return link.topic, time, repr(link.ext), bytes(raw) * unchanged

    assert sorted(kept(*entry) for entry in old) == sorted(kept(*entry) for entry in new)
    assert not any("Diagnostic" in link.msgtype or "Cloud" in link.msgtype for link, _, _ in new)


def test_a_migration_loses_nothing_that_it_cannot_read(tmp_path, capsys):
    with Writer(tmp_path / "old", version=8) as bag:
        theirs = {"msgdef": "uint8 data", "rihs01": "RIHS01_" + "1" * 64}
        bag.write(bag.add_connection("/own", "team/msg/Own", **theirs), 1, b"\0\1\0\0\7")
        bag.write(bag.add_connection("/plan", OLD_TYPES["plan"], typestore=TYPES), 2, b"damaged")
    new = contents(migrated(tmp_path / "old", tmp_path))
    assert [(link.topic, link.msgtype, bytes(raw)) for link, _, raw in new] == [
        ("/own", "team/msg/Own", b"\0\1\0\0\7"),
        ("/plan/unconverted", OLD_TYPES["plan"], b"damaged"),
    ]
    assert "see /plan/unconverted" in capsys.readouterr().err
    assert main(["migrate", str(tmp_path / "old"), "--out", str(tmp_path / "old")]) == 2
