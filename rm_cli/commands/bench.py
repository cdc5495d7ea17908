"""Measure the figures that the docs give. Without a name, run every benchmark (4 hours)."""

import argparse
import importlib
import subprocess
import sys

import cv2

from rm_cli import benchmarks
from rm_cli.catalogue import docstrings
from rm_common.errors import InputError

SOME_NOT_RUN = 1
_SLOW = ["vision-renders", "adviser", "console-guard", "motor-loop", "castles", "raids"]
_SLOW += ["arena", "hits", "people", "matches"]
# Two measure nothing and write files, and two need the user's photos.
_BY_NAME_ONLY = ("console-pictures", "vision-stages", "vision-photos", "armour-photos")
_NEEDS = {
    "rclpy": "source a ROS 2 installation",
    **dict.fromkeys(
        ("rig", "phone_rig", "duel_rig", "hardware"), "run it from a checkout of the source"
    ),
}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--list", action="store_true", help="only say which there are")
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument("options", nargs=argparse.REMAINDER, help="its own; see NAME --help")


def run(options: argparse.Namespace) -> int:
    texts = docstrings(benchmarks)
    order = sorted(texts, key=lambda name: _SLOW.index(name) if name in _SLOW else -1)
    summaries = {name: texts[name].partition("\n")[0] for name in order}
    if options.name is not None and not options.list:
        if options.name not in summaries:
            raise InputError(f"no benchmark {options.name!r} is installed; see --list")
        _run_one(options.name, options.options)
        return 0
    for name, summary in summaries.items():
        print(f"{name:19}{summary}")
    if options.list:
        return 0
    print("\nRunning all that measure takes about 4 hours. `rmbot bench NAME` runs one.")
    failed = []
    for name in (name for name in summaries if name not in _BY_NAME_ONLY):
        print(f"\n## {name}\n", flush=True)
        # In a process of its own, so that none finds another's threads or memory.
        if subprocess.run([sys.executable, "-m", "rm_cli", "bench", name], check=False).returncode:
            failed.append(name)
    if failed:
        print(f"\nNot measured: {', '.join(failed)}")
    return SOME_NOT_RUN if failed else 0


def _run_one(name: str, arguments: list[str]) -> None:
    sys.path.append(str(benchmarks.CHECKOUT / "test"))
    cv2.setNumThreads(1)  # figures are for one core
    try:
        module = importlib.import_module(f"{benchmarks.__name__}.{name.replace('-', '_')}")
        parser = argparse.ArgumentParser(f"rmbot bench {name}", description=module.__doc__)
        if hasattr(module, "add_options"):
            module.add_options(parser)
        module.run(parser.parse_args(arguments))
    except ModuleNotFoundError as error:
        remedy = _NEEDS.get(str(error.name), "pip install '.[bench]'")
        raise InputError(f"{name} needs {error.name}: {remedy}") from None
