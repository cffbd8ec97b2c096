"""The three classic Sokobond heuristics, with the same values as the built-in ones.

Name one in an experiment as `classic.py:manhattan`. None is admissible.
"""

from puzzlebench.sokobond import WORST, Atom, State

ELECTRONS = {"He": 0, "H": 1, "O": 2, "N": 3, "C": 4}


def manhattan(state: State) -> int:
    """The distance to the nearest partner, less one."""
    if state.won:
        return 0
    hands = bonding_atoms(state)
    if not hands:
        return WORST
    partner, distance = nearest_partner(state, hands)
    return 0 if partner is None else distance - 1


def minimise_electrons(state: State) -> int:
    """The free electrons of the controlled molecule and of its nearest partner's."""
    if state.won:
        return 0
    hands = bonding_atoms(state)
    return electrons_at_hand(state, hands) if hands else WORST


def prioritise_electrons(state: State) -> int:
    """All of the level's electrons, less those that `minimise_electrons` counts."""
    if state.won:
        return 0
    hands = bonding_atoms(state)
    if not hands:
        return WORST
    return sum([ELECTRONS[atom.element] for atom in state.atoms]) - electrons_at_hand(state, hands)


def bonding_atoms(state: State) -> list[Atom]:
    """The atoms of the controlled molecule to measure from, or none if it was finished too early."""
    molecule = state.controlled.molecule
    unfinished = [atom for atom in state.atoms if atom.free_electrons and atom.molecule == molecule]
    if unfinished:
        return unfinished
    own = [atom for atom in state.atoms if atom.molecule == molecule]
    may_recover = len(own) == 1 or state.level.multiple or "splitter" in state.level.modifiers.values()
    return own if may_recover else []


def nearest_partner(state: State, hands: list[Atom]) -> tuple[Atom | None, int]:
    """The nearest atom of another molecule with a free electron, and its distance.

    Of several that are equally near, it is the first in reading order.
    """
    molecule = state.controlled.molecule
    partner, least = None, WORST
    for atom in state.atoms:
        if atom.free_electrons and atom.molecule != molecule:
            for hand in hands:
                distance = abs(atom.row - hand.row) + abs(atom.column - hand.column)
                if distance < least:
                    partner, least = atom, distance
    return partner, least


def electrons_at_hand(state: State, hands: list[Atom]) -> int:
    partner, _ = nearest_partner(state, hands)
    molecules = (state.controlled.molecule, (partner or state.controlled).molecule)
    return sum([atom.free_electrons for atom in state.atoms if atom.molecule in molecules])
