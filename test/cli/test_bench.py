import re
import sys
from pathlib import Path

import pytest

from rm_cli.main import main

ROOT = Path(__file__).parents[2]


def listed(capsys):
    assert main(["bench", "--list"]) == 0
    return dict(line.split(maxsplit=1) for line in capsys.readouterr().out.splitlines())


def test_the_docs_name_every_benchmark_and_no_other(capsys):
    docs = " ".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert set(re.findall(r"rmbot\s+bench\s+([a-z][a-z-]+)", docs)) == set(listed(capsys))


def test_every_benchmark_loads_or_says_what_it_needs(capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in listed(capsys):
        try:
            assert main(["bench", name, "--help"]) == 2
            assert f"{name} needs" in capsys.readouterr().err
        except SystemExit:
            assert f"usage: rmbot bench {name}" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["nothing", "../main", "__init__"])
def test_an_unknown_benchmark_is_refused(name, capsys):
    assert main(["bench", name]) == 2
    assert "see --list" in capsys.readouterr().err
