"""What pip installs. colcon builds from CMakeLists.txt."""

from setuptools import find_packages, setup

setup(
    name="rm_robot",
    version="0.1.0",
    description="A RoboMaster robot that lays coloured bricks to join castles",
    license="Apache-2.0",
    zip_safe=False,
    python_requires=">=3.10",
    packages=find_packages(include=["rm_*"]),
    package_data={
        "": ["py.typed"],
        "rm_common": ["interfaces/*/*"],
        "rm_console.phone": ["page/*"],
        "rm_sim.arena": ["*.yaml"],
        "rm_vision.armour": ["*.npz"],
    },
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
        "test": ["hypothesis", "packaging", "playwright", "pytest", "pytest-xdist"],
        "bench": ["playwright", "pytest", "python-sat"],
        "lint": ["import-linter", "mypy", "ruff", "types-pyserial", "types-PyYAML"],
    },
    entry_points={
        "console_scripts": ["rmbot = rm_cli.main:main"],
        "can.interface": ["rm_local = rm_drivers.local_bus:LocalBus"],
    },
)
