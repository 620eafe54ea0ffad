"""Finding documents by their words, or by their likeness to another."""

from functools import lru_cache

import numpy as np
import regex

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.space.space import Space
from semisup_core.space.words import fold
from semisup_core.store.corpus import Corpus
from semisup_core.store.state import State

_QUERY_PART = regex.compile(r'["“]([^"”]+)["”]|([^\s"“”]+)')
# In scripts without spaces a word may start anywhere.
_INSIDE_A_WORD = r"(?<![\p{Latin}\p{Cyrillic}\p{Greek}\d])"


def matching_rows(state: State, space: Space | None, query: str) -> Ints:
    """The rows that have every word and "quoted phrase" of the query, in corpus order.

    A word matches the start of a word in any case and, given a space, its other endings too.
    """
    parts = _QUERY_PART.findall(query)
    texts = _folded(state.corpus)
    matches = np.full(len(texts), bool(parts))
    for phrase, word in parts:
        wanted = " ".join(fold(phrase or word).split())
        boundary = "" if regex.match(r"\W", wanted) else _INSIDE_A_WORD
        search = regex.compile(boundary + regex.escape(wanted)).search
        found = np.array([wanted in text and bool(search(text)) for text in texts], bool)
        if space and word.isalpha():
            found |= _with_stem(space, word)
        matches &= found
    return np.flatnonzero(matches)


def similar_rows(space: Space, row: int, n: int) -> tuple[Ints, Floats]:
    """Up to `n` other rows that are most like this one, with their cosines."""
    points = space.texts[space.features.position]
    similarities = points[: space.n_examples] @ points[row]
    similarities[row : row + 1] = 0  # A slice, since `row` may be a background passage's.
    nearest = np.argsort(-similarities)[:n]
    nearest = nearest[similarities[nearest] > 0]
    return nearest, similarities[nearest]


@lru_cache(maxsize=1)
def _folded(corpus: Corpus) -> list[str]:
    return [" ".join(fold(text).split()) for text in corpus.examples]


def _with_stem(space: Space, word: str) -> Bools:
    columns = [found.column for found in space.terms.find(word)]
    if len(columns) != 1 or columns[0] is None:
        return np.zeros(space.n_examples, bool)
    counts = space.texts[space.terms][:, columns].toarray()
    used: Bools = counts[: space.n_examples, 0] > 0
    return used
