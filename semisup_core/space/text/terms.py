"""Terms: the stems that a corpus is counted in."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from semisup_core.arrays import Floats, Ints, Sparse
from semisup_core.records import record
from semisup_core.space.text.languages import language_named, stems_of, stop_words_of
from semisup_core.space.text.words import fold, hashed, regroup, word_spans
from semisup_core.space.views import Texts

MAX_TERMS = 50_000
SHORT_TEXT = 25
"""Words in the median text, up to which stop words are kept: "who" or "not" may be the class."""
KEPT_STOP_WORD_WEIGHT = 0.5
SMALL_CORPUS = 2_000
"""Texts, below which a word that only one has is kept. It may be all that a label has to teach."""
TINY_CORPUS = 100
"""Texts, below which too few terms repeat for the corpus to do without the others."""
FEWEST_WITH_A_NUMBER = 5
"""Texts. A rarer long number is more likely someone's card or telephone than a sign of a class."""

_LONG_NUMBER = re.compile(r"\d{4}")
_STOPPED = ""  # The stem of a stop word, which is no term's.


class Word(NamedTuple):
    start: int
    end: int
    column: int | None
    """None for a word that isn't counted: a stop word, or an unknown one."""


@record
class Terms:
    """The view of texts as counts of stems."""

    language: str
    stems: tuple[str, ...]
    spellings: tuple[str, ...]
    """Each stem's commonest spelling in the corpus, in lower case."""
    stop_words: tuple[str, ...]
    """The words that are left out. Stored, so that no library's new list changes a model."""
    salt: str = ""
    """Set in a model file, which has hashes in place of the stems, and no spellings."""

    def compute(self, texts: Texts) -> Sparse:
        counts, words = texts.pieces.count()
        stems = _stems(words, self.language, self._stop_words)
        return regroup(counts, hashed(stems, self.salt), self._columns)

    def count_unknown(self, texts: Texts) -> Sparse:
        """Return the counts of the words that are neither terms nor stop words."""
        counts, words = texts.pieces.count()
        stems = _stems(words, self.language, self._stop_words)
        keys = zip(stems, hashed(stems, self.salt), strict=True)
        is_unknown = [stem != _STOPPED and key not in self._columns for stem, key in keys]
        return counts[:, np.flatnonzero(is_unknown)]

    def find(self, text: str) -> list[Word]:
        """Return each word's span and column. Spans overlap in scripts without spaces."""
        spans = list(word_spans(text))
        words = [fold(text[start:end]) for start, end in spans]
        stems = hashed(_stems(words, self.language, self._stop_words), self.salt)
        return [
            Word(start, end, self._columns.get(stem))
            for (start, end), stem in zip(spans, stems, strict=True)
        ]

    def damping(self) -> Floats:
        """Return a weight for each term, lower for the stop words that short texts keep."""
        stop_words = stop_words_of(self.language)
        return np.where([word in stop_words for word in self.spellings], KEPT_STOP_WORD_WEIGHT, 1)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {stem: column for column, stem in enumerate(self.stems)}

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return frozenset(self.stop_words)


def fit_terms(
    texts: Sequence[str] | Texts,
    language: str = "english",
    *,
    drop_stop_words: bool | None = None,
    min_texts: int | None = None,
) -> tuple[Terms, Sparse]:
    """Return the terms of a corpus, and their counts. Options left at None suit the corpus."""
    language = language_named(language)
    word_counts, words = (texts if isinstance(texts, Texts) else Texts(texts)).pieces.count()
    if drop_stop_words is None:
        drop_stop_words = len(texts) > 0 and np.median(word_counts.sum(axis=1)) > SHORT_TEXT
    stop_words = frozenset(map(fold, stop_words_of(language)) if drop_stop_words else ())
    word_stems = _stems(words, language, stop_words)

    commonest_last = np.argsort(word_counts.sum(axis=0), kind="stable").tolist()
    spellings = {word_stems[word]: words[word] for word in commonest_last}
    candidates = sorted(spellings.keys() - {_STOPPED})
    counts = regroup(word_counts, word_stems, {stem: at for at, stem in enumerate(candidates)})

    kept = common_columns(counts, min_texts, candidates)
    stems = tuple(candidates[column] for column in kept.tolist())
    terms = Terms(language, stems, tuple(map(spellings.__getitem__, stems)), (*sorted(stop_words),))
    return terms, counts[:, kept]


def common_columns(counts: Sparse, min_texts: int | None = None, names: Sequence[str] = ()) -> Ints:
    """Return the columns that enough texts use, in order: at most the `MAX_TERMS` commonest.

    Given their `names`, rare long numbers are left out, since a number's hash is soon guessed.
    """
    n_texts = np.bincount(counts.indices, minlength=counts.shape[1])
    if min_texts is None:
        min_texts = 1 if counts.shape[0] < TINY_CORPUS or n_texts.max(initial=0) < 2 else 2
    if names:
        rare = np.flatnonzero((n_texts >= min_texts) & (n_texts < FEWEST_WITH_A_NUMBER)).tolist()
        n_texts[[at for at in rare if _LONG_NUMBER.search(names[at])]] = 0
    commonest = np.argsort(-n_texts, kind="stable")[:MAX_TERMS]
    return np.sort(commonest[n_texts[commonest] >= min_texts])


def _stems(words: list[str], language: str, stop_words: frozenset[str]) -> list[str]:
    return [
        _STOPPED if word in stop_words else stem
        for word, stem in zip(words, stems_of(words, language), strict=True)
    ]
