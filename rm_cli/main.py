"""Entry point of `rmbot`: parses the command line and turns bad input into one line."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from rm_cli import commands
from rm_cli.catalogue import docstrings
from rm_cli.interruption import INTERRUPTED
from rm_common.errors import InputError

BAD_INPUT = 2
PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    # colcon's wrapper sets this, and pkg_resources then demands pip's names for apt's packages.
    vars(sys.modules["__main__"]).pop("__requires__", None)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are too small for threads
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an ASCII terminal has no degree sign
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        options = _parse(arguments)
        status: int = options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except InputError as error:
        print(f"rmbot {arguments[0]}: {error}", file=sys.stderr)
        return BAD_INPUT
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"rmbot {arguments[0]}: {place}{error.strerror or error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="rmbot", description="Plan, simulate and set up the robot.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, text in docstrings(commands).items():
        own = subparsers.add_parser(name, help=text.partition("\n")[0], description=text)
        if name in arguments[:1]:
            command = importlib.import_module(f"{commands.__name__}.{name}")
            command.add_options(own)
            own.set_defaults(run=command.run)
    return parser.parse_args(arguments)
