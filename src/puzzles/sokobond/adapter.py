"""Turns requests into Sokobond states. `script.rs` writes them."""

from __future__ import annotations

from itertools import count, repeat

from puzzlebench.sokobond import Atom, Bond, State, _level_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from puzzlebench.sokobond import Element

ATTRIBUTES = ("atoms", "controlled", "bonds", "won", "level")
ELEMENTS: tuple[Element, ...] = ("He", "H", "O", "N", "C")
# The first word of a state is one of these, which no atom's word equals.
UNFINISHED, WON = 1 << 28, 1 << 29


def decoder(setup: dict[str, Any]) -> Callable[[bytes], Iterator[State]]:
    level, (top, left), atoms = _level_from(setup["level"]), setup["origin"], setup["atoms"]

    class Meanings(dict[int, object]):
        def __missing__(self, word: int) -> object:
            row, column = top + (word & 31), left + (word >> 5 & 31)
            atom = Atom(row, column, ELEMENTS[word >> 10 & 7], word >> 13 & 7, word >> 16 & 31)
            return self.setdefault(word, atom)

    class ReceivedState(State):
        """Most heuristics never look at the bonds, so they are read from the request only on demand."""

        __slots__ = ("_start", "_words")

        def __init__(
            self, won: bool, controlled: Atom, atoms: tuple[Atom, ...], words: list[int], start: int
        ) -> None:
            self.won = won
            self.controlled = controlled
            self.atoms = atoms
            self.level = level
            self._words = words
            self._start = start

        @property
        def bonds(self) -> tuple[Bond, ...]:
            if not hasattr(self, "_bonds"):
                at = {(atom.row, atom.column): atom for atom in self.atoms}
                self._bonds = tuple(
                    (atom, at[atom.row + down, atom.column + 1 - down], order)
                    for place, atom in enumerate(self.atoms, self._start)
                    for down in (0, 1)
                    if (order := self._words[place] >> 21 + 3 * down & 7)
                )
            return self._bonds

    meanings = Meanings({UNFINISHED: False, WON: True})

    def decode(request: bytes) -> Iterator[State]:
        words = memoryview(request).cast("I").tolist()
        # These iterators all draw on one, so that no loop runs in Python.
        fields: Iterator[Any] = map(meanings.__getitem__, words)
        each_atoms = zip(*[fields] * atoms, strict=True)
        return map(ReceivedState, fields, fields, each_atoms, repeat(words), count(2, 2 + atoms))

    return decode
