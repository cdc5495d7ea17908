"""The `vision` node: detection, and alignment on a brick."""

import itertools
import math
import time
from typing import Any

import cv2

from rm_common import topics
from rm_common.camera import Image
from rm_common.dimensions import Dimensions
from rm_common.errors import InputError
from rm_common.messages import AlignRequest, Driver, Intrinsics, Odometry, Offset, Progress
from rm_common.ros import images
from rm_common.ros.node import OK, WARN, Health, RobotNode
from rm_drivers.serial_link import SerialLink, Status
from rm_vision.annotation import annotate
from rm_vision.calibration.stamp_delay import StampDelayEstimator
from rm_vision.detection.detector import Detector, warm_up
from rm_vision.images import check_has_colour, check_image
from rm_vision.servoing.alignment import Aligner
from rm_vision.servoing.offset import OffsetFinder
from rm_vision.settings import VisionSettings

_STALE = 1.0  # s
_LINK_HEARTBEAT = 0.1  # s between frames while there are no images


class VisionNode(RobotNode[VisionSettings]):
    NAME = "vision"

    def __init__(self, **options: Any) -> None:
        super().__init__(VisionSettings(), **options)
        cv2.setNumThreads(1)  # on images this small, threads cost more than they save
        self._robot = self.declare_group(Dimensions(), "robot.")
        self._intrinsics: Intrinsics | None = None
        self._detector: Detector | None = None
        self._aligner = Aligner(self._robot.lift.reach, self.settings.align)
        self._stamp_delay = StampDelayEstimator()
        self._offsets = OffsetFinder(self._robot.lift.reach, self.settings.align)
        link = self.settings.link
        self._link = SerialLink(link.port, link.baud_rate) if link.port else None
        self._odometry_stamp = self._last_image = -math.inf
        self._frames = 0
        self._told: Progress | None = None
        self._detections = self.outlet(topics.DETECTIONS)
        self._tell_delay = self.outlet(topics.STAMP_DELAY)
        self._debug_image = self.outlet(images.DEBUG_IMAGE)
        self._drive = self.outlet(topics.DRIVE[Driver.ALIGNMENT])
        self._align_state = self.outlet(topics.ALIGN_STATE)
        image = images.IMAGE if self.settings.image_transport == "raw" else images.COMPRESSED_IMAGE
        lossless = self.settings.reliable_images
        self.listen(image, self._see, depth=10 if lossless else 1, best_effort=not lossless)
        self.listen(topics.CAMERA_INFO, self._set_intrinsics, depth=1)
        self.listen(topics.ODOM, self._steer)
        self.listen(topics.ALIGN_REQUEST, self._request)
        self.listen(topics.ESTOP, lambda pressed: pressed and self._cancel())
        # Negative numbers, so that the mission never takes a service's outcome for its own.
        self._service_numbers = itertools.count(-1, -1)
        self.serve("align/start", self._start)
        self.serve("align/cancel", self._cancel)
        self.every(_STALE, self._check_odometry)
        if self._link:
            self.every(_LINK_HEARTBEAT, self._check_images)
        warm_up()
        self._tell()

    def destroy_node(self) -> None:
        if self._link:
            self._link.close()
        super().destroy_node()

    def configure(self, settings: VisionSettings) -> None:
        self._aligner.settings = self._offsets.settings = settings.align
        self._detector = None

    def health(self) -> Health:
        timing = self._stamp_delay
        figures: dict[str, object] = {
            "images": self._frames,
            "stamp delay [s]": timing.estimate.delay,
            "stamp delay sigma [s]": timing.estimate.sigma,
        }
        if time.monotonic() - self._last_image > _STALE:
            return WARN, "no images arrive from the camera", figures
        return WARN if timing.problem else OK, timing.problem or "detecting", figures

    def _set_intrinsics(self, intrinsics: Intrinsics) -> None:
        if intrinsics != self._intrinsics:
            self._intrinsics, self._detector = intrinsics, None

    def _see(self, picture: tuple[float, Image]) -> None:
        (stamp, image), lens = picture, self._intrinsics
        if lens is None:
            raise InputError("there is no calibrated camera_info yet")
        check_image(image, lens)
        check_has_colour(image)
        self._detector = self._detector or Detector(self._robot.camera, lens, self.settings)
        as_stamped = self._detector.observe(stamp, image)
        observation = self._stamp_delay.at_exposure(as_stamped)
        self._frames, self._last_image = self._frames + 1, time.monotonic()
        self._tell_delay(self._stamp_delay.estimate)
        self._detections(observation)
        self._aligner.add_observation(observation)
        if self._link:
            self._send(self._offsets.update(as_stamped) or Status.NO_BRICK)
        if self._debug_image.wanted:
            self._debug_image((stamp, annotate(image, observation)))

    def _check_images(self) -> None:
        if time.monotonic() - self._last_image > self.settings.align.image_timeout:
            self._send(Status.NO_IMAGES)

    def _send(self, sight: Offset | Status) -> None:
        if self._link and (fault := self._link.send(self.now(), sight)):
            self.complain("serial link", fault)

    def _steer(self, odometry: Odometry) -> None:
        """The aligner runs on the odometry's beat."""
        if odometry.stamp < self._odometry_stamp:
            self._cancel()  # a bag has looped
        self._odometry_stamp = odometry.stamp
        self._stamp_delay.add_odometry(odometry)
        self._aligner.add_odometry(odometry)
        if (command := self._aligner.step(odometry.stamp)) is not None:
            self._drive((command.stamp, command.twist))
        self._tell()

    def _check_odometry(self) -> None:
        if abs(self.now() - self._odometry_stamp) > _STALE:
            self._cancel()

    def _request(self, request: AlignRequest) -> None:
        self._aligner.request(request, self._odometry_stamp)
        self._tell()

    def _start(self) -> str:
        if abs(self.now() - self._odometry_stamp) > _STALE:
            return "no odometry arrives from the chassis"
        self._request(AlignRequest(next(self._service_numbers), self.settings.align.wanted))
        return ""

    def _cancel(self) -> str:
        self._request(AlignRequest(0, None, cancel=True))
        return ""

    def _tell(self) -> None:
        if self._aligner.progress != self._told:
            self._told = self._aligner.progress
            self._align_state(self._told)
