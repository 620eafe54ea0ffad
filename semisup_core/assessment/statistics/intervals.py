"""95% intervals for proportions."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from semisup_core.arrays import Floats

Z = 1.959963984540054
"""How many standard deviations hold the middle 95% of a normal distribution."""


def wilson(proportion: ArrayLike, n: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's score interval around a proportion seen in `n` trials. With none it is 0 to 1."""
    proportion, n = np.asarray(proportion, float), np.asarray(n, float)
    centre = (n * proportion + Z**2 / 2) / (n + Z**2)
    reach = Z * np.sqrt(n * proportion * (1 - proportion) + Z**2 / 4) / (n + Z**2)
    # Clipped, so that rounding never leaves a proportion of 0 or 1 outside its own interval.
    return np.clip(centre - reach, 0, proportion), np.clip(centre + reach, proportion, 1)


def jeffreys(proportion: Floats, n: Floats, tail: float = 0.025) -> tuple[Floats, Floats]:
    """Jeffreys' interval, which is narrower than Wilson's for rare events.

    As it stands, it misses some rare events' rates one time in ten. So here the low end after one
    sighting (under 1.5, as counts may be weighted) is 0, and the high end after none is a little
    over 3 / n. The same goes for the other extreme.
    """
    hits, misses = n * proportion, n * (1 - proportion)
    shape = np.maximum([hits + 0.5, misses + 0.5], 0.75)
    low = np.where(hits < 1.5, 0, betaincinv(*shape, tail))
    high = np.where(misses < 1.5, 1, betaincinv(*shape, 1 - tail))
    return low, high


def percentages(value: float, low: float, high: float) -> str:
    return f"{100 * value:.1f} ({100 * low:.1f} to {100 * high:.1f})"
