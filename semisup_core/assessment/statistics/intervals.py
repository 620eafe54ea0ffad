"""95% intervals for proportions, and for one classifier's lead over another."""

from dataclasses import dataclass
from enum import StrEnum
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from semisup_core.arrays import Bools, Floats

Z = 1.959963984540054
"""How many standard deviations hold the middle 95% of a normal distribution."""

NEGLIGIBLE = 0.02
"""A gain in accuracy that is too small to act on."""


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


def with_sampling(share: float, low: float, high: float, n: float) -> tuple[float, float]:
    """Return an interval that also covers the draw of `n` respondents, by the MOVER rule."""
    least, most = wilson(share, n)
    below, above = np.hypot(share - low, share - least), np.hypot(high - share, most - share)
    return float(max(share - below, 0)), float(min(share + above, 1))


def percentages(value: float, low: float, high: float) -> str:
    return f"{100 * value:.1f} ({100 * low:.1f} to {100 * high:.1f})"


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    SAME = "same"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class Difference:
    """One classifier's accuracy minus another's, with its 95% interval."""

    gain: float
    low: float
    high: float

    @property
    def verdict(self) -> Verdict:
        if self.low > 0:
            return Verdict.BETTER
        if self.high < 0:
            return Verdict.WORSE
        return Verdict.SAME if max(-self.low, self.high) < NEGLIGIBLE else Verdict.UNCLEAR

    def __str__(self) -> str:
        return f"{signed(self.gain)} ({signed(self.low)} to {signed(self.high)})"


def paired_difference(right: Bools, rival_right: Bools) -> Difference:
    """Only the documents on which the two disagree carry evidence.

    The interval is Bonett and Price's: a normal one after adding one win and one loss, so that
    a few lucky documents prove nothing.
    """
    wins, losses = int(np.sum(right & ~rival_right)), int(np.sum(rival_right & ~right))
    gain, n = (wins - losses) / len(right), len(right) + 2
    centre = (wins - losses) / n
    reach = Z * sqrt(((wins + losses + 2) / n - centre**2) / n)
    return Difference(gain, max(centre - reach, -1.0), min(centre + reach, 1.0))


def signed(fraction: float) -> str:
    """In percentage points."""
    return f"{100 * fraction:+z.1f}"
