"""Accuracy with its interval, and how many checks would narrow it."""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np

from semisup_core.arrays import Bools
from semisup_core.assessment.statistics.intervals import Z, wilson


@dataclass(frozen=True)
class Estimate:
    """The share of `n` documents that a model got right, and its 95% interval (Wilson's)."""

    accuracy: float
    low: float
    high: float
    n: int


def estimate_of(right: Bools) -> Estimate:
    """From whether each answer was right. There is at least one."""
    accuracy = float(np.mean(right))
    low, high = wilson(accuracy, len(right))
    return Estimate(accuracy, float(low), float(high), len(right))


def checks_needed(estimate: Estimate | None, half_width: float = 0.05) -> int:
    """About how many more checks would bring the interval to ± `half_width`."""
    if estimate and estimate.high - estimate.low <= 2 * half_width:
        return 0
    # The interval's middle is nearer one half than a lucky start is, so promises less.
    accuracy, n = ((estimate.low + estimate.high) / 2, estimate.n) if estimate else (0.5, 0)
    # Wilson's half-width, solved for the number of trials.
    spread = accuracy * (1 - accuracy)
    root = sqrt(spread**2 + half_width**2 * (1 - 4 * spread))
    return max(ceil(Z**2 * ((spread + root) / (2 * half_width**2) - 1)) - n, 1)
