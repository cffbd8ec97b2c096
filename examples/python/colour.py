"""The jigsaw edge measure `colour-difference` in NumPy. Name it in an experiment as `colour.py`."""

import numpy as np
from numpy.typing import NDArray


def dissimilarity(sides: NDArray[np.float32]) -> NDArray[np.float64]:
    """The logarithm of the mean squared RGB difference across each join."""
    count, _, length, _ = sides.shape
    # Single precision would lose small differences in the subtraction below.
    edges = sides[:, 0].astype(np.float64)
    own, mates = edges.reshape(count, -1), edges[:, ::-1].reshape(count, -1)
    squares = (own * own).sum(axis=1)
    # |a - b|^2 = |a|^2 + |b|^2 - 2ab, which needs no array larger than the result.
    errors = squares[:, None] + squares - 2 * own @ mates.T
    costs: NDArray[np.float64] = np.log(errors / length + 0.5)
    return costs
