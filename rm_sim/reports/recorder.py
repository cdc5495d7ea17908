"""Records a lockstep match's first robot, as `ros2 bag record` would."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from rm_common import topics
from rm_common.parameter_file import parameter_text
from rm_common.ros.bags import new_bag
from rm_robots.bricklayer.components import bricklayer
from rm_robots.bricklayer.urdf import urdf
from rm_robots.shared import recorded_topics
from rm_sim.matches.stage_one import Match
from rm_sim.matches.stage_two import StageTwo


@contextmanager
def recording(match: Match | StageTwo, folder: Path) -> Iterator[None]:
    with new_bag(folder) as bag:

        def write(topic: topics.Topic[Any], value: Any) -> None:
            bag.write(topic, match.world.time, value)

        write(topics.DESCRIPTION, urdf(match.settings.robot))
        for runner in match.host.runners.values():
            write(topics.PARAMETERS, parameter_text(runner.parameters()))
        for topic in recorded_topics(
            bricklayer(1 if isinstance(match, Match) else 2), topics.COMPRESSED_IMAGE
        ):
            match.host.tap(topic, partial(write, topic))
        yield
