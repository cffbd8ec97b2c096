"""What an edge measure is given, and what it returns."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Sides: TypeAlias = NDArray[np.float32]
"""sRGB from 0 to 255, by side, depth, place and channel. Side `4 * n + k` is side `k` of piece `n`,
clockwise. Depth 0 is the outermost line. Each line runs clockwise, so a mate's runs the other way."""

Costs: TypeAlias = NDArray[np.floating]
"""A row and a column for each side. Lower fits better."""
