"""Importing the package, and finding and starting the program."""

import subprocess
import sys
from pathlib import Path

import puzzlebench
import pytest
from puzzlebench._program import find_program


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)


def bare_python(code):
    """Runs `code` with the package on its path, and with none of the modules that `site` imports."""
    folder = str(Path(puzzlebench.__file__).parents[1])
    return python("-S", "-c", f"import sys; sys.path.append({folder!r}); {code}")


def test_importing_the_package_imports_nothing_else():
    code = "before = set(sys.modules); import puzzlebench; print(*set(sys.modules) - before)"
    assert bare_python(code).stdout.split() == ["puzzlebench"]


def test_load_says_how_to_get_pandas():
    said = bare_python("sys.modules['pandas'] = None; import puzzlebench; puzzlebench.load('.')").stderr
    assert "pip install pandas" in said.splitlines()[-1]


def test_the_module_passes_on_arguments_output_and_exit_status(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert python("-m", "puzzlebench", "--version").stdout.startswith("puzzlebench ")
    refused = python("-m", "puzzlebench", "no such command")
    assert refused.returncode == 2
    assert "no such command" in refused.stderr


def test_a_program_that_is_named_is_used_or_refused(monkeypatch, tmp_path):
    monkeypatch.setenv("PUZZLEBENCH_PROGRAM", sys.executable)
    assert find_program() == sys.executable
    monkeypatch.setenv("PUZZLEBENCH_PROGRAM", str(tmp_path / "absent"))
    with pytest.raises(FileNotFoundError, match="absent"):
        find_program()
    assert python("-m", "puzzlebench").returncode == 2
