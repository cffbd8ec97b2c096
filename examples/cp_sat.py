"""Brickoku by OR-Tools CP-SAT, as an outside solver. `just bench-cp-sat` installs and runs it.

The model lies in a box. Each place in it has a Boolean for each shape: a number with one of the sets
of neighbours that it can stand for. Neighbouring places must agree on their join, no cell is filled
twice, and each number is used as often as the puzzle has it. An answer in several pieces is cut off
by a clause, and the search is repeated.

The box is not known, so likely ones are tried in turn, the likeliest for longest.

    echo 41 3328 | python3 cp_sat.py SECONDS SEED THREADS
"""

import itertools
import math
import sys
import time
from collections import Counter, defaultdict

STARTED = time.monotonic()

from ortools.sat.python import cp_model  # noqa: E402 (the import takes time, which counts)

OFFSETS = list(itertools.product((-1, 0, 1), repeat=2))
CELLS = [(0, 0), (1, 0), (0, 1), (1, 1)]
STEPS = [(dx, dy, dz) for dz in (1, -1) for dx, dy in OFFSETS]
# Each try gets this share of the time that is left.
SHARE = 0.35
LEAST_SECONDS = 1.0


def arrangements():
    """For each count and mask, the sets of offsets that give it."""
    found = defaultdict(list)
    for count in range(5):
        for offsets in itertools.combinations(OFFSETS, count):
            covered = [
                1 << bit
                for bit, (x, y) in enumerate(CELLS)
                for dx, dy in offsets
                if (x - dx, y - dy) in CELLS
            ]
            if len(covered) == len(set(covered)):
                found[count, sum(covered)].append(offsets)
    return found


def shapes_of(numbers):
    """For each number, the sets of steps to its neighbours that it can stand for."""
    sides = arrangements()
    return {
        number: [
            frozenset([(*at, 1) for at in top] + [(*at, -1) for at in bottom])
            for top in sides[number >> 11, number >> 7 & 15]
            for bottom in sides[number & 7, number >> 3 & 15]
        ]
        for number in numbers
    }


def on_lattice(shapes):
    """If all layers can be staggered alike, that stagger and the shapes that keep to it."""
    for stagger in (1, 1), (1, 0), (0, 1):
        kept = {
            number: [it for it in options if all((x % 2, y % 2) == stagger for x, y, _ in it)]
            for number, options in shapes.items()
        }
        if all(kept.values()):
            return stagger, kept
    return None, shapes


def moved(place, step):
    return place[0] + step[0], place[1] + step[1], place[2] + step[2]


def box(size, stagger=None, phase=(0, 0)):
    def along(axis, z):
        first = (z + phase[axis]) % 2 * stagger[axis] if stagger else 0
        return range(first, size[axis], 2 if stagger else 1)

    return {(x, y, z) for z in range(size[2]) for x in along(0, z) for y in along(1, z)}


def lattice_boxes(copies, shapes, stagger):
    """The boxes under which the numbers are likeliest, if places are filled at random."""
    bricks = sum(copies.values())
    steps = [step for step in STEPS if (step[0] % 2, step[1] % 2) == stagger]
    bits = lambda some: sum(1 << steps.index(step) for step in some)  # noqa: E731
    patterns = [(bits(shapes[number][0]), count) for number, count in copies.items()]

    def surprise(guess):
        places = box(guess[:3], stagger, guess[3:])
        if len(places) < bricks:
            return math.inf
        full = bricks / (len(places) + 0.5)
        rooms = Counter(bits(s for s in steps if moved(at, s) in places) for at in places).items()
        total = 0
        for pattern, count in patterns:
            chance = sum(n * (1 - full) ** (room ^ pattern).bit_count() for room, n in rooms if not pattern & ~room)
            total -= count * math.log(chance * full ** pattern.bit_count() / len(places) + 1e-9)
        return total

    def nearby(guess):
        for axis, change, turn in itertools.product(range(3), range(-2, 3), (0, 1)):
            if axis == 2 or stagger[axis]:
                other = list(guess)
                other[axis] += change
                if axis < 2:
                    other[3 + axis] ^= turn
                yield tuple(other)

    cubes = ((2 * n * stagger[0] or 1, 2 * n * stagger[1] or 1, n, 0, 0) for n in itertools.count(1))
    best = next(cube for cube in cubes if surprise(cube) < math.inf)
    rated, last = {}, None
    while best != last:
        rated.update({guess: surprise(guess) for guess in nearby(best) if guess not in rated})
        last, best = best, min(rated, key=rated.get)
    ranked = sorted((guess for guess in rated if rated[guess] < math.inf), key=rated.get)
    likely = [box(guess[:3], stagger, guess[3:]) for guess in ranked[:4]]
    # A box that is too small is refuted quickly, and these hold what the others miss.
    for spare in 1, 2, 4, 8:
        size = [best[axis] + 2 * spare * grows for axis, grows in enumerate((*stagger, 1))]
        likely.append(box(size, stagger))
    return likely


