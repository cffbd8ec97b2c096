"""The figures of jigsaws."""

from collections.abc import Sequence
from pathlib import Path
from statistics import correlation, mean

from .program import CORPORA, Program, Run, grouped, suite, table

PICTURES = CORPORA / "jigsaw/photos"
DEFAULT_SOLVER = ['algorithms = ["segments"]', 'heuristics = ["learned"]']
SEEDS = [1, 2, 3, 4, 5]
VARIANTS = ["rotations = false", "rotations = true", "jpeg = 80", "noise = 5", "wear = 1"]


def mean_of(runs: list[Run], column: str) -> float:
    return mean(float(run[column] or 0) for run in runs)


def tiles(program: Program, folder: Path, variants: Sequence[str] = VARIANTS) -> None:
    rows = []
    for variant in variants:
        runs = program.runs(
            suite("jigsaw", folder, *DEFAULT_SOLVER, f"seeds = {SEEDS}", f"variants.{variant}")
        )
        pictures = len(runs) // len(SEEDS)
        accuracy, perfect = 100 * mean_of(runs, "neighbour_accuracy"), pictures * mean_of(runs, "perfect")
        rows.append([variant, pictures, accuracy, perfect])
    table(f"Tiles of {folder.name}", ["variant", "pictures", "neighbour accuracy, %", "perfect"], rows)


def built_in_tiles(program: Program) -> None:
    tiles(program, PICTURES, VARIANTS[:2])


def scaling(program: Program) -> None:
    sizes = "variants = { pieces = [1000, 10000], rotations = [false, true] }"
    runs = program.runs(suite("jigsaw", PICTURES / "seeding.png", *DEFAULT_SOLVER, sizes))
    rows = [
        [run["variant"], run["status"], float(run["cpu_seconds"]), int(run["peak_bytes"]) / 2**20]
        for run in runs
    ]
    table("Many tiles", ["variant", "status", "CPU s", "MiB"], rows)


def ranks(values: list[float]) -> list[float]:
    """Equal values share their mean rank."""
    return [sum(it < value for it in values) + values.count(value) / 2 for value in values]


def difficulty(program: Program, folder: Path) -> None:
    solvers = ['algorithms = ["segments", "reference-player"]', 'heuristics = ["learned"]']
    runs = program.runs(suite("jigsaw", folder, *solvers, "variants.tile = [14, 28, 56]"))
    by_algorithm = grouped(sorted(runs, key=lambda run: (run["instance"], run["variant"])), "algorithm")
    wrong = ranks([1 - float(run["neighbour_accuracy"]) for run in by_algorithm["segments"]])
    rows = [
        [column, correlation(wrong, ranks([float(run[column]) for run in by_algorithm["reference-player"]]))]
        for column in ("attempts_per_piece", "pieces")
    ]
    table(f"Difficulty of {len(wrong)} puzzles", ["rating", "Spearman's, with wrong joins"], rows)


def synthetic_photos(program: Program) -> None:
    lines = [
        'algorithms = ["segments"]',
        'heuristics = ["lab-difference"]',
        "seeds = [20261225]",
        'variants = { cut = ["regular", "irregular"], pieces = 30, skew = 10, noise = 4, missing = [0, 10] }',
    ]
    rows = []
    for variant, runs in grouped(program.runs(suite("jigsaw", PICTURES, *lines)), "variant").items():
        precision = mean_of([run for run in runs if run["sure_precision"]], "sure_precision")
        rows.append([variant, 100 * mean_of(runs, "neighbour_accuracy"), 100 * precision])
    table("Synthetic photos", ["variant", "neighbour accuracy, %", "sure joins that are right, %"], rows)


def photos(program: Program, folders: list[Path]) -> None:
    calls = program.calls(
        ["jigsaw", "solve", *sorted(folder.iterdir()), "--threads", 1, "--json"] for folder in folders
    )
    rows = []
    for folder, call in zip(folders, calls, strict=True):
        result = call.json
        sure = sum(join["sure"] for join in result["joins"])
        sizes = result["pieces"], max(result["groups"], default=1)
        rows.append([folder.name, result["status"], *sizes, sure, len(result["joins"]), call.cpu_seconds])
    table("Photos", ["set", "status", "found", "largest group", "sure", "joins", "CPU s"], rows)
