"""Standard input, questions, drawings and progress bars, as every command handles them."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, TypeVar

from rich.console import Console, RenderableType
from rich.progress import Progress

from rm_common.errors import InputError

Content = TypeVar("Content")


def read_file(name: str, read: Callable[[BinaryIO, str], Content]) -> Content:
    """`read` is given the stream, and its name for errors. `-` is standard input."""
    if name == "-":
        return read(sys.stdin.buffer, "standard input")
    with Path(name).open("rb") as stream:
        return read(stream, name)


def confirm(question: str) -> bool:
    """Only a typed yes is a yes."""
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        raise InputError("an answer is needed, but standard input has ended") from None


def rendered(drawing: RenderableType) -> str:
    """Left to write by itself, rich exits with 1 on a closed pipe."""
    with (console := Console()).capture() as captured:
        console.print(drawing)
    return captured.get()


def progress_bar() -> Progress:
    console = Console(stderr=True, quiet=not sys.stderr.isatty())
    return Progress(console=console, transient=True, disable=console.quiet)
