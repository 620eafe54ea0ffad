"""What counts of stems leave out: how a text is phrased, how it opens and how it is spelled."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import islice, pairwise

import numpy as np

from semisup_core.arrays import Floats, Sparse
from semisup_core.records import record
from semisup_core.space.languages import stems_of
from semisup_core.space.rows import unit_rows
from semisup_core.space.terms import common_columns
from semisup_core.space.views import Texts
from semisup_core.space.words import count_words, regroup, tally, without_emoji, words_of

MAX_CHARACTERS = 400
"""Only the start of a text is read. A long one has words enough to do without patterns."""
MAX_TOKENS = 50
START = "^"


@lru_cache(maxsize=2**16)
def _piece_tokens(piece: str, language: str) -> tuple[str, ...]:
    stems = stems_of(words_of(piece), language)
    return (*stems, piece[-1]) if piece[-1] in ".,:;?!" else tuple(stems)


def _tokens(text: str, language: str, at_most: int) -> list[str]:
    tokens = (token for piece in text.split() for token in _piece_tokens(piece, language))
    return list(islice(tokens, at_most))


def _phrases(texts: list[str], language: str) -> tuple[Sparse, list[str]]:
    """Return words, stop words and punctuation, and each pair of them."""
    rows = (_tokens(text, language, MAX_TOKENS) for text in texts)
    return tally([*row, *map(" ".join, pairwise([START, *row]))] if row else [] for row in rows)


def _openings(texts: list[str], language: str) -> tuple[Sparse, list[str]]:
    """Return the first four words, and the first one, two and three as wholes: "how many"."""
    rows = (_tokens(text, language, 4) for text in texts)
    return tally(
        [*row, *(" ".join([START, *row[:n]]) for n in range(1, min(len(row), 3) + 1))]
        for row in rows
    )


def _spellings(texts: list[str], language: str) -> tuple[Sparse, list[str]]:
    """Return runs of three to five letters, which see through typing errors and compounds."""

    def runs(piece: str) -> list[str]:
        words = [f" {word} " for word in words_of(piece)]
        return [w[at : at + n] for w in words for n in (3, 4, 5) for at in range(len(w) - n + 1)]

    return count_words(texts, runs)


COUNTERS: dict[str, Callable[[list[str], str], tuple[Sparse, list[str]]]] = {
    "phrases": _phrases,
    "openings": _openings,
    "spellings": _spellings,
}


@record("patterns")
class Patterns:
    """The view of texts as TF-IDF rows of one kind of pattern."""

    kind: str
    """A key of `COUNTERS`."""
    language: str
    patterns: tuple[str, ...]
    idf: Floats
    reads_emoji: bool = False
    """False in older model files, whose phrases pass over emoji."""

    def compute(self, texts: Texts) -> Sparse:
        starts = [text[:MAX_CHARACTERS] for text in texts.strings]
        if not self.reads_emoji:
            starts = [*map(without_emoji, starts)]
        rows = regroup(*COUNTERS[self.kind](starts, self.language), self._columns)
        rows.data = (1 + np.log(rows.data)) * self.idf[rows.indices]
        return unit_rows(rows)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {pattern: column for column, pattern in enumerate(self.patterns)}


def fit_patterns(kind: str, texts: Sequence[str], language: str) -> Patterns:
    counts, seen = COUNTERS[kind]([text[:MAX_CHARACTERS] for text in texts], language)
    counts.sum_duplicates()
    kept = common_columns(counts)
    n_texts = np.bincount(counts.indices, minlength=len(seen))[kept]
    # An opening matters for being first, and the common ones ("who", "why") matter most.
    idf = np.ones(len(kept)) if kind == "openings" else 1 + np.log(len(texts) / n_texts)
    patterns = tuple(seen[at] for at in kept)
    return Patterns(kind, language, patterns, idf.astype(np.float32), reads_emoji=True)
