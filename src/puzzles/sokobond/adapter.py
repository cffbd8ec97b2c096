"""Turns requests into Sokobond states. `script.rs` writes them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from puzzlebench.sokobond import Atom, Bond, Element, State, _level_from

ATTRIBUTES = ("atoms", "controlled", "bonds", "won", "level")
ELEMENTS: tuple[Element, ...] = ("He", "H", "O", "N", "C")


class ReceivedState(State):
    """Most heuristics never look at the bonds, so they are read only on demand."""

    __slots__ = ("words",)
    words: list[int]

    @property
    def bonds(self) -> tuple[Bond, ...]:
        if not hasattr(self, "_bonds"):
            at = {(atom.row, atom.column): atom for atom in self.atoms}
            self._bonds = tuple(
                Bond(atom, at[atom.row + down, atom.column + 1 - down], order)
                for atom, word in zip(self.atoms, self.words, strict=True)
                for down in (0, 1)
                if (order := word >> 21 + 3 * down & 7)
            )
        return self._bonds


def decoder(setup: dict[str, Any]) -> Callable[[bytes], Iterator[State]]:
    level, (top, left), step = _level_from(setup["level"]), setup["origin"], 1 + setup["atoms"]

    # States share their atoms, which are few, so that a state costs one small object.
    @cache
    def atom_of(word: int) -> Atom:
        return Atom(top + (word & 31), left + (word >> 5 & 31), ELEMENTS[word >> 10 & 7], word >> 13 & 7, word >> 16 & 31)

    def decode(request: bytes) -> Iterator[State]:
        words, new = memoryview(request).cast("I").tolist(), object.__new__
        for start in range(0, len(words), step):
            state, head = new(ReceivedState), words[start]
            state.words = own = words[start + 1 : start + step]
            state.atoms = atoms = tuple(map(atom_of, own))
            state.controlled = atoms[head & 31]
            state.won = head > 31
            state.level = level
            yield state

    return decode