def free_boxes(bricks):
    """Cubes and towers, from nearly full to mostly empty."""
    least = math.ceil((bricks * 5.6) ** (1 / 3))
    sizes = [(least + more, least + more, least + more + 1 + taller) for more in range(4) for taller in (0, least)]
    return [box(size) for size in sorted(sizes, key=math.prod)]


class Rebuilding:
    """The puzzle within one box."""

    def __init__(self, copies, shapes, places):
        self.model = model = cp_model.CpModel()
        self.filled = filled = {place: model.new_bool_var("") for place in sorted(places)}
        of_number, with_step, in_cell = defaultdict(list), defaultdict(list), defaultdict(list)
        for place in filled:
            room = {step for step in STEPS if moved(place, step) in places}
            here = []
            for number, options in shapes.items():
                for shape in options:
                    if shape <= room:
                        here.append(model.new_bool_var(""))
                        of_number[number].append(here[-1])
                        for step in shape:
                            with_step[place, step].append(here[-1])
            model.add_exactly_one([*here, ~filled[place]])
            for x, y in CELLS:
                in_cell[moved(place, (x, y, 0))].append(filled[place])
        for lower, step in itertools.product(filled, STEPS[:9]):
            upper = moved(lower, step)
            if upper in places:
                joined = model.new_bool_var("")
                model.add_bool_or([~filled[lower], ~filled[upper], joined])
                for end, way in (lower, step), (upper, tuple(-n for n in step)):
                    model.add_implication(joined, filled[end])
                    model.add_exactly_one([*with_step[end, way], ~joined])
        for sharers in in_cell.values():
            model.add_at_most_one(sharers)
        for number, count in copies.items():
            model.add(cp_model.LinearExpr.sum(of_number[number]) == count)
        model.add(cp_model.LinearExpr.sum(list(filled.values())) == sum(copies.values()))
        self.is_refuted = False

    def solve(self, solver, until):
        while time.monotonic() < until:
            solver.parameters.max_time_in_seconds = until - time.monotonic()
            status = solver.solve(self.model)
            if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
                self.is_refuted = status == cp_model.INFEASIBLE
                return None
            bricks = {place for place, is_filled in self.filled.items() if solver.value(is_filled)}
            parts = list(pieces(bricks))
            if len(parts) == 1:
                return bricks
            for part in parts:
                around = {moved(at, step) for at in part for step in STEPS} & self.filled.keys() - part
                self.model.add_bool_or([~self.filled[at] for at in part] + [self.filled[at] for at in around])
        return None


def pieces(bricks):
    left = set(bricks)
    while left:
        part = [left.pop()]
        for brick in part:
            joined = {moved(brick, step) for step in STEPS} & left
            left -= joined
            part += joined
        yield set(part)


def solvers(seed, threads):
    """Bare clause learning, which is quickest on small boxes, and then CP-SAT's whole portfolio."""
    bare, whole = cp_model.CpSolver(), cp_model.CpSolver()
    bare.parameters.cp_model_presolve = False
    bare.parameters.cp_model_probing_level = 0
    bare.parameters.symmetry_level = 0
    bare.parameters.linearization_level = 0
    whole.parameters.interleave_search = True
    for solver in bare, whole:
        solver.parameters.random_seed = seed % 2**30
        solver.parameters.num_workers = threads
    return bare, whole


def main():
    end, seed, threads = STARTED + float(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    copies = Counter(map(int, sys.stdin.read().split()))
    stagger, shapes = on_lattice(shapes_of(copies))
    boxes = lattice_boxes(copies, shapes, stagger) if stagger else free_boxes(sum(copies.values()))
    tries = [None] * len(boxes)
    while not all(it and it.is_refuted for it in tries):
        for (index, places), solver in itertools.product(enumerate(boxes), solvers(seed, threads)):
            if time.monotonic() >= end:
                return print("status: time-limit")
            tries[index] = tries[index] or Rebuilding(copies, shapes, places)
            if not tries[index].is_refuted:
                share = max((end - time.monotonic()) * SHARE, LEAST_SECONDS)
                if bricks := tries[index].solve(solver, min(end, time.monotonic() + share)):
                    return print("\n".join(f"{x},{y},{z}" for x, y, z in sorted(bricks)))
        seed += 1
    print("incomplete")


if __name__ == "__main__":
    main()
