"""Runs and times puzzlebench, and prints tables."""

import csv
import json
import os
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CORPORA = Path(__file__).resolve().parents[2] / "corpora"
# A row of runs.csv.
Run = dict[str, str]
Arguments = Sequence[object]


@dataclass(frozen=True)
class Call:
    """A whole process, with its start and the reading of its input."""

    output: str
    seconds: float
    cpu_seconds: float
    peak_mib: float

    @property
    def json(self) -> Any:
        return json.loads(self.output)


@dataclass(frozen=True)
class Program:
    path: Path
    scratch: Path
    jobs: int

    def call(self, *arguments: object) -> Call:
        """Exit status 1 is a negative answer, which is measured like any other."""
        command = [str(it) for it in (self.path, *arguments)]
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            started = time.perf_counter()
            process = subprocess.Popen(command, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode not in (0, 1):
                raise SystemExit(f"{' '.join(command)} failed:\n{errors.read()}")
            return Call(output.read(), seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def calls(self, commands: Iterable[Arguments]) -> list[Call]:
        with ThreadPoolExecutor(self.jobs) as pool:
            return list(pool.map(lambda arguments: self.call(*arguments), commands))

    def batch(self, suites: str, jobs: int | None = None) -> tuple[Path, Call]:
        """Runs the suites of an experiment, without the default charts."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / "e.toml").write_text(f"{suites}\n[report]\ndefaults = false\n")
        call = self.call("run", folder / "e.toml", "--out", folder / "out", "--jobs", jobs or self.jobs)
        return folder / "out", call

    def runs(self, suites: str) -> list[Run]:
        with (self.batch(suites)[0] / "runs.csv").open(newline="") as file:
            runs = list(csv.DictReader(file))
        if faults := [run for run in runs if run["status"] in ("invalid", "crashed", "bad-input")]:
            raise SystemExit(f"{faults[0]['instance']}: {faults[0]['status']}: {faults[0]['detail']}")
        return runs


def suite(domain: str, corpus: Path, *lines: str) -> str:
    # A JSON string is a TOML string too.
    head = ["[[suite]]", f'domain = "{domain}"', f"corpus = {json.dumps(str(corpus.resolve()))}"]
    return "\n".join([*head, *lines, ""])


def grouped(runs: Iterable[Run], column: str) -> dict[str, list[Run]]:
    """By the column's value. An instance on a line of a file goes with that file."""
    groups = defaultdict(list)
    for run in runs:
        groups[run[column].partition(":")[0]].append(run)
    return groups


def solved(runs: Iterable[Run]) -> list[Run]:
    return [run for run in runs if run["status"] == "solved"]


def table(title: str, header: Sequence[str], rows: Iterable[Arguments]) -> None:
    print(f"\n## {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        cells = (f"{it:.4g}" if isinstance(it, float) else str(it).replace("|", r"\|") for it in row)
        print(f"| {' | '.join(cells)} |", flush=True)
