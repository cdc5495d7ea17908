"""The detector on real photos, and the power model on real bench logs, both from RM_DATA."""

import argparse
import os

import pytest

from rm_cli.benchmarks import CHECKOUT
from rm_common.errors import InputError

# These tests print their figures. The photos' first line is as taken, and the others are tinted.
_TESTS = (
    "vision/test_photos.py",
    "chassis/test_driving.py::test_the_power_model_fits_the_bench_logs",
)


def add_options(parser: argparse.ArgumentParser) -> None:
    pass


def run(_: argparse.Namespace) -> None:
    if not os.getenv("RM_DATA"):
        raise InputError("set RM_DATA to the folder that holds `photos` and `hardware`")
    pytest.main(["--quiet", "--capture=no", *(f"{CHECKOUT}/test/{name}" for name in _TESTS)])
