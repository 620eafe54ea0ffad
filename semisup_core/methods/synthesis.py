"""SULU's synthetic examples: the SYNTHESIZE procedure of Towell's Table 1."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from semisup_core.arrays import Ints, Sparse
from semisup_core.methods.base import UNLABELED

Rule: TypeAlias = Literal["size", "other-class", "border"]


@dataclass(frozen=True)
class SyntheticExample:
    """The centroid of `members`, which stands in for the labeled row `seed`."""

    seed: int
    members: tuple[int, ...]
    """Nearest first, starting with the seed."""
    rule: Rule
    """What stopped the neighbourhood. "size": it was full. "other-class": the next row is labeled
    with another class. "border": it is unlabeled, and nearest to a row of another class."""
    stopped_by: int | None
    """That next row, unless the rule is "size"."""
    rival: int | None
    """The labeled row of another class: `stopped_by` itself, or the one nearest to it."""


class Neighbourhoods:
    """Each labeled row's nearest rows, and how many of them it may take in.

    Neither depends on the network, so they are found once and serve every epoch.
    """

    def __init__(self, X: Any, classes: Ints, max_size: int, metric: str) -> None:
        self.max_size = max_size
        self.is_labeled = classes != UNLABELED
        self.seeds = np.flatnonzero(self.is_labeled)
        if metric == "mismatch":
            X, metric = _mismatch_coordinates(X), "euclidean"

        found = _nearest(X[self.seeds], X, min(max_size, len(classes)), metric)
        # Among copies of a row, the seed itself may be found in any place or in none.
        seed_last = np.argsort(found == self.seeds[:, None], axis=1, kind="stable")
        others = np.take_along_axis(found, seed_last, axis=1)[:, :-1]
        self.rows = np.column_stack([self.seeds, others])

        self.nearest_labeled = np.arange(len(classes))
        met = np.unique(others[~self.is_labeled[others]])
        if len(met):
            self.nearest_labeled[met] = self.seeds[_nearest(X[met], X[self.seeds], 1, metric)[:, 0]]
        agrees = classes[self.nearest_labeled[self.rows]] == classes[self.seeds, None]
        self.reach = np.logical_and.accumulate(agrees, axis=1).sum(axis=1)

    def draw_sizes(self, rate: float, rng: np.random.Generator) -> Ints:
        """Return each seed's size for one epoch: from 2 to the most at this rate, and else 1."""
        sizes = rng.integers(2, self.max_size, len(self.seeds), endpoint=True)
        return np.where(rng.random(len(self.seeds)) < rate, sizes, 1)

    def averaging(self, sizes: Ints) -> Sparse:
        """Return the matrix that turns all rows into one centroid for each seed."""
        taken = np.minimum(sizes, self.reach)
        members = self.rows[np.arange(self.rows.shape[1]) < taken[:, None]]
        starts = np.concatenate([[0], np.cumsum(taken)])
        shape = (len(self.seeds), len(self.is_labeled))
        return sparse.csr_array((np.repeat(1 / taken, taken), members, starts), shape)

    def describe(self, sizes: Ints, names: Ints | None = None) -> list[SyntheticExample]:
        """Return the examples that `averaging` synthesizes. `names` renumbers the rows."""
        names = np.arange(len(self.is_labeled)) if names is None else names
        examples = []
        for at in np.flatnonzero(sizes > 1):
            walk, reach = self.rows[at, : sizes[at]], self.reach[at]
            members = tuple(names[walk[:reach]].tolist())
            if reach >= len(walk):
                examples.append(SyntheticExample(members[0], members, "size", None, None))
                continue
            rule: Rule = "other-class" if self.is_labeled[walk[reach]] else "border"
            stopped_by, rival = names[[walk[reach], self.nearest_labeled[walk[reach]]]].tolist()
            examples.append(SyntheticExample(members[0], members, rule, stopped_by, rival))
        return examples


def _nearest(queries: Any, rows: Any, n: int, metric: str) -> Ints:
    index = NearestNeighbors(n_neighbors=n, metric=metric, algorithm="brute").fit(rows)
    found: Ints = index.kneighbors(queries, return_distance=False)
    return found


def _mismatch_coordinates(X: Any) -> Sparse:
    """Return rows whose squared distance is twice the number of features in which X's rows differ.

    One column says that a feature isn't zero, and one which value it has. Unlike a Hamming
    distance, this keeps sparse rows sparse.
    """
    cells = sparse.coo_array(sparse.csr_array(X))
    cells.eliminate_zeros()
    values, value_ids = np.unique(cells.data, return_inverse=True)
    pairs, pair_ids = np.unique(
        cells.col.astype(np.int64) * len(values) + value_ids, return_inverse=True
    )
    places = np.array([np.tile(cells.row, 2), np.r_[cells.col, X.shape[1] + pair_ids]], np.int32)
    shape = (X.shape[0], X.shape[1] + len(pairs))
    return sparse.csr_array((np.ones(2 * cells.nnz), tuple(places)), shape)
