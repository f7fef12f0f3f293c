"""Counts from two published experiments."""

import numpy as np
from numpy.typing import NDArray


def load_wolf_die() -> NDArray[np.int64]:
    """Return how often faces 1 to 6 came up in 20,000 throws of Rudolf Wolf's white die.

    The counts are from Table 1 of E. T. Jaynes, "Concentration of distributions at entropy
    maxima" (1979).
    """
    return np.array([3246, 3449, 2897, 2841, 3635, 3932], dtype=np.int64)


def load_mendel_peas() -> NDArray[np.int64]:
    """Return Mendel's counts of round yellow, wrinkled yellow, round green, wrinkled green peas.

    The counts are from G. Mendel, "Versuche über Pflanzen-Hybriden" (1866).
    """
    return np.array([315, 101, 108, 32], dtype=np.int64)
