"""The detector on real photos, and the power model on real bench logs, both from RM_DATA."""

import argparse

import pytest

from rm_cli.benchmarks import CHECKOUT, data_folder

# These tests print their figures. The photos' first line is as taken, and the others are tinted.
_TESTS = (
    "vision/test_photos.py",
    "chassis/test_driving.py::test_the_power_model_fits_the_bench_logs",
)


def run(_: argparse.Namespace) -> None:
    data_folder("photos")
    pytest.main(["--quiet", "--capture=no", *(f"{CHECKOUT}/test/{name}" for name in _TESTS)])
