"""Views of a text through the texts most like it.

Without an encoder these are landmarks, the centres of small clusters, which are quick to search.
With one they are anchors, a capped sample of the texts. A model keeps them, so a text has the same
ones whether it is in the corpus or new, and the cost is linear in the corpus.
"""

import numpy as np
from scipy import sparse

from semisup_core.arrays import Floats, Ints, Sparse
from semisup_core.records import record
from semisup_core.space.matrices import unit_rows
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
LANDMARKS, TEXTS_PER_LANDMARK, LANDMARK_ROUNDS = 500, 8, 3
REACH = 0.5
"""A landmark counts from this share of the nearest one's similarity. Less blurs small groups."""


@record
class Position:
    """Dense views joined and cut to their principal axes: where neighbours are sought."""

    sources: tuple[View[Floats], ...]
    axes: Floats
    exact: bool = True

    def compute(self, texts: Texts) -> Floats:
        # Anchors magnify rounding error, and in double precision the batch's size leaves none.
        precision = np.float64 if self.exact else np.float32
        blocks: list[Floats] = [texts[one].astype(precision, copy=False) for one in self.sources]
        joined = np.hstack(blocks) if len(blocks) > 1 else blocks[0]
        positions: Floats = unit_rows(joined @ self.axes).astype(np.float32, copy=False)
        return positions


@record
class Landmarks:
    """The view of texts as weights on their nearest landmarks (Liu, He and Chang, 2010)."""

    position: Position
    centres: Floats

    def compute(self, texts: Texts) -> Sparse:
        similarities = texts[self.position] @ self.centres.T
        floors = REACH * similarities.max(axis=1).clip(min=0)
        cells = np.flatnonzero(similarities > floors[:, None])
        rows, columns = np.divmod(cells.astype(np.int32), len(self.centres))
        starts = np.searchsorted(rows, np.arange(len(texts) + 1)).astype(np.int32)
        leads = similarities.ravel()[cells] - floors[rows]
        return unit_rows(sparse.csr_array((leads, columns, starts), similarities.shape))


@record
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


@record
class Smoothed:
    """Each text's position, averaged twice over its nearest neighbours."""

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


def fit_position(anchors: Texts, shares: dict[View[Floats], float], *, exact: bool) -> Position:
    blocks = [share * anchors[source] for source, share in shares.items()]
    joined = np.hstack(blocks)
    axes = np.linalg.eigh(joined.T @ joined)[1][:, -WIDTH:]
    scales = np.repeat(list(shares.values()), [block.shape[1] for block in blocks])
    return Position(tuple(shares), (scales[:, None] * axes).astype(np.float32), exact)


def fit_landmarks(anchors: Texts, position: Position) -> Landmarks:
    """Return the centres of a few rounds of spherical k-means, begun from the first anchors."""
    points = anchors[position]
    centres = points[: int(np.clip(len(points) // TEXTS_PER_LANDMARK, 2, LANDMARKS))]
    for _ in range(LANDMARK_ROUNDS):
        members = (points @ centres.T).argmax(axis=1), np.arange(len(points))
        clusters = sparse.csr_array((np.ones(len(points), np.float32), members))
        centres = unit_rows(clusters @ points)
    return Landmarks(position, centres)


def fit_neighbours(anchors: Texts, position: Position) -> Neighbours:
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
