"""Latent semantic indexing: texts as a few factors, in which words used together lie close."""

import re
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from semisup_core.arrays import Floats, Ints, Sparse
from semisup_core.records import record
from semisup_core.space.matrices import truncated_svd
from semisup_core.space.tables.columns import Columns
from semisup_core.space.text.terms import Terms, fit_terms
from semisup_core.space.text.weighting import Weighted, entropy_weights, weigh
from semisup_core.space.views import Texts

FACTORS = 100
COLUMN_FACTORS = 200
COLUMNS_BESIDE_WORDS = 0.4
"""The length of a row's columns beside its words, which are far more and so need more room."""
_NO_WORD = re.compile(r"\d|^[a-z]$")


def factors_for(shape: tuple[int, int], at_most: int = FACTORS) -> int:
    """Return how many factors suit a matrix. At full rank, LSI would be mere word overlap."""
    return min(at_most, max(2, min(shape) // 2))


@record
class Projection:
    """The view of texts in an LSI space. It is linear in the weighted rows, and not normalised."""

    weighted: Weighted
    term_vectors: Floats
    """Terms × factors."""
    singular_values: Floats
    columns: Columns | None = None
    column_vectors: Floats | None = None
    """What `term_vectors` is to the terms, where rows have feature columns."""

    def compute(self, texts: Texts) -> Floats:
        vectors: Floats = texts[self.weighted] @ self.term_vectors
        return vectors + texts[self.columns] @ self.column_vectors if self.columns else vectors


def fit_projection(
    terms: Terms, counts: Sparse, n_factors: int, sample: Ints | None = None
) -> tuple[Projection, Sparse]:
    """Return the LSI space of a corpus's counts, and the weighted rows that it was made of.

    Given a `sample` of the rows, the SVD reads only those.
    """
    weighted = Weighted(terms, entropy_weights(counts))
    rows = weigh(counts, weighted.weights)
    # In long texts, tables of numbers and encoded files would take up factors of their own.
    is_word = [not terms.stop_words or not _NO_WORD.search(stem) for stem in terms.stems]
    worded = rows if all(is_word) else weigh(counts, weighted.weights * is_word)
    singular_values, term_vectors = truncated_svd(
        worded if sample is None else worded[sample], n_factors
    )
    return Projection(weighted, term_vectors, singular_values), rows


def fit_joint_projection(weighted: Weighted, columns: Columns, texts: Texts) -> Projection:
    """Return the LSI space of these rows' words and feature columns together."""
    n_terms = len(weighted.weights)
    share = COLUMNS_BESIDE_WORDS if n_terms else 1.0
    rows = sparse.hstack([texts[weighted], share * texts[columns]], format="csr")
    n_factors = factors_for(rows.shape) if n_terms else max(2, min(*rows.shape, COLUMN_FACTORS))
    values, vectors = truncated_svd(rows, n_factors)
    return Projection(weighted, vectors[:n_terms], values, columns, share * vectors[n_terms:])


def refit_projection(like: Projection, texts: Texts, min_factors: int) -> tuple[Projection, Floats]:
    """Return an LSI space made of these texts alone, and their vectors in it."""
    terms, counts = fit_terms(texts.prose, like.weighted.terms.language)
    if like.columns:
        joint = fit_joint_projection(Weighted(terms, entropy_weights(counts)), like.columns, texts)
        return joint, texts[joint]
    n_factors = max(factors_for(counts.shape), min(min_factors, FACTORS))
    projection, rows = fit_projection(terms, counts, n_factors)
    return projection, rows @ projection.term_vectors


class LSI(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Latent semantic indexing, with background text (Zelikovitz and Hirsh, CIKM 2001).

    `fit` takes the SVD of every row, whatever its label. So the paper's LSI is a fit on the
    labeled rows, and its LSI-bg is a fit on those and the background, which in a `Pipeline` are
    rows labeled -1. `transform` folds any rows into that space with no new SVD, and doesn't
    divide by the singular values.

    Parameters
    ----------
    n_components : int or None, default=None
        The number of factors. None is 100, or half the matrix's shorter side if that is less.
        Factors beyond the rank of the matrix are zero.
    n_iter : int, default=5
        Passes of the randomized SVD. It is exact for up to 600 rows or columns.
    random_state : int, RandomState or None, default=0

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
    singular_values_ : ndarray of shape (n_components,)
    """

    def __init__(
        self, n_components: int | None = None, *, n_iter: int = 5, random_state: Any = 0
    ) -> None:
        self.n_components = n_components
        self.n_iter = n_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, accept_sparse="csr", dtype=(np.float64, np.float32))
        n_factors = factors_for(X.shape) if self.n_components is None else self.n_components
        check_scalar(n_factors, "n_components", Integral, min_val=1)
        check_scalar(self.n_iter, "n_iter", Integral, min_val=1)
        self.singular_values_, term_vectors = truncated_svd(
            X, n_factors, n_iter=self.n_iter, random_state=self.random_state
        )
        self.components_ = term_vectors.T
        self._n_features_out = n_factors
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, accept_sparse="csr", dtype=(np.float64, np.float32))
        return X @ self.components_.T

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
