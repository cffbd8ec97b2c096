"""A Sokobond heuristic: it estimates how many moves are left from a state."""

from puzzlebench.sokobond import State


def estimate(state: State) -> float:
    """The distance from the controlled atom to the farthest atom that can still bond."""
    me = state.controlled
    unfinished = [atom for atom in state.atoms if atom.free_electrons]
    return max((abs(atom.row - me.row) + abs(atom.column - me.column) for atom in unfinished), default=0)
