"""An outside solver with a parameter and a metric. `experiments/outside-python.toml` runs it.

It reads Brickoku numbers on standard input, and moves one brick at a time until its model has them.
A move that makes the numbers worse is kept with a chance that grows with the temperature.

    echo 41 3328 | python3 outside_solver.py TEMPERATURE SEED NODE_LIMIT
"""

import math
import random
import sys
from collections import Counter


def near(a, b, dz):
    return b[2] - a[2] == dz and abs(a[0] - b[0]) < 2 and abs(a[1] - b[1]) < 2


def number(brick, model):
    def side(dz):
        joined = [other for other in model if near(brick, other, dz)]
        cells = {(x + i, y + j) for x, y, _ in joined for i in (0, 1) for j in (0, 1)}
        used = [p for p in range(4) if (brick[0] + p % 2, brick[1] + p // 2) in cells]
        return len(joined), sum(1 << p for p in used)

    (above, top), (below, bottom) = side(1), side(-1)
    return above << 11 | top << 7 | bottom << 3 | below


def holds_together(model):
    reached = model[:1]
    for a in reached:
        reached += [b for b in model if b not in reached and (near(a, b, 1) or near(b, a, 1))]
    return len(reached) == len(model)


def with_a_brick(model):
    while True:
        x, y, z = random.choice(model or [(0, 0, 0)])
        new = (x + random.randint(-1, 1), y + random.randint(-1, 1), z + random.choice((-1, 1)))
        if not any(near(new, old, 0) for old in model):
            return model + [new]


def main():
    temperature, node_limit = float(sys.argv[1]), int(sys.argv[3])
    random.seed(int(sys.argv[2]))
    wanted = Counter(map(int, sys.stdin.read().split()))

    def wrong(model):
        missing = wanted - Counter(number(brick, model) for brick in model)
        return sum(missing.values()) + (not holds_together(model))

    model = []
    for _ in wanted.elements():
        model = with_a_brick(model)
    faults, expanded, uphill = wrong(model), 0, 0
    while faults and expanded < node_limit:
        expanded += 1
        moved = with_a_brick(random.sample(model, len(model) - 1))
        rise = wrong(moved) - faults
        if rise <= 0 or random.random() < math.exp(-rise / temperature):
            model, faults, uphill = moved, faults + rise, uphill + (rise > 0)

    print(f"expanded: {expanded}")
    print(f"metric uphill_moves: {uphill}")
    print("status: node-limit" if faults else "\n".join(f"{x},{y},{z}" for x, y, z in model))


main()
