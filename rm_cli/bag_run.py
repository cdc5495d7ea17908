"""The real odometry and detector, fed from a bag."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from rm_chassis.chassis import Chassis
from rm_chassis.imu_mount import ImuMount
from rm_common import topics
from rm_common.camera import Image
from rm_common.can_records import split_ticks
from rm_common.errors import InputError
from rm_common.messages import CanFrame, ImuReading, Intrinsics, Observation, Odometry
from rm_common.ros import images
from rm_common.ros.bags import Bag
from rm_common.settings import unknown
from rm_sim.settings import MatchSettings
from rm_vision.calibration.stamp_delay import StampDelayEstimator
from rm_vision.detection.detector import Detector

_PICTURES = (images.IMAGE, images.COMPRESSED_IMAGE)
_IMUS = (topics.IMU, topics.IMU_RAW)
_INPUTS = (
    topics.CHASSIS_CAN,
    *_IMUS,
    topics.TF_STATIC,
    topics.ODOM,
    topics.CAMERA_INFO,
    *_PICTURES,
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
    def __init__(self, bag: Bag, settings: MatchSettings, remap: Mapping[str, str]) -> None:
        self.computed: list[Odometry] = []
        self.recorded: list[Odometry] = []
        self.observations: list[Observation] = []
        self.notes: list[str] = []
        self._settings = settings
        self._chassis = Chassis(settings.robot.base, settings.chassis)
        self._mount = ImuMount(settings.chassis.imu_up)
        self._stamp_delay = StampDelayEstimator()
        self._lens: Intrinsics | None = None
        self._detector: Detector | None = None
        self._unusable_images = 0
        handlers: dict[topics.Topic, Callable[[Any], None]] = {
            topics.CHASSIS_CAN: self._add_frames,
            **{topic: partial(self._add_imu, topic.name) for topic in _IMUS},
            topics.TF_STATIC: self._mount.add_transforms,
            topics.ODOM: self._add_recorded,
            topics.CAMERA_INFO: self._set_lens,
            **dict.fromkeys(_PICTURES, self._see),
        }
        found = {topic: name for topic in _INPUTS if (name := bag.find(topic, remap))}
        if images.IMAGE in found and images.COMPRESSED_IMAGE in found:  # the same pictures twice
            del found[
                images.IMAGE if images.COMPRESSED_IMAGE.name in remap else images.COMPRESSED_IMAGE
            ]
        for topic, value in bag.read({name: topic for topic, name in found.items()}):
            handlers[topic](value)
        if self._unusable_images:
            self.notes.append(f"{self._unusable_images} images had no camera_info of their size")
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
        if self._stamp_delay.measured:
            lines.append(f"Images are stamped {self._stamp_delay.estimate.delay:.3f} s late.")
        return lines

    def _add_frames(self, frames: list[CanFrame]) -> None:
        for now, feedback in split_ticks(frames):
            self._chassis.step(now, feedback)
        self.computed.append(self._chassis.odometry())
        self._stamp_delay.add_odometry(self.computed[-1])

    def _add_imu(self, topic: str, reading: ImuReading) -> None:
        if (sample := self._mount.sample(topic, reading)) is not None:
            self._chassis.add_imu(sample)

    def _add_recorded(self, odometry: Odometry) -> None:
        self.recorded.append(odometry)
        if not self.computed:
            self._stamp_delay.add_odometry(odometry)

    def _set_lens(self, lens: Intrinsics) -> None:
        if lens != self._lens:
            self._lens = lens
            self._detector = Detector(self._settings.robot.camera, lens, self._settings.vision)

    def _see(self, picture: tuple[float, Image]) -> None:
        (stamp, image), lens = picture, self._lens
        if lens and self._detector and image.shape[:2] == (lens.height, lens.width):
            seen = self._detector.observe(stamp, image)
            self.observations.append(self._stamp_delay.at_exposure(seen))
        else:
            self._unusable_images += 1
