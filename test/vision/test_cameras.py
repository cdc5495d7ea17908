"""Finding a camera, its lens and its pixels, whichever way a driver gives them."""

from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from rm_common import topics
from rm_common.camera import camera_matrix
from rm_common.errors import InputError
from rm_common.lenses import binned, checked_intrinsics, lens_for
from rm_common.messages import Intrinsics
from rm_common.ros.cameras import find_camera
from rm_common.ros.images import read_image
from rm_vision.calibration.lens_file import read_lens
from rm_vision.detection.view import undistort

LENS = Intrinsics(640, 480, 300.0, 310.0, 319.5, 239.5, (-0.2, 0.05))


def types_of(names):
    def kind(name):
        if "info" in name:
            return topics.CAMERA_INFO.type
        return (topics.COMPRESSED_IMAGE if "compressed" in name else topics.IMAGE).type

    return {name: kind(name) for name in names.split()}


@pytest.mark.parametrize(
    ("names", "images", "info"),
    [
        ("/image_raw /camera_info /vision/debug_image", "/image_raw", "/camera_info"),
        (
            "/c/image /c/image_rect_color /c/image_color /c/camera_info",
            "/c/image_color",
            "/c/camera_info",
        ),
        (
            "/r/color/image_raw /r/color/camera_info /r/depth/image_rect_raw /r/depth/camera_info",
            "/r/color/image_raw",
            "/r/color/camera_info",
        ),
        (
            "/camera/image_raw/compressed /rear/image_raw /rear/camera_info",
            "/camera/image_raw/compressed",
            None,
        ),
        ("/cam/rgb/image_raw /cam/camera_info", "/cam/rgb/image_raw", "/cam/camera_info"),
    ],
)
def test_the_colour_camera_is_found_with_its_own_calibration(names, images, info):
    camera = find_camera(types_of(names), None, "choose")
    assert (camera.images, camera.info) == (images, info)


def test_of_two_colour_cameras_neither_is_guessed_and_the_other_is_named():
    types = types_of("/left/image_raw /right/image_raw")
    with pytest.raises(InputError, match="choose among /left/image_raw, /right/image_raw"):
        find_camera(types, None, "choose")
    assert find_camera(types, "left/image_raw", "choose").others == ("/right/image_raw",)


def test_a_window_and_binning_keep_each_ray_and_the_size_tells_if_they_were_allowed_for():
    small = binned(LENS, (100, 40, 400, 320), (2, 4))
    assert (small.width, small.height) == (200, 80)
    assert undistort(np.array([10.0, 5.0]), small) == pytest.approx(
        undistort(np.array([120.5, 61.5]), LENS)
    )
    assert (lens_for(small, (80, 200), False), lens_for(small, (480, 640), False)) == (small, LENS)


@pytest.mark.parametrize("fisheye", [(), (0.02, -0.01), (-0.04, 0.01, -0.006, 0.001)], ids=str)
def test_a_fisheye_bends_rays_as_in_opencv_out_to_70_degrees(fisheye):
    lens = checked_intrinsics((640, 480), camera_matrix(LENS).ravel(), "equidistant", fisheye)
    rays = np.tan(np.radians(np.arange(0.0, 71.0, 5.0)))[:, None] * (0.8, -0.6)
    pixels = cv2.fisheye.distortPoints(
        rays[None], camera_matrix(LENS), np.pad(fisheye, (0, 4 - len(fisheye)))
    )
    assert np.arctan(undistort(pixels[0], lens)) == pytest.approx(np.arctan(rays), abs=0.0005)


@pytest.mark.parametrize("suffix", ["yml", "xml", "json"])
def test_a_calibration_reads_as_opencv_stores_it(tmp_path, suffix):
    storage = cv2.FileStorage(path := f"{tmp_path}/lens.{suffix}", cv2.FILE_STORAGE_WRITE)
    storage.write("image_width", 640)
    storage.write("image_height", 480)
    storage.write("cameraMatrix", camera_matrix(LENS))
    storage.write("dist_coeffs", np.array([[-0.2], [0.05], [0.0], [0.0], [0.0]]))
    storage.release()
    assert read_lens(Path(path)) == LENS


@pytest.mark.parametrize(("height", "step"), [(32, 48), (32, 72), (48, 48)])
def test_nv12_reads_however_its_rows_of_colour_are_counted(height, step):
    data = bytes([81] * 48 * 32 + [90, 240] * 24 * 16)
    header = SimpleNamespace(stamp=SimpleNamespace(sec=1, nanosec=0))
    message = SimpleNamespace(
        header=header, encoding="nv12", width=48, height=height, step=step, data=data
    )
    _, image = read_image(message)
    assert (image.shape, image[9, 9].tolist()) == ((32, 48, 3), pytest.approx([0, 0, 255], abs=2))
