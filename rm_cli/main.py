"""Entry point of `rmbot`: parses the command line and turns bad input into one line."""

import argparse
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import NoReturn

from rm_cli import commands
from rm_common.errors import InputError

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _Parser(prog="rmbot", description="Plan, simulate and set up the robot.")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    # Each module imports its heavy libraries inside `run`, so that --help is instant.
    for module in pkgutil.iter_modules(commands.__path__, f"{commands.__name__}."):
        command = importlib.import_module(module.name)
        command.add_parser(subparsers).set_defaults(run=command.run)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an ASCII terminal has no degree sign
    options = parser.parse_args(arguments)
    # colcon's wrapper sets this, and pkg_resources then demands pip's names for apt's packages.
    vars(sys.modules["__main__"]).pop("__requires__", None)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are too small for threads
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except InputError as error:
        print(f"rmbot {options.command}: {error}", file=sys.stderr)
        return BAD_INPUT
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"rmbot {options.command}: {place}{error.strerror or error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return status
