"""How many rows of a table can be wrong, given the errors in a random sample of them.

It follows PAC labeling (Candès, Ilyas and Zrnic, 2025). Reading only ever takes rows out of the
set that is audited, so of all the moments at which too many are wrong, the last is the likeliest
to pass. Looking after every read therefore costs nothing, so long as the sample's size is fixed
beforehand. A small part of the risk goes to a confidence sequence, which holds at every size.
"""

from bisect import bisect_left
from functools import cache

from scipy.stats import betabinom, hypergeom

CONFIDENCE = 0.9
PLANNED_RISK, SEQUENCE_RISK = 0.085, 0.015
SAMPLED = 0.48
"""The share of the rows that is sampled if one error is allowed. It falls with the cube root of
those allowed, where one more check saves as much reading as it costs."""
PRIOR = 1, 20
"""The beta prior of the sequence, which is strongest where about one row in twenty is wrong."""


@cache
def planned_sample(n_rows: int, n_allowed: int) -> tuple[int, int]:
    """Return the size of the sample, and the most errors with which it passes, or -1."""
    wanted = round(n_rows * SAMPLED / max(n_allowed, 1) ** (1 / 3))
    n_errors = round(wanted * n_allowed / max(n_rows, 1))

    def passes(n_errors: int, size: int) -> bool:
        too_many = min(n_allowed + 1 + n_errors, n_rows)
        return bool(hypergeom.cdf(n_errors, n_rows, too_many, size) <= PLANNED_RISK)

    while n_errors and not passes(n_errors - 1, wanted):
        n_errors -= 1
    # The least size at which that many pass, so that none of the risk is left unused.
    size = bisect_left(range(n_rows), True, key=lambda size: passes(n_errors, size))
    return (size, n_errors) if 2 * size < n_rows else (0, -1)


def most_errors(n_errors: int, size: int, n_rows: int) -> int:
    """Return the exact upper bound on the errors among all rows, for a sample as planned."""
    counts = range(n_errors, n_rows - size + n_errors + 1)
    return (
        counts[0]
        - 1
        + bisect_left(
            counts, True, key=lambda n: hypergeom.cdf(n_errors, n_rows, n, size) <= PLANNED_RISK
        )
    )


def most_errors_ever(n_errors: int, size: int, n_rows: int) -> int:
    """Return the bound that holds at every size at once (Waudby-Smith and Ramdas, 2020)."""
    least = SEQUENCE_RISK * betabinom.pmf(n_errors, size, *PRIOR)
    counts = range(n_errors * (n_rows + 1) // max(size, 1), n_rows - size + n_errors + 1)
    return (
        counts.start
        - 1
        + bisect_left(counts, True, key=lambda n: hypergeom.pmf(n_errors, n_rows, n, size) < least)
    )
