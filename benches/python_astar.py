"""Compares a plain Python A* with puzzlebench's `astar`, both with the same Python heuristic.

    python_astar.py PROGRAM                         the comparison, on Linux; `just bench-python` runs it
    python_astar.py --solve LEVEL FILE FUNCTION     the plain search alone

The plain search knows no modifiers. Its states are the tuples that the heuristic reads, so it
converts nothing. The heuristics import `puzzlebench`, so `python/` must be on the PYTHONPATH.
"""

import csv
import ctypes
import heapq
import json
import math
import os
import resource
import runpy
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT / "corpora/sokobond/core"
HEURISTICS = [("classic.py", "manhattan"), ("scatter.py", "estimate")]
FEWEST_EXPANDED, MOST_EXPANDED = 10_000, 300_000
ROUNDS = 3
PR_SET_CHILD_SUBREAPER = 36

ELEMENTS = {"e": ("He", 0), "h": ("H", 1), "o": ("O", 2), "n": ("N", 3), "c": ("C", 4)}
# Up, left, right and down, as the program tries them.
MOVES = ((-1, 0), (0, -1), (0, 1), (1, 0))

Cell = tuple[int, int]
# The fields of an `Atom`. A plain tuple is quicker to make.
Fields = tuple[int, int, str, int, int]


class Atom(NamedTuple):
    row: int
    column: int
    element: str
    free_electrons: int
    molecule: int


class Level:
    def __init__(self, floor: frozenset[Cell], multiple: bool) -> None:
        self.floor = floor
        self.multiple = multiple
        self.modifiers: dict[Cell, str] = {}


class State(NamedTuple):
    """Without modifiers a molecule is rigid, so its single bonds need not be kept."""

    atoms: tuple[Atom, ...]
    controlled: Atom
    won: bool
    level: Level


class Result(NamedTuple):
    length: int | None
    expanded: int
    cpu_seconds: float


def read_level(path: str) -> State:
    """Reads the spaced format, without modifiers or drawn bonds."""
    header, *lines = Path(path).read_text().splitlines()
    cells = {(r, c): it for r, line in enumerate(lines[::2]) for c, it in enumerate(line[::2]) if it != "x"}
    drawn = [cell for cell, letter in cells.items() if letter != "-"]
    atoms: list[Fields] = [(*cell, *ELEMENTS[cells[cell].lower()], n) for n, cell in enumerate(drawn)]
    controlled = next(n for n, cell in enumerate(drawn) if cells[cell].isupper())
    pairs = [(a, b) for b in range(len(drawn)) for a in range(b) if math.dist(drawn[a], drawn[b]) == 1]
    bond(atoms, pairs, controlled)
    return make_state(atoms, controlled, Level(frozenset(cells), "multiple" in header), may_be_won=True)


def bond(atoms: list[Fields], pairs: list[tuple[int, int]], controlled: int) -> None:
    """Bonds the touching `pairs`: first those at the controlled molecule, then in reading order."""
    own = atoms[controlled][4]

    def rank(pair: tuple[int, int]) -> tuple[bool, list[Fields]]:
        first, second = atoms[pair[0]], atoms[pair[1]]
        return own not in (first[4], second[4]), sorted((first, second))

    for a, b in sorted(pairs, key=rank):
        if atoms[a][3] and atoms[b][3]:
            kept, merged = atoms[a][4], atoms[b][4]
            atoms[:] = [
                (row, column, element, free - (n in (a, b)), kept if molecule == merged else molecule)
                for n, (row, column, element, free, molecule) in enumerate(atoms)
            ]


def make_state(atoms: list[Fields], controlled: int, level: Level, may_be_won: bool) -> State:
    """Sorts the atoms and numbers the molecules in that order, so that equal positions are equal."""
    steered = atoms[controlled]
    atoms.sort()
    numbers: dict[int, int] = {}
    new = tuple.__new__
    ordered = tuple([new(Atom, (r, c, e, f, numbers.setdefault(m, len(numbers)))) for r, c, e, f, m in atoms])
    won = (
        may_be_won
        and not any(atom.free_electrons for atom in ordered)
        and (level.multiple or len({atom.molecule for atom in ordered if atom.element != "He"}) <= 1)
    )
    return new(State, (ordered, ordered[atoms.index(steered)], won, level))


