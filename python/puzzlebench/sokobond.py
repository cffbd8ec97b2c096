"""What a Sokobond heuristic is given, and a way to make such states in a test."""

from __future__ import annotations

import os
from types import MappingProxyType

# Every run imports this module, and `typing` alone would take as long as a small search.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any, ClassVar, Literal

    Element = Literal["He", "H", "O", "N", "C"]
    Modifier = Literal["splitter", "doubler", "rotator"]

WORST = 2**30
"""The worst estimate of the built-in heuristics. Unlike with `math.inf`, the state is kept."""

Cell = tuple[int, int]
"""A row and a column, from 0. Rows count downward."""


class Atom:
    """Equal atoms are one object, which cannot be changed. They sort in reading order."""

    __slots__ = __match_args__ = ("row", "column", "element", "free_electrons", "molecule")
    _made: ClassVar[dict[object, Atom]] = {}
    row: int
    column: int
    element: Element
    free_electrons: int
    molecule: int
    """Atoms that bonds connect have the same number."""

    def __new__(cls, row: int, column: int, element: Element, free_electrons: int, molecule: int) -> Atom:  # noqa: PYI034
        atom, fields = super().__new__(cls), (row, column, element, free_electrons, molecule)
        for name, value in zip(cls.__slots__, fields, strict=True):
            object.__setattr__(atom, name, value)
        return cls._made.setdefault(fields, atom)

    def _fields(self) -> tuple[int, int, str, int, int]:
        return self.row, self.column, self.element, self.free_electrons, self.molecule

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("an atom cannot be changed, as states share it")

    def __lt__(self, other: Atom) -> bool:
        return self._fields() < other._fields()

    def __reduce__(self) -> tuple[type[Atom], tuple[object, ...]]:
        return Atom, self._fields()

    def __repr__(self) -> str:
        return f"Atom{self._fields()}"


Bond = tuple[Atom, Atom, int]
"""The upper or left atom, the other one, and the order."""


class Level:
    """What never changes. It is the same object throughout a run, so it can be a cache's key."""

    __slots__ = ("__weakref__", "floor", "modifiers", "multiple")

    def __init__(self, floor: Iterable[Cell], modifiers: Mapping[Cell, Modifier], multiple: bool) -> None:
        self.floor: frozenset[Cell] = frozenset(floor)
        self.modifiers: Mapping[Cell, Modifier] = MappingProxyType(dict(modifiers))
        """Each by the cell above and to the left of its corner."""
        self.multiple = multiple
        """Whether a won state may have several molecules."""


class State:
    """One arrangement of the atoms. It prints as a level file."""

    __slots__ = ("_bonds", "atoms", "controlled", "level", "won")

    def __init__(
        self, atoms: Iterable[Atom], controlled: Atom, bonds: Iterable[Bond], won: bool, level: Level
    ) -> None:
        self.atoms: tuple[Atom, ...] = tuple(atoms)
        """In reading order."""
        self.controlled = controlled
        self._bonds = tuple(bonds)
        self.won = won
        self.level = level

    @property
    def bonds(self) -> tuple[Bond, ...]:
        return self._bonds

    def play(self, moves: str) -> State:
        """The state after some of the moves U, L, R and D. An illegal one is a `ValueError`."""
        return _shown(["-", moves], str(self), self.level)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> object:
        return self.atoms, self.controlled, self.bonds

    def __repr__(self) -> str:
        floor = self.level.floor
        rows, columns = (max(cell[axis] for cell in floor) + 2 for axis in (0, 1))
        grid = [[" "] * (2 * columns - 1) for _ in range(2 * rows - 1)]
        for row in range(rows):
            grid[2 * row][::2] = ["-" if (row, column) in floor else "x" for column in range(columns)]
        for (row, column), modifier in self.level.modifiers.items():
            if row + 1 < rows and column + 1 < columns:
                grid[2 * row + 1][2 * column + 1] = {"splitter": "/", "doubler": "+", "rotator": "@"}[
                    modifier
                ]
        for atom in self.atoms:
            letter = atom.element[-1]
            grid[2 * atom.row][2 * atom.column] = (
                letter.upper() if atom == self.controlled else letter.lower()
            )
        for first, second, order in self.bonds:
            grid[first.row + second.row][first.column + second.column] = str(order)
        header = "v2 multiple" if self.level.multiple else "v2"
        return "\n".join([header] + ["".join(line).rstrip() for line in grid])


def load_level(path: str | os.PathLike[str]) -> State:
    """The first state of a level file. One that cannot be read is a `ValueError`."""
    return _shown([os.path.abspath(path), ""], "", None)


def parse_level(text: str) -> State:
    """The same for the text of such a file, which may be indented."""
    import textwrap

    return _shown(["-", ""], textwrap.dedent(text), None)


def _level_from(fields: dict[str, Any]) -> Level:
    modifiers = {(row, column): kind for row, column, kind in fields["modifiers"]}
    return Level(((row, column) for row, column in fields["floor"]), modifiers, fields["multiple"])


def _shown(arguments: list[str], text: str, level: Level | None) -> State:
    """Asks the program, so that the rules are written only once."""
    import json
    import subprocess

    from puzzlebench._program import find_program

    command = [find_program(), "sokobond", "show", "--json", "--", *arguments]
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise ValueError(done.stderr.strip().removeprefix("error: "))
    shown = json.loads(done.stdout)
    atoms = [Atom(**fields) for fields in shown["atoms"]]
    bonds = [(atoms[first], atoms[second], order) for first, second, order in shown["bonds"]]
    return State(atoms, atoms[shown["controlled"]], bonds, shown["won"], level or _level_from(shown["level"]))
