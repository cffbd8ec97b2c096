"""What a Brickoku heuristic is given."""

from __future__ import annotations

from typing import NamedTuple


class Faces(NamedTuple):
    """A number for each face of a brick."""

    top: int
    bottom: int


class Kind(NamedTuple):
    """The bricks that have one number, and so are interchangeable."""

    number: int
    copies: int
    joins: Faces
    """How many bricks each of them is joined to."""
    positions: Faces
    """The positions in use. The bits 1, 2, 4 and 8 are near left, near right, far left and far right."""


class Puzzle(NamedTuple):
    kinds: tuple[Kind, ...]
    """In ascending order of their numbers."""
    bricks: int


class Brick(NamedTuple):
    position: tuple[int, int, int]
    """Its x, y and z, which may be negative."""
    kind: Kind
    open_places: Faces
    """Those of the kind's positions that no brick covers yet."""
    open_joins: Faces
    """How many of the kind's joins it still lacks."""


class State(NamedTuple):
    """A partial model, whose bricks hold together and contradict no number."""

    puzzle: Puzzle
    placed: tuple[Brick, ...]
    """In the order in which they were placed. The first is at the origin."""

    @property
    def bricks_left(self) -> int:
        return self.puzzle.bricks - len(self.placed)

    @property
    def copies_left(self) -> tuple[int, ...]:
        """The bricks that are not placed yet, for each of the puzzle's kinds."""
        left = {kind.number: kind.copies for kind in self.puzzle.kinds}
        for brick in self.placed:
            left[brick.kind.number] -= 1
        return tuple(left.values())
