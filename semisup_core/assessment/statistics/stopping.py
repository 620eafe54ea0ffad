"""When a search for one class may stop, by a test that may be looked at after every read.

As in Callaghan and Müller-Hansen (2020), the last reads are a window on the unread records, and
few finds in it speak against many misses. They give every window and every look the whole level,
so luck passes their test sooner or later. Here the level is shared out by a union bound:

- The window that holds `k` finds gets 2 ** -(k + 1) of it.
- A search that stops one find sooner has one more miss, which makes a lucky window rarer by a
  known ratio. So the chances of all the earlier stops sum as a geometric series.

That alone would cost reading. It is won back from a ranking that has clearly beaten chance, which
is taken to go on doing so, by `MOST_LIFT` at the most.
"""

from bisect import bisect_left
from fractions import Fraction

import numpy as np
from scipy.special import bdtr, gammaincinv

from semisup_core.arrays import Bools

LEVEL = 0.05
MOST_LIFT = 1.6
"""How many times likelier than other records the relevant ones are taken to come up, at most.
With 1 the test holds for any ranking that is no worse than chance, and asks for more reading."""
LIFT_LEVEL = 0.001
"""The chance that records in random order are credited with a lift."""
MOST_FINDS = 30
"""In a window. The later windows have next to none of the level."""


def fewest_missed(n_found: int, target: float) -> int:
    """Return how many relevant records must still be unread for recall to be under `target`."""
    return n_found // Fraction(str(target)) + 1 - n_found


def p_value(run: Bools, n_unread: int, n_missed: int) -> float:
    """Return the chance of ever seeing so few finds late in `run`, with `n_missed` still unread.

    `run` says whether each record was relevant, in the order read.
    """
    if n_missed > n_unread:
        return 0.0
    if n_missed <= 0 or not len(run):
        return 1.0
    # Of the windows with as many finds, the longest gives the least chance.
    lengths = np.append(np.flatnonzero(run[::-1]), len(run))[:MOST_FINDS]
    finds = np.arange(len(lengths))
    stays_unread = (n_unread / (n_unread + lengths)) ** lift(run, n_unread, n_missed)
    chances = bdtr(finds, n_missed + finds, 1 - stays_unread)
    ratios = stays_unread * (n_missed + finds + 1) / (n_missed + 1)
    return float((chances * 2.0 ** (finds + 1) / (1 - ratios).clip(1e-99)).min(initial=1))


def lift(run: Bools, n_unread: int, n_missed: int) -> float:
    """Return a lower bound on how much sooner than by chance the relevant records have come up.

    In random order, the minus log of the share that is unread at each find is exponential with
    rate 1. This bounds that rate, and counts the time that the misses have gone unfound against it.
    """
    n_finds, n_records = int(run.sum()), len(run) + n_unread
    waits = -np.log1p(-np.arange(1, len(run) + 1) / n_records)
    rate = gammaincinv(max(n_finds, 1), LIFT_LEVEL) / (waits[run].sum() + n_missed * waits[-1])
    return float(np.clip(rate, 1, MOST_LIFT)) if n_finds else 1.0


def reads_to_go(run: Bools, n_unread: int, n_missed: int) -> int:
    """Return how many more reads would pass the test, if none of them were relevant."""

    def passes(n: int) -> bool:
        return p_value(np.append(run, np.zeros(n, bool)), n_unread - n, n_missed) < LEVEL

    return bisect_left(range(n_unread), True, key=passes)
