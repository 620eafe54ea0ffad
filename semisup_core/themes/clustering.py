"""Clustering a space's rows: spectral clustering of a sample, refined by `auto`'s self-training.

The graph's clusters follow chains of similar texts, and self-training then learns their words. That
corrects their edges, and gives a linear scorer that sorts any number of rows.
"""

import warnings

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.exceptions import ConvergenceWarning

from semisup_core.arrays import Floats, Ints, Sparse
from semisup_core.methods.auto.parameters import DEFAULTS
from semisup_core.methods.auto.self_training import Unlabeled, self_train
from semisup_core.methods.auto.training_set import Scorer, TrainingSet, Views, rows_of
from semisup_core.space.features import BATCH, at_random
from semisup_core.space.matrices import unit_rows
from semisup_core.space.neighbours import nearest
from semisup_core.space.space import Space
from semisup_core.threads import one_blas_thread

SAMPLE = 6_000
NEIGHBOURS = 15
CLEAR, FAINT = 0.9, 0.85
"""A large eigenvalue stands for a cluster that keeps about that share of its links to itself."""
LOPSIDED = 0.75
"""A cluster with a larger share of the rows is only "the rest", so the faint ones count too."""
MOST_CHOSEN, LEAST_MEAN_SIZE = 60, 20
"""Limits on the number of clusters, where the caller leaves it open."""
MOST_EIGENVECTORS, DENSE_UP_TO = 300, 600
FEWEST_FOR_FAMILIES = 9


@one_blas_thread()
def find_clusters(space: Space, rows: Ints, n: int | None = None) -> list[Ints]:
    """Return `n` clusters of `rows`, or as many as stand out, the largest first.

    Each has its surest row first. There are fewer than `n` only if too few rows differ.
    """
    sample = at_random(len(rows), SAMPLE)
    views = _views(space, rows[sample])
    known = np.flatnonzero(np.abs(views["position"]).sum(axis=1))
    if len(known) < 2 or n == 1:
        return [rows] if len(rows) else []
    sample, views = sample[known], rows_of(views, known)
    first = spectral_clusters(np.asarray(views["position"]), n)
    if not first.any():
        return [rows]
    scorer = _self_trained(views, first)
    labels, margins = np.empty(len(rows), np.int64), np.empty(len(rows), np.float32)
    for start in range(0, len(rows), BATCH):
        batch = slice(start, start + BATCH)
        scores = scorer(_views(space, rows[batch]))
        labels[batch] = scores.argmax(axis=1)
        margins[batch] = np.diff(np.partition(scores, -2, axis=1)[:, -2:])[:, 0]
    while len(emptied := np.setdiff1d(first, labels)):  # They take their first members back.
        labels[sample[first == emptied[0]]] = emptied[0]
    order = np.lexsort((-margins, labels))
    clusters = np.split(rows[order], np.flatnonzero(np.diff(labels[order])) + 1)
    return sorted(clusters, key=len, reverse=True)


def spectral_clusters(points: Floats, n: int | None) -> Ints:
    """Return each unit vector's cluster, after Ng, Jordan and Weiss (2001).

    They take `n` eigenvectors, of which a clique of near copies uses up one. This takes twice as
    many, with weights that fall to zero.
    """
    most = min(n or max(min(MOST_CHOSEN, len(points) // LEAST_MEAN_SIZE), 2), len(points))
    values, vectors = _spectrum(_graph(points), min(2 * most + 6, MOST_EIGENVECTORS))
    if n:
        return _clustered(values, vectors, most)
    clusters = _clustered(values, vectors, min(_n_clusters(values), most))
    if np.bincount(clusters).max() <= LOPSIDED * len(points):
        return clusters
    return _clustered(values, vectors, int(np.clip(np.sum(values > FAINT), min(2, most), most)))


def _clustered(values: Floats, vectors: Floats, n: int) -> Ints:
    values, vectors = values[: 2 * n + 6], vectors[:, : 2 * n + 6]
    embedding = unit_rows(vectors * (values - values[-1] + 1e-3))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        clusters = KMeans(n, n_init=4, random_state=0).fit_predict(embedding)
    return np.unique(clusters, return_inverse=True)[1]


def find_families(space: Space, clusters: list[Ints]) -> list[list[int]]:
    """Return the clusters' indexes in about √n families of related ones. A few stand alone."""
    if len(clusters) < FEWEST_FOR_FAMILIES:
        return [[at] for at in range(len(clusters))]
    position = space.features.position
    samples = (space.texts.take(rows[at_random(len(rows), 200)]) for rows in clusters)
    centres = unit_rows(np.array([texts[position].mean(axis=0) for texts in samples]))
    ward = AgglomerativeClustering(round(1.25 * len(clusters) ** 0.5)).fit_predict(centres)
    families = [np.flatnonzero(ward == family).tolist() for family in np.unique(ward)]
    return sorted(families, key=lambda family: -sum(len(clusters[at]) for at in family))


def _views(space: Space, rows: Ints) -> Views:
    texts = space.texts.take(rows)
    return {name: texts[view] for name, view in space.features.by_name.items()}


def _graph(points: Floats) -> Sparse:
    """Return the symmetric graph of nearest neighbours, which are fewer among few points."""
    columns = nearest(points, points, 1 + int(np.clip(len(points) ** 0.5 / 2, 2, NEIGHBOURS)))
    starts = np.arange(0, columns.size + 1, columns.shape[1])
    is_other = (columns != np.arange(len(points))[:, None]).astype(np.float32)
    links = sparse.csr_array((is_other.ravel(), columns.ravel(), starts), (len(points),) * 2)
    return links + links.T


def _spectrum(graph: Sparse, n: int) -> tuple[Floats, Floats]:
    """Return the normalised graph's `n` largest eigenvalues, falling, and their eigenvectors."""
    scales = graph.sum(axis=1) ** -0.5
    normalised = graph * scales * scales[:, None]
    if len(scales) <= DENSE_UP_TO:
        values, vectors = np.linalg.eigh(normalised.toarray())
    else:
        start = np.random.default_rng(0).random(len(scales), np.float32)
        values, vectors = eigsh(normalised, n, which="LA", v0=start, tol=1e-3)
    return values[::-1][:n], vectors[:, ::-1][:, :n]


def _n_clusters(values: Floats) -> int:
    """Return the number of clear clusters, and of the faint ones before the widest eigengap."""
    clear, faint = (max(int(np.sum(values > least)), 2) for least in (CLEAR, FAINT))
    gaps = -np.diff(values, append=values[-1])
    return clear + int(gaps[clear - 1 : faint].argmax())


def _self_trained(views: Views, clusters: Ints) -> Scorer:
    """Return the scorer that self-training reaches from these clusters, with no labeled row."""
    none, sizes = np.arange(0), np.bincount(clusters)
    train = TrainingSet(rows_of(views, none), none, none.astype(np.float32), 0, len(sizes))
    unlabeled = Unlabeled(views, np.ones(len(clusters), bool), DEFAULTS)
    scores = np.eye(len(sizes), dtype=np.float32)[clusters]
    return self_train(train, 1, unlabeled, scores, sizes / sizes.sum(), DEFAULTS.rounds)[0]
