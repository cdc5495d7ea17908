"""The chassis and vision components, fed from a bag."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from rm_common import topics
from rm_common.errors import InputError
from rm_common.messages import Observation, Odometry
from rm_common.ros.bags import Bag
from rm_common.ros.cameras import Camera, find_camera
from rm_common.runtime.lockstep import Lockstep
from rm_common.settings import unknown, with_values
from rm_drivers.settings import REPLAY
from rm_robots.bricklayer.components import CHASSIS, VISION
from rm_sim.bricklayer.settings import AllSettings
from rm_vision.settings import CameraSettings

# What odometry and detections are made of.
_OTHERS: tuple[topics.Topic[Any], ...] = (
    *(topics.CHASSIS_CAN, topics.IMU, topics.IMU_RAW, topics.TF_STATIC, topics.ODOM),
    topics.GIVEN_DETECTIONS,
)
_INPUTS = (*_OTHERS, topics.CAMERA_INFO, topics.IMAGE, topics.COMPRESSED_IMAGE)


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


def camera_topics(
    bag: Bag, remap: Mapping[str, str], node: str, settings: CameraSettings, notes: list[str]
) -> tuple[dict[topics.Topic[Any], str], dict[str, Any]]:
    """The bag's names for the camera's topics, and the settings with which `node` reads them."""
    if (camera := _camera(bag, remap, settings.images is not topics.IMAGE, notes)) is None:
        return {}, {}
    found: dict[topics.Topic[Any], str] = {camera.kind: camera.images}
    remapped = remap.get(topics.CAMERA_INFO.name) and bag.find(topics.CAMERA_INFO, remap)
    if info := remapped or camera.info:
        found[topics.CAMERA_INFO] = info
    return found, {
        f"{node}.image_transport": "raw" if camera.kind is topics.IMAGE else "compressed",
        f"{node}.rectified": camera.rectified or settings.rectified,
    }


def _camera(
    bag: Bag, remap: Mapping[str, str], compressed: bool, notes: list[str]
) -> Camera | None:
    wanted = remap.get(topics.COMPRESSED_IMAGE.name) or remap.get(topics.IMAGE.name)
    how = f"--remap one to {topics.IMAGE.name}"
    try:
        camera = find_camera(bag.types, wanted, how, compressed)
    except InputError as error:
        if wanted:
            raise InputError(f"{bag.path}: {error}") from None
        notes.append(f"no images were read: {error}")
        return None
    if camera and camera.others and not wanted:
        notes.append(f"read {camera.images}, and not {', '.join(camera.others)}")
    if camera and camera.info is None and topics.CAMERA_INFO.name not in remap:
        cure = f"--remap one to {topics.CAMERA_INFO.name}"
        cure = cure if topics.CAMERA_INFO.type in bag.types.values() else "the bag has none"
        notes.append(f"no camera_info lies beside {camera.images}; {cure}")
    return camera


class BagRun:
    def __init__(self, bag: Bag, settings: AllSettings, remap: Mapping[str, str]) -> None:
        self.computed: list[Odometry] = []
        self.recorded: list[Odometry] = []
        self.observations: list[Observation] = []
        self.notes = [bag.oddity] if bag.oddity else []
        found = {topic: name for topic in _OTHERS if (name := bag.find(topic, remap))}
        camera, given = camera_topics(bag, remap, "vision", settings.vision, self.notes)
        found, given = found | camera, given | {"chassis.can.interface": REPLAY}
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
        self.notes += [f"{n} images were not used: {cause}" for cause, n in host.complaints.items()]
        if bag.damage:
            self.notes.append(f"read only in part: {bag.damage}")
        if not (self.track or self.observations):
            topics_held = f"its topics are {', '.join(sorted(bag.types))}; see --remap"
            empty = [f"{', '.join(bag.empty)} hold no messages"] if bag.empty else []
            cause = "; ".join([*self.notes, *empty]) or topics_held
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
