"""Solves Brickoku by depth-first search: reads the bricks' numbers, and prints where each brick goes."""

import sys
from collections import Counter

from bricks import Model, can_grow_into, neighbours, numbers


def main() -> None:
    node_limit = int(sys.argv[1])
    wanted = Counter(map(int, sys.stdin.read().split()))
    stack: list[Model] = [frozenset([(0, 0, 0)])]
    seen = set(stack)
    expanded = 0
    answer = "unsolvable"
    while stack:
        if expanded == node_limit:
            answer = "status: node-limit"
            break
        model = stack.pop()
        expanded += 1
        if numbers(model) == wanted:
            answer = "\n".join(f"{x},{y},{z}" for x, y, z in sorted(model))
            break
        if len(model) < wanted.total():
            for larger in (model | {brick} for brick in neighbours(model)):
                if larger not in seen and can_grow_into(larger, wanted):
                    seen.add(larger)
                    stack.append(larger)
    print(f"expanded: {expanded}")
    print(answer)


if __name__ == "__main__":
    main()
