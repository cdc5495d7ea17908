"""Settings of the detector and the alignment loop."""

from dataclasses import dataclass, field

from rm_common import topics
from rm_common.approach import FinalApproach
from rm_common.camera import Image
from rm_common.field import Colour
from rm_common.settings import setting

_HUES = (0.0, 360.0)
_COLOUR_NAMES = tuple(colour.value for colour in Colour)


@dataclass(frozen=True)
class ColourSettings:
    blue_hue: float = setting(220.0, "°", "Hue of blue bricks", _HUES)
    green_hue: float = setting(135.0, "°", "Hue of green bricks", _HUES)
    red_hue: float = setting(0.0, "°", "Hue of red bricks", _HUES)
    yellow_hue: float = setting(56.0, "°", "Hue of yellow bricks", _HUES)
    hue_tolerance: float = setting(45.0, "°", "How far a pixel's hue may be off", (2.0, 60.0))
    min_saturation: float = setting(0.27, "", "Less saturated pixels are grey", (0.0, 1.0))
    warm_saturation: float = setting(
        0.6, "", "The same for the hues of wood and skin, from 14° to 38°", (0.0, 1.0)
    )
    min_chroma: float = setting(
        0.04, "", "Least saturation times value; below it, colour is noise", (0.0, 1.0)
    )
    dark_brick: str = setting(
        "none", "", "The colour of bricks that look black", choices=("none", *_COLOUR_NAMES)
    )
    darkness: float = setting(
        0.3, "", "Those are at most this share of the picture's brightness", (0.02, 0.6)
    )


@dataclass(frozen=True)
class AlignSettings(FinalApproach):
    colour: str = setting(
        "any",
        "",
        "What `align/start` and the link seek",
        choices=("any", *_COLOUR_NAMES),
    )
    search_radius: float = setting(
        0.14, "m", "How far the brick may be from where it was expected", (0.02, 1.0)
    )
    lost_timeout: float = setting(0.6, "s", "How long the brick may go unseen", (0.1, 5.0))
    image_timeout: float = setting(0.4, "s", "Longest gap between two images", (0.05, 5.0))
    timeout: float = setting(5.0, "s", "Longest that lining up may take", (0.5, 60.0))

    @property
    def wanted(self) -> Colour | None:
        return None if self.colour == "any" else Colour(self.colour)


@dataclass(frozen=True)
class LinkSettings:
    port: str = setting("", "", "Serial port for the offset to a brick; empty for none", live=False)
    baud_rate: int = setting(115200, "Bd", "Its speed", (9600, 4_000_000), live=False)


@dataclass(frozen=True)
class CameraSettings:
    image_transport: str = setting(
        "raw", "", "Which of the camera's topics to read", choices=("raw", "compressed"), live=False
    )
    rectified: bool = setting(
        False, "", "The images are undistorted, though their name lacks `image_rect`", live=False
    )
    reliable_images: bool = setting(
        False, "", "Lose no image; the camera must then publish reliably", live=False
    )

    @property
    def images(self) -> topics.Topic[tuple[float, Image]]:
        return topics.IMAGE if self.image_transport == "raw" else topics.COMPRESSED_IMAGE


@dataclass(frozen=True)
class VisionSettings(CameraSettings):
    stamp_delay: float = setting(
        0.06, "s", "First guess at how late images are stamped", (-0.02, 0.22), live=False
    )
    detector: bool = setting(
        True, "", "Find bricks and castles; if false, read `detector/detections`", live=False
    )
    colours: ColourSettings = field(default_factory=ColourSettings)
    align: AlignSettings = field(default_factory=AlignSettings)
    link: LinkSettings = field(default_factory=LinkSettings)
    min_confidence: float = setting(0.45, "", "Less certain things are not reported", (0.2, 1.0))
    max_range: float = setting(1.6, "m", "Things farther from the lens are not sought", (0.3, 4.0))
    line_darkness: float = setting(
        0.92, "", "A grid line is at most this share of the floor's brightness", (0.1, 0.95)
    )
