"""Weighing the counts of terms: by log-entropy for LSI, and by TF-IDF for the baseline.

Under log-entropy a term counts for more, the fewer documents it is spread over.

`Tfidf` is `TfidfVectorizer(sublinear_tf=True, min_df=2)` as a record. It departs from scikit-learn
only where that would make a straw man of the baseline: marks stay inside words, emoji are words,
scripts without spaces give characters and their pairs, and a tiny corpus keeps the words that it
has only once. Like every view, it leaves out rare long numbers.
"""

import re
from functools import cached_property
from typing import Any, Self

import numpy as np
import regex
from scipy import sparse
from scipy.special import xlogy
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from semisup_core.arrays import Floats, Sparse
from semisup_core.records import record
from semisup_core.space.matrices import unit_rows
from semisup_core.space.text.terms import Terms, common_columns
from semisup_core.space.text.words import hashed, is_emoji, is_unspaced, regroup, words_of
from semisup_core.space.views import Texts

_TOKEN = re.compile(r"\w\w+")
_MARK = regex.compile(r"\p{M}")


def entropy_weights(counts: Sparse) -> Floats:
    """Return 1 + Σ p log p / log N for each term, where p is a document's share of its count."""
    n_documents, n_terms = counts.shape
    values = counts.data.astype(np.float64)
    totals = np.bincount(counts.indices, values, n_terms)
    seen = totals > 0
    # Σ p log p = Σ c log c / total − log total
    spread = np.bincount(counts.indices, xlogy(values, values), n_terms)[seen] / totals[seen]
    weights = np.zeros(n_terms, counts.dtype)
    weights[seen] = 1 + (spread - np.log(totals[seen])) / np.log(max(n_documents, 2))
    # An evenly spread term weighs nothing. Scaling a row would blow its rounding error up to 1.
    weights[weights < 1e-9] = 0
    return weights


def weigh(counts: Sparse, weights: Floats, norm: str | None = "l2") -> Sparse:
    weighted = counts.copy()
    weighted.data = np.log1p(counts.data) * weights[counts.indices].astype(counts.dtype)
    weighted.eliminate_zeros()
    return weighted if norm is None else unit_rows(weighted, norm)


@record
class Weighted:
    """The view of texts as log-entropy rows of unit length."""

    terms: Terms
    weights: Floats

    def compute(self, texts: Texts) -> Sparse:
        return weigh(texts[self.terms], self.weights)


class LogEntropy(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Weigh a documents × terms matrix of counts as Zelikovitz and Hirsh (2001) do for LSI.

    A count c becomes log(1 + c) × (1 + Σ p log p / log N), where p is each document's share of
    the term's total count and N is the number of documents. Terms that `fit` never saw weigh 0.

    Parameters
    ----------
    norm : {"l2", "l1", None}, default="l2"
        How rows are scaled to unit length, so that long documents don't rule an SVD.
        The paper mentions no scaling, which is None.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features,)
        From 0 for a term spread evenly over all documents to 1 for a term in only one.
    """

    def __init__(self, *, norm: str | None = "l2") -> None:
        self.norm = norm

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.norm not in ("l2", "l1", None):
            raise ValueError(f"norm must be 'l2', 'l1' or None, not {self.norm!r}.")
        self.weights_ = entropy_weights(self._counts(X, reset=True))
        return self

    def transform(self, X: Any) -> Any:
        """Return the weighted rows: sparse if `X` is."""
        check_is_fitted(self)
        weighted = weigh(self._counts(X, reset=False), self.weights_, self.norm)
        return weighted if sparse.issparse(X) else weighted.toarray()

    def _counts(self, X: Any, *, reset: bool) -> Sparse:
        X = validate_data(
            self,
            X,
            reset=reset,
            accept_sparse="csr",
            dtype=(np.float64, np.float32),
            ensure_non_negative=True,
        )
        counts = sparse.csr_array(X, copy=True)
        counts.sum_duplicates()
        return counts

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


@record
class Tfidf:
    words: tuple[str, ...]
    idf: Floats
    salt: str = ""
    """Set in a model file, which has hashes in place of the words."""

    def compute(self, texts: Texts) -> Sparse:
        counts, words = texts.pieces.count(_tokens)
        return self.weigh(regroup(counts, hashed(words, self.salt), self._columns))

    def weigh(self, counts: Sparse) -> Sparse:
        weighted = counts.copy()
        weighted.data = (1 + np.log(counts.data)) * self.idf[counts.indices]
        return unit_rows(weighted)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}


def fit_tfidf(texts: Texts, n_examples: int) -> tuple[Tfidf, Sparse]:
    """Return the view that the first `n_examples` texts define, and every text's row in it."""
    counts, seen = texts.pieces.count(_tokens)
    words = sorted(seen[at] for at in common_columns(counts[:n_examples], names=seen).tolist())
    counts = regroup(counts, seen, {word: column for column, word in enumerate(words)})
    n_texts = np.bincount(counts[:n_examples].indices, minlength=len(words))
    idf = 1 + np.log((1 + n_examples) / (1 + n_texts))
    tfidf = Tfidf(tuple(words), idf.astype(np.float32))
    return tfidf, tfidf.weigh(counts)


def _tokens(piece: str) -> list[str]:
    if piece.isascii():
        return _TOKEN.findall(piece.lower())
    words = words_of(piece)
    if _MARK.search(piece) or any(map(is_unspaced, piece)):
        return [word for word in words if len(word) > 1 or is_unspaced(word) or is_emoji(word)]
    return [*_TOKEN.findall(piece.lower()), *filter(is_emoji, words)]
