"""The baseline's view: `TfidfVectorizer(sublinear_tf=True, min_df=2)` as a record.

It departs from scikit-learn only where that would make a straw man of the baseline: marks stay
inside words, emoji are words, scripts without spaces give characters and their pairs, and a tiny
corpus keeps the words that it has only once. Like every view, it leaves out rare long numbers.
"""

import re
from functools import cached_property

import numpy as np
import regex

from semisup_core.arrays import Floats, Sparse
from semisup_core.records import record
from semisup_core.space.matrices import unit_rows
from semisup_core.space.text.terms import common_columns
from semisup_core.space.text.words import hashed, is_emoji, is_unspaced, regroup, words_of
from semisup_core.space.views import Texts

_TOKEN = re.compile(r"\w\w+")
_MARK = regex.compile(r"\p{M}")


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
