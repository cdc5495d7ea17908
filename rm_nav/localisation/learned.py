"""What the robot has learned about itself, for the other components and for its next start."""

from dataclasses import asdict, astuple, replace
from pathlib import Path

from rm_common.base import CameraMount
from rm_common.files import replacing
from rm_common.messages import Calibration, StampDelay, Traction
from rm_common.parameter_file import parameter_text
from rm_common.settings import declarations
from rm_nav.localisation.localiser import Localiser
from rm_nav.settings import LocaliserSettings

_SIGNIFICANT = 20.0  # squared standard deviations, over the mount's six numbers
_MOUNT_STEP, _SCALE_STEP = 0.003, 0.005  # m or rad, and share; less is not worth telling
_MEASURED_DELAY = 0.01  # s of sigma
_SCALES = "forward_scale", "sideways_scale", "turn_scale"


class Learned:
    def __init__(self, localiser: Localiser) -> None:
        self.stamp_delay: StampDelay | None = None
        self.traction = Traction()
        self._localiser = localiser
        self._told: Calibration | None = None
        self._mount = localiser.given.mount

    def adopt(self, mount: CameraMount) -> None:
        """Begin with what was learned before a restart."""
        if mount != self._mount:
            self._mount = mount
            self._localiser.filter.assume(replace(self._localiser.given, mount=mount))

    def news(self) -> Calibration | None:
        """A mount that was measured with care is kept, unless the images clearly refute it."""
        filter_, given = self._localiser.filter, self._localiser.given.mount
        learned, told = filter_.calibration, self._told
        if self._mount != given or filter_.surprise_of(given) > _SIGNIFICANT:
            pairs = zip(astuple(learned.mount), astuple(self._mount), strict=True)
            if max(abs(new - old) for new, old in pairs) > _MOUNT_STEP:
                self._mount = CameraMount(**_allowed(CameraMount(), asdict(learned.mount)))
        if (
            told is not None
            and told.mount == self._mount
            and all(abs(getattr(learned, s) - getattr(told, s)) < _SCALE_STEP for s in _SCALES)
        ):
            return None
        self._told = replace(learned, mount=self._mount)
        return self._told

    def values(self) -> dict[str, float]:
        """By the names of the settings. What has not been measured is left out."""
        learned = self._localiser.filter.calibration
        scales = _allowed(LocaliserSettings(), {name: getattr(learned, name) for name in _SCALES})
        values = {f"robot.camera.{name}": value for name, value in asdict(self._mount).items()}
        values |= {f"localiser.{name}": value for name, value in scales.items()}
        if self.stamp_delay is not None and self.stamp_delay.sigma < _MEASURED_DELAY:
            values["vision.stamp_delay"] = self.stamp_delay.delay
        if grip := self.traction.grip:
            values["chassis.grip"] = grip
        return {name: round(value, 4) for name, value in values.items()}

    def save(self, file: str) -> Path:
        path = Path(file).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(parameter_text(self.values()), "utf-8")
        return path


def _allowed(group: object, values: dict[str, float]) -> dict[str, float]:
    """Each within the range of its setting."""
    limits = {name: each.limits for name, each in declarations(group).items() if each.limits}
    return {name: min(max(v, limits[name][0]), limits[name][1]) for name, v in values.items()}
