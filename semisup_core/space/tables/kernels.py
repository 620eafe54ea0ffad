"""Views of a row's numbers through the rows that lie near it, so that borders can bend."""

import warnings

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from semisup_core.arrays import Floats
from semisup_core.records import record
from semisup_core.space.matrices import unit_rows
from semisup_core.space.tables.numbers import Numbers
from semisup_core.space.views import Texts

CENTRES, ROWS_PER_CENTRE, FEWEST_CENTRES = 300, 3, 30
WIDTH = 128
GAMMA = 0.5
"""Of the Gaussian kernel. Two rows taken at random lie at a squared distance of 2."""
NEAREST = 7
STEPS = 6
"""Of a random walk. More carry a label further along a cluster, and across thin bridges."""
DIFFUSION_WIDTH = 64


@record
class Distances:
    """Squared distances to the centres of small clusters. They are infinite without numbers."""

    numbers: Numbers
    centres: Floats

    def compute(self, texts: Texts) -> Floats:
        rows, centres = texts[self.numbers].astype(np.float64), self.centres.astype(np.float64)
        squares = (rows**2).sum(axis=1)[:, None] - 2 * rows @ centres.T + (centres**2).sum(axis=1)
        return np.where(rows.any(axis=1, keepdims=True), squares.clip(0), np.inf)


@record
class Kernel:
    """Rows whose products are near a Gaussian kernel's, by Nyström's method, and centred."""

    distances: Distances
    axes: Floats
    centre: Floats

    def compute(self, texts: Texts) -> Floats:
        squares = self.distances.compute(texts)
        rows = np.exp(-GAMMA * squares) @ self.axes - self.centre
        return np.where(np.isfinite(squares[:, :1]), rows, 0).astype(np.float32)


@record
class Diffusion:
    """Where random walks lead from a row, on the anchor graph of Liu, He and Chang (2010)."""

    distances: Distances
    axes: Floats

    def compute(self, texts: Texts) -> Floats:
        rows: Floats = unit_rows(_anchored(self.distances.compute(texts)) @ self.axes)
        return rows.astype(np.float32)


def fit_kernels(texts: Texts, numbers: Numbers) -> tuple[Kernel, Diffusion]:
    rows = texts[numbers]
    n = min(max(len(rows) // ROWS_PER_CENTRE, FEWEST_CENTRES), CENTRES, len(rows))
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        means = KMeans(n, init="random", n_init=1, max_iter=5, random_state=0).fit(rows)
    distances = Distances(numbers, np.unique(means.cluster_centers_, axis=0))
    squares = distances.compute(texts)

    among = squareform(pdist(distances.centres, "sqeuclidean"))
    values, vectors = np.linalg.eigh(np.exp(-GAMMA * among))
    kept = np.flatnonzero(values > 1e-3)[-WIDTH:]
    axes = vectors[:, kept] / np.sqrt(values[kept])
    kernel = Kernel(distances, axes, np.exp(-GAMMA * squares).mean(axis=0) @ axes)

    weights = _anchored(squares)
    roots = np.sqrt(weights.sum(axis=0) + 1e-9)
    scaled = weights / roots
    # The walk's resting state says nothing of where it began, and is taken out.
    values, vectors = np.linalg.eigh(scaled.T @ scaled - np.outer(roots, roots) / (roots @ roots))
    axes = vectors / roots[:, None] * values.clip(0) ** STEPS
    return kernel, Diffusion(distances, axes[:, -DIFFUSION_WIDTH:])


def _anchored(squares: Floats) -> Floats:
    """Return weights on the nearest centres, which fall to 0 at the first one left out."""
    distances = np.sqrt(np.nan_to_num(squares, posinf=0))
    last = min(NEAREST, distances.shape[1] - 1)
    leads = (np.partition(distances, last, axis=1)[:, [last]] - distances).clip(0)
    weights: Floats = leads / (leads.sum(axis=1, keepdims=True) + 1e-9)
    return weights
