"""Repeatable samples, for methods that cap what they learn from."""

import numpy as np

from semisup_core.arrays import Ints


def at_most(rows: Ints, limit: int) -> Ints:
    """Return a uniform sample of the rows, or all of them if they are within the limit."""
    if len(rows) <= limit:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, limit, replace=False))


def capped_labels(classes: Ints, limit: int) -> Ints:
    """Return about `limit` positions in `classes`. Each class keeps its share, or up to 20."""
    if len(classes) <= limit:
        return np.arange(len(classes))
    by_class = [np.flatnonzero(classes == label) for label in np.unique(classes)]
    kept = [at_most(rows, max(20, len(rows) * limit // len(classes))) for rows in by_class]
    return np.sort(np.concatenate(kept))
