import re
import sys
from importlib.util import find_spec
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


def test_every_benchmark_loads_unless_it_needs_ros(capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in listed(capsys):
        if name == "motor-loop" and find_spec("rclpy") is None:
            assert main(["bench", name, "--help"]) == 2
            assert "motor-loop needs rclpy" in capsys.readouterr().err
            continue
        with pytest.raises(SystemExit):
            main(["bench", name, "--help"])
        assert f"usage: rmbot bench {name}" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["nothing", "../main", "__init__"])
def test_an_unknown_benchmark_is_refused(name, capsys):
    assert main(["bench", name]) == 2
    assert "see --list" in capsys.readouterr().err
