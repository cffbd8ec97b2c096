"""Finds the program `puzzlebench`."""

import os
import shutil
from importlib import metadata


def find_program() -> str:
    """The path in `PUZZLEBENCH_PROGRAM`, or else the wheel's own program, or else the one on the PATH."""
    if named := os.environ.get("PUZZLEBENCH_PROGRAM"):
        program = shutil.which(named)
        problem = f"PUZZLEBENCH_PROGRAM is {named!r}, which is not a program"
    else:
        program = _installed_program() or shutil.which("puzzlebench")
        problem = "the program `puzzlebench` was not found; put it on the PATH, or set PUZZLEBENCH_PROGRAM"
    if program is None:
        raise FileNotFoundError(problem)
    return os.path.abspath(program)


def _installed_program() -> str | None:
    """Where pip put it, which is not on the PATH unless the environment is active."""
    for distribution in metadata.distributions(name="puzzlebench"):
        for file in distribution.files or []:
            path = os.path.realpath(file.locate())
            if file.name in ("puzzlebench", "puzzlebench.exe") and os.path.isfile(path):
                return path
    return None
