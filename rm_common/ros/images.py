"""Images to and from ROS messages, without cv_bridge, which is tied to one numpy."""

import array
from contextlib import suppress

import cv2
import numpy as np

from rm_common.camera import Image
from rm_common.errors import InputError
from rm_common.ros.convert import Context, Message, read_stamp

_JPEG_QUALITY = 90
_GREY_ENCODINGS = ("mono8", "mono16", "8UC1", "16UC1")
# Bytes a pixel, and the conversion to BGR. OpenCV names a Bayer pattern by its second row.
_ENCODINGS = {
    "bgr8": (3, None),
    "8UC3": (3, None),
    "rgb8": (3, cv2.COLOR_RGB2BGR),
    "bgra8": (4, cv2.COLOR_BGRA2BGR),
    "rgba8": (4, cv2.COLOR_RGBA2BGR),
    "yuv422": (2, cv2.COLOR_YUV2BGR_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2BGR_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2BGR_YUY2),
    "bayer_rggb8": (1, cv2.COLOR_BayerBG2BGR),
    "bayer_bggr8": (1, cv2.COLOR_BayerRG2BGR),
    "bayer_gbrg8": (1, cv2.COLOR_BayerGR2BGR),
    "bayer_grbg8": (1, cv2.COLOR_BayerGB2BGR),
    "nv12": (1, cv2.COLOR_YUV2BGR_NV12),
    "nv21": (1, cv2.COLOR_YUV2BGR_NV21),
}


def write_image(message: Message, value: tuple[float, Image], context: Context) -> None:
    stamp, image = value
    context.stamp(message, stamp, "camera_optical")
    message.height, message.width = image.shape[:2]
    message.encoding, message.step = "bgr8", 3 * message.width
    message.data = array.array("B", image.tobytes())  # rclpy would check bytes one by one


def read_image(message: Message) -> tuple[float, Image]:
    encoding = message.encoding if message.encoding in _ENCODINGS else message.encoding.lower()
    if message.encoding in _GREY_ENCODINGS:
        raise InputError(f"the image is grey ({message.encoding}), but bricks are told by colour")
    if encoding not in _ENCODINGS:
        raise InputError(
            f"the image's encoding is {message.encoding!r}, not one of {', '.join(_ENCODINGS)}"
        )
    if not (message.width and message.height):
        raise InputError("the image is empty")
    depth, conversion = _ENCODINGS[encoding]
    height, width, step, size = message.height, message.width, message.step, len(message.data)
    count = height  # of rows
    if encoding.startswith("nv"):
        # Half as many rows of colour follow. Drivers count them in `step`, in `height`, or not.
        step = width if 2 * step == 3 * width and size == height * step else step
        count = height if size == height * step else height * 3 // 2
    if not 0 < count * width * depth <= count * step == size:
        raise InputError(f"{size} bytes do not make a {width} x {height} image")
    rows = np.frombuffer(message.data, np.uint8).reshape(count, step)
    image = rows[:, : width * depth].reshape(count, width, depth)
    try:
        return read_stamp(message), _converted(image, conversion)
    except cv2.error:
        raise InputError(f"a {encoding} image cannot be {width} x {height}") from None


def _converted(image: Image, conversion: int | None) -> Image:
    return image if conversion is None else np.asarray(cv2.cvtColor(image, conversion))


def write_compressed(message: Message, value: tuple[float, Image], context: Context) -> None:
    context.stamp(message, value[0], "camera_optical")
    message.format = "bgr8; jpeg compressed bgr8"
    _, jpeg = cv2.imencode(".jpg", value[1], (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))
    message.data = array.array("B", jpeg.tobytes())


def read_compressed(message: Message) -> tuple[float, Image]:
    """The format begins with the encoding that was compressed. A Bayer mosaic comes as grey."""
    if "compressedDepth" in message.format:
        raise InputError("it is a depth image, but bricks are told by colour")
    encoding = message.format.partition(";")[0].strip()
    mosaic = (
        _ENCODINGS[encoding][1] if encoding.startswith("bayer") and encoding in _ENCODINGS else None
    )
    with suppress(cv2.error):
        data = np.frombuffer(message.data, np.uint8)
        flag = cv2.IMREAD_COLOR if mosaic is None else cv2.IMREAD_ANYCOLOR
        if (image := cv2.imdecode(data, flag)) is not None:
            return read_stamp(message), _converted(
                np.asarray(image), mosaic if image.ndim == 2 else None
            )
    raise InputError(f"the compressed image ({message.format!r}) cannot be decoded")
