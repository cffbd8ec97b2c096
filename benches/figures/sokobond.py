"""The figures of Sokobond."""

from pathlib import Path
from statistics import geometric_mean

from .program import CORPORA, Program, grouped, solved, suite, table

# The published lengths are for this rule.
RULE = ["--contests", "reading"]
QUICK_SECONDS = 10


def frontier(program: Program) -> None:
    shared = ['heuristics = ["assembly"]', 'limits = { time = "10s", clock = "cpu", memory = "6GiB" }']
    suites = [
        suite(
            "sokobond",
            CORPORA / "sokobond/frontier",
            f'algorithms = ["{algorithm}"]',
            f'params = {{ prune = true, leaps = "auto"{more} }}',
            *shared,
        )
        for algorithm, more in [("batch-astar", ", mirrors = true"), ("anytime", "")]
    ]
    runs = program.runs("".join(suites))
    shortest = {run["instance"]: int(run["cost"]) for run in solved(runs) if run["optimal"] == "true"}
    rows = []
    for algorithm, own in grouped(runs, "algorithm").items():
        answers = solved(own)
        ratios = [int(it["cost"]) / shortest[it["instance"]] for it in answers if it["instance"] in shortest]
        proved = sum(run["optimal"] == "true" for run in answers)
        rows.append([algorithm, len(answers), proved, len(ratios), geometric_mean(ratios), max(ratios)])
    table("Frontier", ["solver", "answers", "proved", "compared", "length over shortest", "worst"], rows)


def levels(program: Program, folder: Path) -> None:
    files = sorted(folder.glob("*.txt"))
    calls = program.calls(
        ["sokobond", "solve", file, *RULE, "--time-limit", "60s", "--json"] for file in files
    )
    quick = [call for call in calls if call.json["optimal"] and call.cpu_seconds < QUICK_SECONDS]
    total = sum(call.cpu_seconds for call in quick), sum(call.json["expanded"] for call in quick)
    header = ["levels", f"proved within {QUICK_SECONDS} s each", "CPU s of those", "expansions"]
    table("Levels", header, [[len(files), len(quick), *total]])
    slow = [
        [
            file.name,
            *(call.json[key] for key in ("cost", "optimal", "expanded")),
            call.cpu_seconds,
            call.peak_mib,
        ]
        for file, call in zip(files, calls, strict=True)
        if call.cpu_seconds > 1
    ]
    table("Levels of over a second", ["level", "moves", "proved", "expansions", "CPU s", "MiB"], slow)
