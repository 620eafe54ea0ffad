"""Views of a text through the texts most like it.

Neighbours are sought among a capped set of anchors, which a model keeps. So a text has the same
ones whether it is in the corpus or new, and the cost is linear in the corpus.
"""

import numpy as np
from scipy import sparse

from semisup_core.arrays import Floats, Ints, Sparse
from semisup_core.records import record
from semisup_core.space.rows import unit_rows
from semisup_core.space.topics import centred
from semisup_core.space.views import Texts, View

MAX_ANCHORS = 10_000
NEIGHBOURS = 20
WIDTH = 256
FADE = 0.02
"""A neighbour's weight falls to zero over this much similarity above the first text left out.
Rounding error can swap those two, and then changes nothing."""
HOPS = 3
OWN_SHARE = 0.15
BLOCK = 512


@record("position")
class Position:
    """Dense views joined and cut to their principal axes: where neighbours are sought."""

    sources: tuple[View[Floats], ...]
    axes: Floats

    def compute(self, texts: Texts) -> Floats:
        # In double precision, so that the size of the batch leaves no trace in the result.
        joined = np.hstack([texts[source] for source in self.sources], dtype=np.float64)
        positions: Floats = unit_rows(joined @ self.axes).astype(np.float32)
        return positions


@record("neighbours")
class Neighbours:
    """The view of texts as weights on their nearest anchors, in rows of about unit length."""

    position: Position
    anchors: Floats
    k: int

    def compute(self, texts: Texts) -> Sparse:
        positions = texts[self.position]
        rows = nearest(positions, self.anchors, self.k + 1)
        # Worked out afresh, since a matrix product rounds differently in batches of other sizes.
        similarities = np.column_stack(
            [np.einsum("td,td->t", positions, self.anchors[column]) for column in rows.T]
        )
        leads = similarities - similarities.min(axis=1, keepdims=True)
        weights = np.minimum(leads / FADE, 1) / self.k**0.5
        starts = np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32)
        shape = len(rows), len(self.anchors)
        return sparse.csr_array((weights.ravel(), rows.ravel(), starts), shape)


@record("smoothed")
class Smoothed:
    """A text's position, drawn towards its neighbours, who were drawn towards theirs."""

    neighbours: Neighbours
    targets: Floats
    """Where each anchor draws a text."""
    centre: Floats

    def compute(self, texts: Texts) -> Floats:
        positions = texts[self.neighbours.position]
        return centred(_drawn(positions, texts[self.neighbours], self.targets), self.centre)


def nearest(queries: Floats, anchors: Floats, k: int) -> Ints:
    """Return each query's `k` anchors of highest inner product, in the anchors' order."""
    k = min(k, len(anchors))
    rows = np.empty((len(queries), k), dtype=np.int32)
    for start in range(0, len(queries), BLOCK):
        products = queries[start : start + BLOCK] @ anchors.T
        rows[start : start + BLOCK] = np.argpartition(products, -k, axis=1)[:, -k:]
    return np.sort(rows, axis=1)


def fit_neighbours(anchors: Texts, shares: dict[View[Floats], float]) -> Neighbours:
    blocks = [share * anchors[source] for source, share in shares.items()]
    joined = np.hstack(blocks)
    axes = np.linalg.eigh(joined.T @ joined)[1][:, -WIDTH:]
    scales = np.repeat(list(shares.values()), [block.shape[1] for block in blocks])
    position = Position(tuple(shares), (scales[:, None] * axes).astype(np.float32))
    return Neighbours(position, anchors[position], int(np.clip(len(anchors) // 20, 1, NEIGHBOURS)))


def fit_smoothed(anchors: Texts, neighbours: Neighbours) -> Smoothed:
    targets = positions = neighbours.anchors
    for _ in range(HOPS - 1):
        targets = _drawn(positions, anchors[neighbours], targets)
    centre = _drawn(positions, anchors[neighbours], targets).mean(axis=0)
    return Smoothed(neighbours, targets, centre)


def _drawn(positions: Floats, weights: Sparse, targets: Floats) -> Floats:
    # The floor keeps a text whose neighbours all tie from magnifying their rounding error.
    pull = (weights @ targets) / np.maximum(weights.sum(axis=1), 1)[:, None]
    drawn: Floats = OWN_SHARE * positions + (1 - OWN_SHARE) * pull
    return drawn
