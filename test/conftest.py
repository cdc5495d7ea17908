import ctypes.util
import os
import signal

import cv2
import pytest
from hypothesis import settings
from phone_rig import LARGE, SMALL, Phone, chromium, find_chromium

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
cv2.setNumThreads(1)
# A shell's background job ignores Ctrl-C, and so would every process that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# MuJoCo chooses its GL when it is imported.
if ctypes.util.find_library("OSMesa"):
    os.environ.setdefault("MUJOCO_GL", "osmesa")


def pytest_collection_modifyitems(items):
    """The whole match takes a minute. Begun last, it would leave the other cores idle."""
    items.sort(key=lambda item: not item.name.startswith("test_board_2_is_tiled_as_planned"))


@pytest.fixture(scope="module")
def browser():
    if find_chromium() is None:
        give_up = pytest.fail if os.environ.get("RM_REQUIRE_BROWSER") else pytest.skip
        give_up("the browser tests need chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_phone(browser):
    """Opens phones, and checks afterwards that no script failed or reached for another site."""
    phones = []

    def open_one(link, **options):
        phones.append(Phone(browser, link, **options))
        return phones[-1]

    yield open_one
    for phone in phones:
        phone.context.close()
        assert phone.errors == []
        own = ("https://127.0.0.1:", "blob:https://127.0.0.1:")
        assert [url for url in phone.requested if not url.startswith(own)] == []


@pytest.fixture(params=[SMALL, LARGE], ids=["320", "412"])
def size(request):
    return request.param
