"""The chassis and vision components, fed from a bag."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from rm_common import topics
from rm_common.errors import InputError
from rm_common.messages import Observation, Odometry
from rm_common.ros.bags import Bag
from rm_common.runtime.lockstep import Lockstep
from rm_common.settings import unknown, with_values
from rm_drivers.settings import REPLAY
from rm_robots.bricklayer.components import CHASSIS, VISION
from rm_sim.bricklayer.settings import AllSettings

# What odometry and detections are made of.
_INPUTS: tuple[topics.Topic[Any], ...] = (
    *(topics.CHASSIS_CAN, topics.IMU, topics.IMU_RAW, topics.TF_STATIC, topics.ODOM),
    *(topics.CAMERA_INFO, topics.IMAGE, topics.COMPRESSED_IMAGE, topics.GIVEN_DETECTIONS),
)


def parse_remaps(rules: Iterable[str]) -> dict[str, str]:
    """The bag's name for each of our topics that a FROM:=TO rule names."""
    remap, ours = {}, [topic.name.lstrip("/") for topic in _INPUTS]
    for rule in rules:
        theirs, separator, name = rule.partition(":=")
        if not separator:
            raise InputError(f"--remap: expected FROM:=TO, not {rule!r}")
        if name.lstrip("/") not in ours:
            raise unknown("topic", name, ours)
        remap[name.lstrip("/")] = "/" + theirs.lstrip("/")
    return remap


class BagRun:
    def __init__(self, bag: Bag, settings: AllSettings, remap: Mapping[str, str]) -> None:
        self.computed: list[Odometry] = []
        self.recorded: list[Odometry] = []
        self.observations: list[Observation] = []
        found = {topic: name for topic in _INPUTS if (name := bag.find(topic, remap))}
        if topics.IMAGE in found and topics.COMPRESSED_IMAGE in found:  # the same pictures twice
            jpeg = (
                topics.COMPRESSED_IMAGE.name in remap or settings.vision.images is not topics.IMAGE
            )
            del found[topics.IMAGE if jpeg else topics.COMPRESSED_IMAGE]
        transport = "compressed" if topics.COMPRESSED_IMAGE in found else "raw"
        given = {"chassis.can.interface": REPLAY, "vision.image_transport": transport}
        self._host = host = Lockstep([CHASSIS, VISION], with_values(settings, given))
        host.tap(topics.DETECTIONS, self.observations.append)
        if topics.CHASSIS_CAN in found:
            host.tap(topics.ODOM, self.computed.append)
        for topic, value in bag.read({name: topic for topic, name in found.items()}):
            if topic is topics.ODOM:
                self.recorded.append(value)
                host.publish(topics.RECORDED_ODOM, value)
            if topic is topics.CHASSIS_CAN:
                host.runners["chassis"].replay(value)
            elif topic is not topics.ODOM or topics.CHASSIS_CAN not in found:
                host.publish(topic, value)
            host.step()
        self.notes = [f"{n} images were not used: {cause}" for cause, n in host.complaints.items()]
        if bag.damage:
            self.notes.append(f"read only in part: {bag.damage}")
        if not (self.track or self.observations):
            topics_held = f"its topics are {', '.join(sorted(bag.types))}; see --remap"
            cause = "; ".join(self.notes) or topics_held
            raise InputError(f"{bag.path} has no usable images, CAN frames or odometry: {cause}")

    @property
    def track(self) -> list[Odometry]:
        return self.computed or self.recorded

    def summary(self) -> list[str]:
        lines = []
        if track := self.track:
            source = (
                "from CAN frames" if self.computed else "as recorded (the bag has no CAN frames)"
            )
            length = sum(
                math.dist(a.pose.point, b.pose.point) for a, b in itertools.pairwise(track)
            )
            lines.append(
                f"Odometry {source}: {length:.2f} m in {track[-1].stamp - track[0].stamp:.1f} s."
            )
        found = sum(len(observation.detections) for observation in self.observations)
        lines.append(f"Vision: {found} detections in {len(self.observations)} images.")
        if (timing := self._host["vision"].stamp_delay).measured:
            lines.append(f"Images are stamped {timing.estimate.delay:.3f} s late.")
        return lines
