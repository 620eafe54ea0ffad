"""A row's numbers and vectors on one scale, and their views through the rows that lie near it."""

import warnings
from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from semisup_core.arrays import Floats
from semisup_core.records import record
from semisup_core.space.matrices import unit_rows
from semisup_core.space.views import Texts

LEAST_NUMERIC = 0.8
"""Of a column's filled cells. The others, such as "n.d.", are then gaps."""
LINEAR_REACH = 4
"""Spreads from the median. Further out, a number counts by its logarithm."""
FURTHEST = 8
"""Standard deviations, so that one wild value can't decide a row alone."""

CENTRES, ROWS_PER_CENTRE, FEWEST_CENTRES = 300, 3, 30
WIDTH = 128
GAMMA = 0.5
"""Of the Gaussian kernel. Two rows taken at random lie at a squared distance of 2."""
NEAREST = 7
STEPS = 6
"""Of a random walk. More carry a label further along a cluster, and across thin bridges."""
DIFFUSION_WIDTH = 64


@record
class Numbers:
    """Standard scores, scaled so that a typical row has length 1. A gap is the column's mean."""

    names: tuple[str, ...]
    widths: tuple[int, ...]
    """1 for a number, and a vector's length."""
    medians: Floats
    reaches: Floats
    means: Floats
    factors: Floats
    """0 for a constant column."""

    def compute(self, texts: Texts) -> Floats:
        scores = np.nan_to_num((self.squashed(self.values(texts)) - self.means) * self.factors)
        length = max(int(np.count_nonzero(self.factors)), 1) ** 0.5
        rows: Floats = (scores.clip(-FURTHEST, FURTHEST) / length).astype(np.float32)
        return rows

    def values(self, texts: Texts) -> Floats:
        """Return the numbers as they were given, with NaN for a gap."""
        values = np.full((len(texts), sum(self.widths)), np.nan)
        is_flat = set(self.widths) == {1}
        for row, document in zip(values, texts.feature_rows() if self.names else (), strict=False):
            if (
                document.names == self.names
                and {*map(type, document.values)} == {float}
                and is_flat
            ):
                row[:] = document.values
                continue
            flat: list[float] = []
            cells = document.cells
            for name, width in zip(self.names, self.widths, strict=True):
                cell = cells.get(name)
                if isinstance(cell, float) and width == 1:
                    flat.append(cell)
                else:
                    fits = isinstance(cell, tuple) and len(cell) == width
                    flat += cell if fits else [np.nan] * width  # type: ignore[arg-type]
            row[:] = flat
        return values

    def squashed(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            squashed: Floats = np.arcsinh(
                ((values - self.medians) / self.reaches).clip(-1e30, 1e30)
            )
        return squashed


def fit_numbers(texts: Texts) -> Numbers:
    """Return the view of the columns that hold numbers, or vectors of one length."""
    kinds = Counter(
        (name, len(cell) if isinstance(cell, tuple) else int(isinstance(cell, float)))
        for document in texts.feature_rows()
        for name, cell in document.cells.items()
        if cell is not None
    )
    filled: Counter[str] = Counter()
    for (name, _), n in kinds.items():
        filled[name] += n
    widths = {
        name: width
        for (name, width), n in kinds.items()
        if width and n >= LEAST_NUMERIC * filled[name]
    }
    ones = np.ones(sum(widths.values()))
    view = Numbers(tuple(widths), tuple(widths.values()), 0 * ones, ones, 0 * ones, ones)
    if not widths:
        return view
    values = view.values(texts)
    low, medians, high = np.nanquantile(values, [0.1, 0.5, 0.9], axis=0)
    spreads = np.where(high > low, (high - low) / 2.56, np.nanmax(np.abs(values - medians), axis=0))
    view = replace(view, medians=medians, reaches=LINEAR_REACH * np.where(spreads > 0, spreads, 1))
    squashed = view.squashed(values)
    deviations = np.nanstd(squashed, axis=0)
    factors = np.divide(1, deviations, out=0 * ones, where=deviations > 0)
    return replace(view, means=np.nanmean(squashed, axis=0), factors=factors)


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
