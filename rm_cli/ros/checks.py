"""What a launch checks before it starts anything. Each check raises InputError with the cure."""

import os
import re
import shutil
from pathlib import Path

from ament_index_python.packages import PackageNotFoundError, get_package_prefix

from rm_common.errors import InputError

_NAME = re.compile(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
# The argument that does without each package.
_WAY_AROUND = {
    "compressed_image_transport": "compressed:=false",
    "joy": "gamepad:=false",
    "rviz2": "rviz:=false",
    "v4l2_camera": "camera:=false",
}


def require(package: str, executable: str = "") -> None:
    try:
        folder = Path(get_package_prefix(package), "lib", package)
    except PackageNotFoundError:
        raise InputError(f"{package} is not installed. {_cure(package)}") from None
    if executable and not shutil.which(executable, path=folder):
        raise InputError(f"{executable} is missing from {folder}. {_cure(package)}")


def check_name(argument: str, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{argument}:= has {name!r}, which is no ROS name. Use letters, digits and "
            "underscores, and start each part with a letter"
        )


def _cure(package: str) -> str:
    if package == "rm_robot":
        return "Build the workspace again, with `python -m colcon build`"
    deb = f"ros-{os.getenv('ROS_DISTRO', '$ROS_DISTRO')}-{package.replace('_', '-')}"
    other = f", or launch with {_WAY_AROUND[package]}" if package in _WAY_AROUND else ""
    return f"Run `sudo apt install {deb}`{other}"
