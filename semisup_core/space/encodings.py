"""The three encodings of the SULU paper (Towell, NIPS 1995), as scikit-learn transformers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from semisup_core.arrays import Floats, Sparse
from semisup_core.space.text.words import fold, words_of

_BASES = "ACGT"
# IUPAC's codes, each with the bases that it may stand for.
# fmt: off
_CODES = {
    "A": "A", "C": "C", "G": "G", "T": "T", "U": "T", "R": "AG", "Y": "CT", "S": "CG", "W": "AT",
    "K": "GT", "M": "AC", "B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG", "N": "ACGT",
}
# fmt: on
_BITS = {code: [base in bases for base in _BASES] for code, bases in _CODES.items()}


class _Encoding(TransformerMixin, BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class Nucleotides(_Encoding):
    """DNA sequences of one length, as four bits a position: A, C, G and T.

    An ambiguous IUPAC code sets the bit of every base that it may be.
    """

    def fit(self, X: Sequence[str], y: Any = None) -> Self:
        self.length_ = len(next(iter(X), ""))
        return self

    def transform(self, X: Iterable[str]) -> Floats:
        check_is_fitted(self)
        rows = []
        for sequence in map(str.upper, X):
            if len(sequence) != self.length_:
                raise ValueError(f"A sequence has {len(sequence)} bases, not {self.length_}.")
            if unknown := set(sequence) - _BITS.keys():
                raise ValueError(f"{min(unknown)!r} is not the code of a nucleotide.")
            rows.append([_BITS[code] for code in sequence])
        return np.array(rows, dtype=float).reshape(len(rows), len(_BASES) * self.length_)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        return np.array([f"{at}:{base}" for at in range(self.length_) for base in _BASES], object)


class _Context(_Encoding):
    """One bit for each feature of a context that was seen at least `min_count` times."""

    min_count: int

    def _features(self, context: Any) -> list[str]:
        raise NotImplementedError

    def fit(self, X: Iterable[Any], y: Any = None) -> Self:
        counts = Counter(feature for context in X for feature in self._features(context))
        kept = sorted(feature for feature, count in counts.items() if count >= self.min_count)
        self.vocabulary_ = {feature: column for column, feature in enumerate(kept)}
        return self

    def transform(self, X: Iterable[Any]) -> Sparse:
        check_is_fitted(self)
        known = self.vocabulary_
        rows = [sorted({known[name] for name in self._features(x) if name in known}) for x in X]
        columns = np.array([column for row in rows for column in row], dtype=np.int32)
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        return sparse.csr_array((np.ones(len(columns)), columns, starts), (len(rows), len(known)))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        return np.array(list(self.vocabulary_), object)


class TopicalContext(_Context):
    """Texts as the set of their words. The paper keeps the words that occur more than twice."""

    def __init__(self, *, min_count: int = 3) -> None:
        self.min_count = min_count

    def _features(self, context: str) -> list[str]:
        return words_of(context)


class LocalContext(_Context):
    """The words on either side of a target word, each with its position.

    A row is a text and the index of the target in `text.split()`, as a pair or in two columns.
    """

    def __init__(self, *, window: int = 3, min_count: int = 1) -> None:
        self.window = window
        self.min_count = min_count

    def fit(self, X: Any, y: Any = None) -> Self:
        return super().fit(np.asarray(X, dtype=object))

    def transform(self, X: Any) -> Sparse:
        return super().transform(np.asarray(X, dtype=object))

    def _features(self, context: tuple[str, int]) -> list[str]:
        words, target = context[0].split(), int(context[1])
        if not 0 <= target < len(words):
            raise ValueError(f"A text of {len(words)} words has no word at index {target}.")
        near = range(max(0, target - self.window), min(len(words), target + self.window + 1))
        return [f"{at - target:+}:{fold(words[at])}" for at in near if at != target]
