"""What the harness itself costs, in wall-clock time."""

from .program import CORPORA, Program, suite, table

REPEATS = 1000


def runner(program: Program) -> None:
    level = CORPORA / "sokobond/starter/04-water.txt"
    _, repeated = program.batch(suite("sokobond", level, 'algorithms = ["bfs"]', f"repeats = {REPEATS}"), 1)
    folder = program.scratch / "quick"
    quick = program.call("run", "quick", "--out", folder, "--jobs", program.jobs)
    runs = program.call("status", folder, "--json").json["total"]
    rows = [
        [f"one of {REPEATS} short runs, with one job", repeated.seconds / REPEATS],
        [f"run quick, {runs} runs", quick.seconds],
        ["report on those", program.call("report", folder).seconds],
    ]
    table("The runner", ["command", "s"], rows)
