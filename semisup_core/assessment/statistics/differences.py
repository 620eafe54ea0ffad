"""Whether one classifier beats another on the same documents."""

from dataclasses import dataclass
from enum import StrEnum
from math import sqrt

import numpy as np

from semisup_core.arrays import Bools
from semisup_core.assessment.statistics.intervals import Z

NEGLIGIBLE = 0.02
"""A gain in accuracy that is too small to act on."""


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
