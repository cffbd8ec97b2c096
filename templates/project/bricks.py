"""The rules of Brickoku, and the test that prunes the search."""

from collections import Counter
from itertools import product

Brick = tuple[int, int, int]
Model = frozenset[Brick]

# The bits of a number that say which studs are in use, on top and below.
STUDS = 0b1111 << 7 | 0b1111 << 3


def overlaps(a: Brick, b: Brick, dz: int) -> bool:
    """Whether `b` lies `dz` layers above `a`, and covers a part of it."""
    return b[2] - a[2] == dz and abs(a[0] - b[0]) < 2 and abs(a[1] - b[1]) < 2


def side(brick: Brick, model: Model, dz: int) -> tuple[int, int]:
    """How many bricks are joined to one side of `brick`, and the studs that they use."""
    joined = [other for other in model if overlaps(brick, other, dz)]
    cells = {(x + i, y + j) for x, y, _ in joined for i in (0, 1) for j in (0, 1)}
    used = [stud for stud in range(4) if (brick[0] + stud % 2, brick[1] + stud // 2) in cells]
    return len(joined), sum(1 << stud for stud in used)


def numbers(model: Model) -> Counter[int]:
    sides = ((side(brick, model, 1), side(brick, model, -1)) for brick in model)
    return Counter(above << 11 | top << 7 | bottom << 3 | below for (above, top), (below, bottom) in sides)


def neighbours(model: Model) -> list[Brick]:
    """The free places in which a further brick would be joined to the model."""
    steps = product(model, (-1, 0, 1), (-1, 0, 1), (-1, 1))
    places = {(x + dx, y + dy, z + dz) for (x, y, z), dx, dy, dz in steps}
    return sorted(place for place in places if not any(overlaps(place, brick, 0) for brick in model))


def can_grow_into(model: Model, wanted: Counter[int]) -> bool:
    """A stud that is in use stays so. Each brick therefore needs a wanted number with all its studs."""
    return all(any(number & STUDS & ~goal == 0 for goal in wanted) for number in numbers(model))