def successors(state: State) -> Iterator[State]:
    atoms, steered, _, level = state
    floor, controlled = level.floor, atoms.index(steered)
    index_at = {(atom[0], atom[1]): n for n, atom in enumerate(atoms)}
    members: dict[int, list[int]] = {}
    for n, atom in enumerate(atoms):
        members.setdefault(atom[4], []).append(n)
    for down, right in MOVES:
        moving = members[steered[4]].copy()
        after: list[Fields] = list(atoms)
        # The list grows as molecules are pushed.
        for n in moving:
            row, column, element, free, molecule = atoms[n]
            ahead = (row + down, column + right)
            if ahead not in floor:
                break
            pushed = index_at.get(ahead)
            if pushed is not None and pushed not in moving:
                moving += members[atoms[pushed][4]]
            after[n] = (row + down, column + right, element, free, molecule)
        else:
            pairs = []
            for n in moving:
                row, column, _, free, _ = after[n]
                if free:
                    for rows, columns in MOVES:
                        other = index_at.get((row + rows, column + columns))
                        if other is not None and atoms[other][3] and other not in moving:
                            pairs.append((n, other))
            if pairs:
                bond(after, pairs, controlled)
            yield make_state(after, controlled, level, may_be_won=bool(pairs))


def astar(start: State, estimate: Callable[[State], float]) -> tuple[int | None, int]:
    """The answer's length and the states expanded. As in the program, ties go to the oldest state."""
    depths = {start: 0}
    queue = [(0.0, 0, 0, start)]
    pushed = expanded = 0
    while queue:
        _, _, depth, state = heapq.heappop(queue)
        if depth > depths[state]:
            continue
        if state.won:
            return depth, expanded
        expanded += 1
        depth += 1
        for child in successors(state):
            if depth < depths.get(child, math.inf):
                depths[child] = depth
                pushed += 1
                heapq.heappush(queue, (depth + estimate(child), pushed, depth, child))
    return None, expanded


def measure(command: list[str]) -> Result:
    """Runs a search, and counts the CPU time of all its processes."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    try:
        while True:
            os.wait()
    except ChildProcessError:
        pass
    answer = json.loads(finished.stdout or "{}")
    if answer.get("status") not in ("solved", "node-limit"):
        sys.exit(f"error: {' '.join(command)} failed: {answer}")
    return Result(answer.get("cost"), answer["expanded"], spent() - before)


def candidate_levels() -> list[str]:
    """The levels without modifiers that have enough states."""
    with (CORPUS / "known.csv").open() as file:
        large = [row["instance"] for row in csv.DictReader(file) if int(row["bfs_states"]) >= FEWEST_EXPANDED]
    return [name for name in large if not set((CORPUS / name).read_text()) & set("/+@")]


def compare_on(program: str, level: str, file: str, function: str) -> float | None:
    """Prints and returns the ratio of CPU times, unless the search is too small or too large."""
    path, source = str(CORPUS / level), str(ROOT / "examples/python" / file)
    plain_command = [sys.executable, __file__, "--solve", path, source, function]
    command = [program, "sokobond", "solve", path, "--algorithm", "astar", "--contests", "reading", "--json"]
    command += ["--heuristic", f"{source}:{function}", "--node-limit", str(MOST_EXPANDED)]
    trial = measure(command)
    if trial.length is None or trial.expanded < FEWEST_EXPANDED:
        return None
    rounds = [(measure(plain_command), measure(command)) for _ in range(ROUNDS)]
    plain, ours = (sorted(side)[ROUNDS // 2] for side in zip(*rounds, strict=True))
    if plain.length != ours.length or not math.isclose(plain.expanded, ours.expanded, rel_tol=0.05):
        sys.exit(f"error: the searches differ on {level}: {plain} against {ours}")
    ratio: float = plain.cpu_seconds / ours.cpu_seconds
    print(
        f"{level:24}{ours.expanded:9}{plain.cpu_seconds:10.3f}{ours.cpu_seconds:17.3f}{ratio:7.1f}",
        flush=True,
    )
    return ratio


def compare(program: str) -> None:
    # A process that its parent did not wait for then becomes this one's child, and is counted too.
    if sys.platform != "linux" or ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0):
        sys.exit("error: counting the CPU time of a process family needs Linux")
    # The program is to start the same Python.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    for file, function in HEURISTICS:
        print(f"{file}:{function}, median CPU time of {ROUNDS} rounds")
        print(f"{'level':24}{'expanded':>9}{'plain (s)':>10}{'puzzlebench (s)':>17}{'ratio':>7}")
        ratios = [ratio for it in candidate_levels() if (ratio := compare_on(program, it, file, function))]
        if not ratios:
            sys.exit(f"error: no level takes {FEWEST_EXPANDED} to {MOST_EXPANDED} expansions")
        print(f"geometric mean of {len(ratios)} ratios: {math.prod(ratios) ** (1 / len(ratios)):.1f}\n")


def main() -> None:
    match sys.argv[1:]:
        case ["--solve", level, file, function]:
            length, expanded = astar(read_level(level), runpy.run_path(file)[function])
            status = "unsolvable" if length is None else "solved"
            print(json.dumps({"status": status, "cost": length, "expanded": expanded}))
        case [program]:
            compare(program)
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
