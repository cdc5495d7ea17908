"""The `armour` component: the gimbal's camera in, plates out."""

import math

from rm_common import topics
from rm_common.camera import Image
from rm_common.combat import Plates
from rm_common.errors import InputError
from rm_common.lenses import lens_for
from rm_common.messages import Intrinsics
from rm_common.runtime.component import OK, WARN, Component, Health, Host, Throttle
from rm_vision.armour.detector import find_plates, warm_up, with_rays
from rm_vision.armour.drawing import draw_plates
from rm_vision.armour.settings import ArmourSettings
from rm_vision.images import check_has_colour, check_image

_STALE = 1.0  # s
_DEBUG_WIDTH = 800  # pixels, at the most


class ArmourVision(Component[ArmourSettings]):
    def __init__(self, host: Host, settings: ArmourSettings) -> None:
        super().__init__(host, settings)
        self._calibration: Intrinsics | None = None
        self._images, self._last_image = 0, -math.inf
        self._plates, self._debug_image = (
            host.outlet(topics.PLATES),
            host.outlet(topics.ARMOUR_IMAGE),
        )
        self._drawing = Throttle(topics.ARMOUR_IMAGE)
        lossless = settings.reliable_images
        host.listen(settings.images, self._see, 10 if lossless else 1, lossy=not lossless)
        host.listen(topics.CAMERA_INFO, self._set_lens, depth=1)
        warm_up()

    def health(self) -> Health:
        figures: dict[str, object] = {"images": self._images}
        if abs(self.host.now() - self._last_image) > _STALE:
            return WARN, "no images arrive from the camera", figures
        return OK, "detecting", figures

    def _set_lens(self, info: tuple[float, Intrinsics]) -> None:
        self._calibration = info[1]

    def _see(self, picture: tuple[float, Image]) -> None:
        (stamp, image), settings = picture, self.settings
        if self._calibration is None:
            raise InputError("there is no calibrated camera_info yet")
        lens = lens_for(self._calibration, image.shape, settings.rectified)
        check_image(image, lens)
        check_has_colour(image)
        self._images, self._last_image = self._images + 1, self.host.now()
        plates = tuple(with_rays(plate, lens) for plate in find_plates(image, settings))
        self._plates(Plates(stamp - settings.stamp_delay, plates, lens.focal_x))
        if self._debug_image.wanted and self._drawing.due(self.host.now()):
            self._debug_image(
                (stamp, draw_plates(image, plates, math.ceil(lens.width / _DEBUG_WIDTH)))
            )
