"""Records one robot of a lockstep, as `ros2 bag record` would."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from rm_common import topics
from rm_common.parameter_file import parameter_text
from rm_common.ros.bags import new_bag
from rm_common.runtime.component import Spec
from rm_common.runtime.lockstep import Lockstep
from rm_robots.shared import recorded_topics
from rm_sim.physics.world import Physics


@contextmanager
def recording(
    host: Lockstep, world: Physics, specs: Iterable[Spec], urdf: str, folder: Path
) -> Iterator[None]:
    with new_bag(folder) as bag:

        def write(topic: topics.Topic[Any], value: Any) -> None:
            bag.write(topic, world.time, value)

        write(topics.DESCRIPTION, urdf)
        for runner in host.runners.values():
            write(topics.PARAMETERS, parameter_text(runner.parameters()))
        for topic in recorded_topics(specs, topics.COMPRESSED_IMAGE):
            host.tap(topic, partial(write, topic))
        yield
