"""Commands and benchmarks are found by their files, and only the one that is run is imported."""

import ast
from pathlib import Path
from types import ModuleType


def docstrings(package: ModuleType) -> dict[str, str]:
    """By each module's name on the command line. The first line is its summary."""
    files = sorted(Path(package.__path__[0]).glob("[a-z]*.py"))
    texts = (ast.get_docstring(ast.parse(file.read_bytes())) or "" for file in files)
    return {file.stem.replace("_", "-"): text for file, text in zip(files, texts, strict=True)}
