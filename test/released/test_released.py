"""What users stored with a release opens whole. The files beside this one never change."""

import math
from functools import reduce
from pathlib import Path

import numpy as np
import pytest
import yaml

from rm_cli.bag_run import BagRun
from rm_common import topics
from rm_common.parameter_file import read_parameters
from rm_common.ros.bags import open_bag
from rm_common.settings import declarations
from rm_console.phone.storage import encode_match, read_match
from rm_sim.bricklayer.settings import AllSettings, checked

STORED = Path(__file__).parent / "0.1.0"


def leaves(tree, name):
    for key, value in tree.items():
        yield from (
            leaves(value, [*name, key]) if isinstance(value, dict) else [([*name, key], value)]
        )


@pytest.mark.parametrize("name", ["robot.yaml", "calibrated.yaml"])
def test_every_value_of_a_parameter_file_is_obeyed(name):
    settings = checked(read_parameters(STORED / name, declarations(AllSettings())))
    for node, entry in yaml.safe_load((STORED / name).read_text()).items():
        for path, value in leaves(entry["ros__parameters"], node.split("/")[2:]):
            assert reduce(getattr, path, settings) == value


def test_the_consoles_state_is_read_and_written_back_the_same():
    path = STORED / "console/match.json"
    assert encode_match(read_match(path)) == path.read_bytes()


def test_a_bag_replays_to_the_odometry_and_detections_that_it_recorded():
    with open_bag(STORED / "bag") as bag:
        run = BagRun(bag, checked({}), {})
        recorded = [seen for _, seen in bag.read({"/detections": topics.DETECTIONS})]
    assert run.notes == []
    assert len(run.computed) == 450
    for again, then in zip(run.computed, run.recorded, strict=True):
        assert math.dist(again.pose.point, then.pose.point) < 0.002
    # Its images are JPEG, so a brick at the edge of being seen may come or go.
    offsets = [
        min((math.dist(found.pose.point, b.pose.point) for b in again.detections), default=1.0)
        for then, again in zip(recorded, run.observations, strict=True)
        for found in then.detections
    ]
    assert np.percentile(offsets, 85) < 0.01
    # Its stamps are times of exposure, which the replay must find out.
    assert run.observations[-1].stamp == pytest.approx(recorded[-1].stamp, abs=0.015)
