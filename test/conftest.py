import ctypes.util
import os

import cv2
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
cv2.setNumThreads(1)

# MuJoCo chooses its GL when it is imported.
if ctypes.util.find_library("OSMesa"):
    os.environ.setdefault("MUJOCO_GL", "osmesa")


def pytest_collection_modifyitems(items):
    """The whole match takes a minute. Begun last, it would leave the other cores idle."""
    items.sort(key=lambda item: not item.name.startswith("test_board_2_is_tiled_as_planned"))
