"""What both of `auto`'s learners come down to: a weight for each column and class."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from semisup_core.arrays import Floats, Ints, Matrix

Views = dict[str, Matrix]
"""The same texts in each view, by the view's name."""


@dataclass(frozen=True, eq=False)
class Scorer:
    weights: dict[str, Floats]
    """Columns × classes for each view."""
    intercept: Floats

    def __call__(self, views: Views) -> Floats:
        terms = (views[name] @ weights for name, weights in self.weights.items())
        scores: Floats = sum(terms, self.intercept)
        return scores


def rows_of(views: Views, rows: Ints) -> Views:
    return {name: matrix[rows] for name, matrix in views.items()}


def stacked(upper: Views, lower: Views) -> Views:
    return {
        name: sparse.vstack([matrix, sparse.csr_array(lower[name])])
        if sparse.issparse(matrix)
        else np.vstack([matrix, lower[name]])
        for name, matrix in upper.items()
    }


def spread(scores: Floats) -> float:
    """Return the root mean square distance of scores from their row's mean."""
    deviations = centred(scores)
    return max(float(np.sqrt(np.vdot(deviations, deviations) / scores.size)), 1e-4)


def centred(scores: Floats) -> Floats:
    """Return the rows less their means, by a product, which is quicker than short sums."""
    width = scores.shape[1]
    deviations: Floats = scores - scores @ np.full((width, 1), 1 / width, scores.dtype)
    return deviations
