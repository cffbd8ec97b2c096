"""These tests run the real program: the installed wheel's, or the one in PUZZLEBENCH_PROGRAM."""

import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest
from puzzlebench._program import find_program


@pytest.fixture
def repository() -> Path:
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def run_batch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Callable[[str], Path]:
    """Runs an experiment's text in `tmp_path`, and gives its results folder."""
    # A batch asks the system to stay awake, which no test may do to the real one.
    for bus in ("DBUS_SYSTEM_BUS_ADDRESS", "DBUS_SESSION_BUS_ADDRESS"):
        monkeypatch.setenv(bus, f"unix:path={tmp_path / 'no-bus'}")

    def run(experiment: str) -> Path:
        (tmp_path / "e.toml").write_text(experiment + "\n[report]\ndefaults = false\n", encoding="utf-8")
        subprocess.run([find_program(), "run", "e.toml", "--out", "out"], cwd=tmp_path, check=True)
        return tmp_path / "out"

    return run
