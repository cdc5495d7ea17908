"""`rmbot bench`: measures the figures that the docs give."""

import argparse
import importlib
import pkgutil

from rm_cli import benchmarks


def add_parser(
    commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
) -> argparse.ArgumentParser:
    parser = commands.add_parser("bench", help="measure the figures that the docs give")
    names = [module.name.replace("_", "-") for module in pkgutil.iter_modules(benchmarks.__path__)]
    parser.add_argument("name", choices=names)
    parser.add_argument("options", nargs=argparse.REMAINDER)
    return parser


def run(options: argparse.Namespace) -> int:
    module = importlib.import_module(f"{benchmarks.__name__}.{options.name.replace('-', '_')}")
    parser = argparse.ArgumentParser(f"rmbot bench {options.name}", description=module.__doc__)
    module.add_options(parser)
    module.run(parser.parse_args(options.options))
    return 0
