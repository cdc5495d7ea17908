"""Close pictures of the steps of building and dismantling."""

from pathlib import Path

import cv2
import numpy as np

from rm_arm.phases import Phase
from rm_common import topics
from rm_common.camera import Image
from rm_common.messages import Intrinsics
from rm_sim.devices.camera import VIEW_RANGE, Viewpoint
from rm_sim.matches.trial import Moment, Trial
from rm_sim.rendering.gl_renderer import Lighting
from rm_sim.reports.pictures import captioned, look_at

_LENS = Intrinsics(800, 640, 1000.0, 1000.0, 399.5, 319.5)
_PANEL = (400, 320)
_EYE, _AIM = (1.15, -0.55, 0.7), (0.33, 0.0, 0.2)  # in `base_link`
_WIDE = 0.2  # m between the jaws
_PRISED = 0.45  # rad of the lift, with the first brick clear of the castle


class DocsPictures:
    """A step's picture is of the first moment that fits it."""

    def __init__(self, trial: Trial) -> None:
        self._trial, self._pictures = trial, dict[str, Image]()
        self._viewpoint = Viewpoint(trial.match.world, _LENS, VIEW_RANGE, Lighting())
        trial.on_moment = self._watch

    def save(self, file: Path) -> None:
        panels = [captioned(picture, step) for step, picture in self._pictures.items()]
        file.write_bytes(cv2.imencode(file.suffix or ".png", np.hstack(panels))[1].tobytes())

    def _watch(self, moment: Moment) -> None:
        arm = self._trial.host.latest[topics.ARM_STATE]
        building, top = moment.moves_done == 0, arm.lift_angle > 0.0
        if building and top and not moment.aboard and arm.phase == Phase.RELEASING.value:
            self._take("2. Squeeze it flush" if arm.jaw_gap > _WIDE else "1. Lay it with a gap")
        elif arm.holding and arm.jaw_gap > _WIDE and arm.lift_angle > _PRISED:
            self._take("3. Take one off by its ends")

    def _take(self, step: str) -> None:
        if step not in self._pictures:
            picture = look_at(self._viewpoint, self._trial.referee.robots.robot_pose(), _EYE, _AIM)
            self._pictures[step] = np.asarray(
                cv2.resize(picture, _PANEL, interpolation=cv2.INTER_AREA)
            )
