"""The figures of Brickoku. The seeds draw puzzles on which no setting was tuned."""

import tempfile
from collections.abc import Iterable
from itertools import product
from pathlib import Path

from .program import CORPORA, Program, grouped, solved, suite, table


def measure(program: Program, title: str, corpus: Path) -> None:
    runs = program.runs(suite("brickoku", corpus, 'algorithms = ["portfolio"]', 'limits.time = "10s"'))
    rows = [
        [name, len(own), len(solved(own)), sum(float(run["cpu_seconds"]) for run in own)]
        for name, own in grouped(runs, "instance").items()
    ]
    table(title, ["file", "puzzles", "solved", "CPU s of all"], rows)


def generated(program: Program, seed: int, count: int, recipes: Iterable[tuple[str, int]]) -> Path:
    folder = Path(tempfile.mkdtemp(dir=program.scratch))
    for family, bricks in recipes:
        flags = ["--seed", seed, "--family", family, "--bricks", bricks, "--count", count]
        puzzles = program.call("brickoku", "generate", *flags, "--numbers-only").output
        (folder / f"{family}-{bricks}.txt").write_text(puzzles)
    return folder


def free(program: Program) -> None:
    measure(program, "Free models, built in", CORPORA / "brickoku/large")
    fresh = generated(program, 20261225, 20, product(["free"], [30, 40, 60, 100]))
    measure(program, "Free models, fresh", fresh)


def dense(program: Program) -> None:
    recipes = [*product(["holed"], [64, 100, 172]), *product(["packed"], [60, 100, 150])]
    measure(program, "Dense models", generated(program, 20261230, 10, recipes))


def buildings(program: Program) -> None:
    recipes = product(["wall", "tower", "arch", "stairs"], [100, 150])
    measure(program, "Buildings", generated(program, 20270101, 8, recipes))


def census(program: Program) -> None:
    keys = ["models", "puzzles", "puzzles_with_one_model"]
    calls = {it: program.call("brickoku", "census", it, "--json") for it in (7, 8)}
    rows = [[bricks, *(call.json[key] for key in keys), call.cpu_seconds] for bricks, call in calls.items()]
    table("The census", ["bricks", *keys, "CPU s"], rows)
