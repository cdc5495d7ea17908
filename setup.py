"""Package metadata lives here because colcon cannot read a [project] table in pyproject.toml."""

from pathlib import Path

from setuptools import find_packages, setup


def files_in(folder: str) -> list[str]:
    return sorted(str(path) for path in Path(folder).iterdir() if path.is_file())


setup(
    name="rm_robot",
    version="0.1.0",
    description="A RoboMaster robot that lays coloured bricks to join castles",
    license="Apache-2.0",
    zip_safe=False,
    python_requires=">=3.10",
    packages=find_packages(include=["rm_*"]),
    package_data={"": ["py.typed"], "rm_console.phone": ["page/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/rm_robot"]),
        ("share/rm_robot", ["package.xml"]),
        ("share/rm_robot/config", files_in("config")),
        ("share/rm_robot/launch", files_in("launch")),
        # As data, the nodes land where `ros2 run` looks, and stay off a pip user's PATH.
        ("lib/rm_robot", files_in("nodes")),
    ],
    install_requires=[
        "aiohttp>=3.9",
        "cryptography>=42",
        "ifaddr>=0.2",
        "matplotlib>=3.6",
        "mujoco>=3.4",
        "numba>=0.59",
        "numpy>=1.26",
        "opencv-python-headless>=4.6.0.66",
        "pillow>=9.2",
        "pyserial>=3.5",
        "python-can>=4.3",
        "python-periphery>=2.3",
        "pyyaml>=6.0",
        "rich>=13",
        "rosbags>=0.11",
        "segno>=1.6",
    ],
    extras_require={
        # colcon runs pytest only for a package that names it here.
        "test": ["hypothesis", "packaging", "playwright", "pytest", "pytest-xdist"],
        "bench": ["playwright", "pytest", "python-sat"],
        "lint": ["import-linter", "mypy", "ruff", "types-pyserial", "types-PyYAML"],
    },
    entry_points={
        "console_scripts": ["rmbot = rm_cli.main:main"],
        "can.interface": ["rm_local = rm_drivers.local_bus:LocalBus"],
    },
)
