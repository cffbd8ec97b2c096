"""A Sokobond heuristic with a setting. Name it in an experiment as `scatter.py`."""

from puzzlebench.sokobond import State


def estimate(state: State, weight: float = 1.0) -> float:
    """The steps from the controlled atom to every atom that still has a free electron."""
    me = state.controlled
    return weight * sum(
        abs(atom.row - me.row) + abs(atom.column - me.column) for atom in state.atoms if atom.free_electrons
    )
