"""When a search for one class may stop: the test of Callaghan and Müller-Hansen (2020).

The last records read are taken for a random sample of those that were then unread. A ranking
that is no worse than chance finds more than a sample would, so the test errs towards reading on.
"""

from bisect import bisect_left
from fractions import Fraction

import numpy as np
from scipy.stats import hypergeom

from semisup_core.arrays import Bools

LEVEL = 0.05


def fewest_missed(n_found: int, target: float) -> int:
    """Return how many relevant records must still be unread for recall to be under `target`."""
    return n_found // Fraction(str(target)) + 1 - n_found


def p_value(run: Bools, n_unread: int, n_missed: int) -> float:
    """Return the chance of so few finds late in `run`, were `n_missed` relevant ones unread.

    `run` says whether each record was relevant, in the order read.
    """
    if n_missed > n_unread:
        return 0.0
    if n_missed <= 0 or not len(run):
        return 1.0
    # Of the windows with as many finds, the longest gives the least chance.
    lengths = np.append(np.flatnonzero(run[::-1]), len(run))
    finds = np.arange(len(lengths))
    return float(hypergeom.cdf(finds, n_unread + lengths, n_missed + finds, lengths).min())


def reads_to_go(run: Bools, n_unread: int, n_missed: int) -> int:
    """Return how many more reads would pass the test, if none of them were relevant."""

    def passes(n: int) -> bool:
        return p_value(np.append(run, np.zeros(n, bool)), n_unread - n, n_missed) < LEVEL

    return bisect_left(range(n_unread), True, key=passes)
