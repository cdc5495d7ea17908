"""The `vision` component: detection, alignment on a brick, and the pose of a pile."""

import math
from dataclasses import replace

from rm_common import topics
from rm_common.base import CameraMount
from rm_common.camera import Image
from rm_common.dimensions import Dimensions
from rm_common.errors import InputError
from rm_common.lenses import lens_for
from rm_common.messages import (
    AlignRequest,
    Calibration,
    Driver,
    Intrinsics,
    LookRequest,
    Observation,
    Odometry,
    Offset,
    Progress,
)
from rm_common.runtime.component import (
    OK,
    WARN,
    Component,
    Health,
    Host,
    Reply,
    Throttle,
    goal_id,
    reply,
)
from rm_common.settings import declarations
from rm_vision.annotation import draw_boxes
from rm_vision.calibration.stamp_delay import StampDelayEstimator
from rm_vision.detection.detector import Detector
from rm_vision.given_detections import GivenDetections, tidied
from rm_vision.images import check_has_colour, check_image
from rm_vision.servoing.alignment import Aligner
from rm_vision.servoing.offset import OffsetFinder
from rm_vision.servoing.pile_locator import PileLocator
from rm_vision.settings import VisionSettings

_STALE = 1.0  # s


class Vision(Component[VisionSettings]):
    def __init__(self, host: Host, settings: VisionSettings, robot: Dimensions) -> None:
        super().__init__(host, settings)
        self.aligner = Aligner(robot.lift.reach, settings.align)
        self.stamp_delay = StampDelayEstimator(settings.stamp_delay)
        self.offset: Offset | None = None  # in the latest image, for the serial link
        self._offsets = OffsetFinder(robot.lift.reach, settings.align)
        self._mount = self._given_mount = robot.camera
        self._calibration: Intrinsics | None = None
        self._lens: Intrinsics | None = None
        self._shape: tuple[int, ...] = ()  # of the latest image
        self._detector: Detector | None = None
        self._piles: PileLocator | None = None
        self._frames, self._last_image, self._last_found = 0, -math.inf, -math.inf
        self._given, self._has_lines = GivenDetections(), True
        self._told: Progress | None = None
        self._detections = host.outlet(topics.DETECTIONS)
        self._markers = host.outlet(topics.DETECTION_MARKERS)
        self._drawing = Throttle(topics.DETECTION_MARKERS)
        self._tell_mount = host.outlet(topics.MOUNT)
        self._tell_delay = host.outlet(topics.STAMP_DELAY)
        self._debug_image = host.outlet(topics.DEBUG_IMAGE)
        self._drive = host.outlet(topics.DRIVE[Driver.ALIGNMENT])
        self._align_state = host.outlet(topics.ALIGN_STATE)
        self._pile_pose = host.outlet(topics.PILE_POSE)
        lossless = settings.reliable_images
        host.listen(settings.images, self._see, 10 if lossless else 1, lossy=not lossless)
        if not settings.detector:
            host.listen(topics.GIVEN_DETECTIONS, self._take_given)
        host.listen(topics.CAMERA_INFO, self._set_lens, depth=1)
        host.listen(topics.CALIBRATION, self._set_mount, depth=1)
        host.listen(topics.ODOM, self._add_odometry)
        host.listen(topics.ALIGN_REQUEST, self._request)
        host.listen(topics.PILE_REQUEST, self._look)
        host.listen(topics.ESTOP, lambda pressed: pressed and self._cancel())
        host.serve("align/start", self._start)
        host.serve("align/cancel", self._cancel)
        self._tell_mount(self._mount)
        self._tell()

    def step(self) -> None:
        if (command := self.aligner.step(self.now)) is not None:
            self._drive((command.stamp, command.twist))
        self._tell()

    def configure(self, settings: VisionSettings) -> None:
        super().configure(settings)
        self.aligner.settings = self._offsets.settings = settings.align
        self._fit_lens()

    def halt(self, reason: str) -> None:
        self._cancel()

    def health(self) -> Health:
        timing = self.stamp_delay
        figures: dict[str, object] = {
            "images": self._frames,
            "stamp delay [s]": timing.estimate.delay,
            "stamp delay sigma [s]": timing.estimate.sigma,
        }
        if abs(self.host.now() - self._last_image) > _STALE:
            return WARN, "no images arrive from the camera", figures
        if abs(self.host.now() - self._last_found) > _STALE:
            return WARN, f"nothing arrives on {topics.GIVEN_DETECTIONS.name}", figures
        if not self._has_lines:
            return WARN, "the detections are late, or do not have their image's stamp", figures
        return WARN if timing.problem else OK, timing.problem or "detecting", figures

    def _set_lens(self, info: tuple[float, Intrinsics]) -> None:
        self._calibration = info[1]
        self._choose_lens(self._shape)

    def _choose_lens(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        if self._calibration is not None:
            lens = lens_for(self._calibration, shape, self.settings.rectified)
            if lens != self._lens:
                self._lens = lens
                self._fit_lens()

    def _set_mount(self, calibration: Calibration) -> None:
        if (mount := _checked(calibration.mount, "the learned camera")) != self._mount:
            self._mount = mount
            self._tell_mount(mount)
            if self._detector is not None and self._piles is not None:
                self._detector.set_mount(mount)
                self._piles.view.set_mount(mount)

    def _fit_lens(self) -> None:
        if self._lens is not None:
            self._detector = Detector(self._mount, self._lens, self.settings)
            self._piles = PileLocator(self._mount, self._lens, self.settings.colours)

    def _see(self, picture: tuple[float, Image]) -> None:
        stamp, image = picture
        self._choose_lens(image.shape)
        if self._detector is None or self._piles is None:
            raise InputError("there is no calibrated camera_info yet")
        check_image(image, self._lens)
        check_has_colour(image)
        self._frames, self._last_image = self._frames + 1, self.host.now()
        if self.settings.detector:
            learned = None if self._mount == self._given_mount else self._mount
            self._pass_on(replace(self._detector.observe(stamp, image), mount=learned), image)
        else:
            self._given.add_picture(picture)

    def _take_given(self, observation: Observation) -> None:
        """The localiser needs grid lines too, seen through the same mount."""
        observation = tidied(observation, self.settings.min_confidence)
        mount = _checked(observation.mount or self._given_mount, "mount")
        image = self._given.image_for(observation)
        self._has_lines = bool(observation.line_points) or image is not None
        if image is not None and self._detector is not None and not observation.line_points:
            if mount != self._detector.mount:
                self._detector.set_mount(mount)
            observation = replace(observation, line_points=self._detector.line_points(image))
        self._pass_on(observation, image)

    def _pass_on(self, as_stamped: Observation, image: Image | None) -> None:
        observation, self._last_found = self.stamp_delay.at_exposure(as_stamped), self.host.now()
        self._tell_delay(self.stamp_delay.estimate)
        self._detections(observation)
        self.aligner.add_observation(observation)
        if self.settings.link.port:
            self.offset = self._offsets.update(as_stamped)
        drawing = self._drawing.due(as_stamped.stamp)
        if drawing and self._markers.wanted:
            self._markers(observation)
        if image is None or self._piles is None:
            return
        if (sighting := self._piles.add_image(observation.stamp, image)) is not None:
            self._pile_pose(sighting)
        if drawing and self._debug_image.wanted:
            rejected = self._detector.rejections() if self._detector else []
            drawn = draw_boxes(image, observation.detections, rejected)
            self._debug_image((as_stamped.stamp, drawn))

    def _add_odometry(self, odometry: Odometry) -> None:
        self.stamp_delay.add_odometry(odometry)
        self.aligner.add_odometry(odometry)
        if self._piles is not None:
            self._piles.add_odometry(odometry)

    def _look(self, request: LookRequest) -> None:
        if self._piles is not None:
            self._piles.request(request)

    def _request(self, request: AlignRequest) -> None:
        colour = request.colour or self.settings.align.wanted
        self.aligner.request(replace(request, colour=colour), self.now)
        self._tell()

    def _start(self) -> Reply:
        if not self.has_beat:
            return reply("no odometry arrives from the chassis")
        self._request(AlignRequest(goal_id(), None))
        return reply()

    def _cancel(self) -> Reply:
        self._request(AlignRequest(0, None, cancel=True))
        return reply()

    def _tell(self) -> None:
        if self.aligner.progress != self._told:
            self._told = self.aligner.progress
            self._align_state(self._told)


def _checked(mount: CameraMount, name: str) -> CameraMount:
    for part, declared in declarations(mount).items():
        declared.check(f"{name}.{part}", getattr(mount, part))
    return mount
