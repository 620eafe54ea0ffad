"""A class's share of a group, where both the class and the group are partly predicted.

The rows fall into four strata, by whether each of the two is predicted. In each, the checks give a
Dirichlet posterior for the four ways in which the two can truly go together. A row that is known
on one side takes the probabilities given that side.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from semisup_core.arrays import Bools, Floats, Ints

N_DRAWS = 1000
TAIL = 0.02
JEFFREYS = 0.5
TRUSTED = 3.0
"""The checks in a stratum that the predictions count for, in the share itself."""
_FITS = np.array([[1, 1], [1, 0], [0, 1]])
"""Whether no and yes can be true of a side that is unknown, known to be no, or known to be yes."""


@dataclass(frozen=True, eq=False)
class Side:
    """For each row: whether something is predicted, whether it is known, and if so, if it holds."""

    predicted: Bools
    is_known: Bools
    holds: Bools

    def __invert__(self) -> "Side":
        return Side(~self.predicted, self.is_known, ~self.holds)

    @property
    def final(self) -> Bools:
        return np.where(self.is_known, self.holds, self.predicted)

    @property
    def knowledge(self) -> Ints:
        return self.is_known * (1 + self.holds)


@dataclass(frozen=True, eq=False)
class Cell:
    """The share of a group that has a class, and the weight of the whole group."""

    share: float
    size: float
    draws: Floats
    """The share, for each draw from the posterior."""
    low: float
    high: float


def cross_share(group: Side, own: Side, weights: Floats, checks: Ints, worth: Floats) -> Cell:
    """Return a cell. The `checks` are known on both sides, and `worth` sums to Kish's size."""
    strata = 2 * group.predicted + own.predicted
    kinds = (strata * 3 + group.knowledge) * 3 + own.knowledge
    rows = np.bincount(kinds, weights, 36).reshape(4, 3, 3)
    truths = strata[checks] * 4 + 2 * group.holds[checks] + own.holds[checks]
    seen = np.bincount(truths, worth, 16).reshape(4, 2, 2)

    def counts(shapes: Floats) -> Floats:
        """Return, from a table for each draw and stratum, the rows with the class and all rows."""
        totals = np.einsum("dsgc,ag,bc->dsab", shapes, _FITS, _FITS, optimize=True)
        found = np.einsum("dsab,ag,bc->dsgc", rows / totals, _FITS, _FITS, optimize=True) * shapes
        lacks, has = found[:, :, 1].sum(axis=1).T
        return np.array([has, has + lacks])

    # The unread rows are themselves a finite draw, which adds their own chance to the checks'.
    is_open = ~(group.is_known & own.is_known)
    sums, squares = (np.bincount(strata, is_open * weights**power, 4) for power in (1, 2))
    n_open = sums**2 / np.maximum(squares, 1e-12)
    shrunk = seen * (n_open / np.maximum(n_open + seen.sum(axis=(1, 2)), 1))[:, None, None]
    gammas = np.random.default_rng(0).gamma(shrunk + JEFFREYS, size=(N_DRAWS, 4, 2, 2)) + 1e-12

    def end(outcome: int, tail: float) -> float:
        # What no check of the group has shown may be missing from it altogether.
        shapes = gammas.copy()
        shapes[:, :, 1, outcome] *= 1 if seen[:, 1, outcome].any() else 1e-12
        has, total = counts(shapes)
        return float(np.quantile(has / np.maximum(total, 1e-12), tail).round(9))

    has, total = counts((seen + TRUSTED * np.eye(4).reshape(4, 2, 2) + 1e-6)[None])[:, 0]
    drawn, totals = counts(gammas)
    draws, size = drawn / np.maximum(totals, 1e-12), max(float(total), 1e-12)
    return Cell(round(has / size, 5), size, draws, end(1, TAIL), end(0, 1 - TAIL))


def p_value_of_lead(cell: Cell, rest: Cell) -> float:
    """Return the two-sided p-value of a group's lead over the other rows.

    Noise is the doubt between the draws, and the chance by which rows fell into the group.
    """
    share = np.average([cell.share, rest.share], weights=[cell.size, rest.size])
    chance = share * (1 - share) * (1 / max(cell.size, 1) + 1 / max(rest.size, 1))
    variance = max(cell.draws.var() + rest.draws.var() + chance, 1e-12)
    return float(2 * ndtr(-abs(cell.share - rest.share) / np.sqrt(variance)))
