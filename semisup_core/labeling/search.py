"""Finding documents by their words, or by their likeness to another."""

import numpy as np
import regex

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.space.space import Space
from semisup_core.space.text.words import fold
from semisup_core.store.derived.notes import notes_by_row
from semisup_core.store.state import State

_QUERY_PART = regex.compile(r'["“]([^"”]+)["”]|([^\s"“”]+)')
# In scripts without spaces a word may start anywhere.
_SPACED = r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]"


def matching_rows(state: State, space: Space | None, query: str) -> Ints:
    """Return the rows that have every word and "quoted phrase" of the query, in corpus order.

    A word matches the start of a word in any case and, given a space, its other endings too.
    What is quoted matches whole words only. A text's notes count as part of it.
    """
    parts = _QUERY_PART.findall(query)
    texts = list(state.corpus.folded_examples)
    for row, note in notes_by_row(state).items():
        texts[row] += "\n" + " ".join(fold(note).split())
    matches = np.full(len(texts), bool(parts))
    for phrase, word in parts:
        wanted = " ".join(fold(phrase or word).split())
        start = f"(?<!{_SPACED})" if regex.match(_SPACED, wanted) else ""
        end = f"(?!{_SPACED})" if phrase and regex.search(f"{_SPACED}$", wanted) else ""
        search = regex.compile(start + regex.escape(wanted) + end).search
        found = np.array([wanted in text and bool(search(text)) for text in texts], bool)
        if space and word.isalpha():
            found |= _with_stem(space, word)
        matches &= found
    return np.flatnonzero(matches)


def similar_rows(space: Space, row: int, n: int) -> tuple[Ints, Floats]:
    """Return up to `n` other rows that are most like this one, with their cosines."""
    points = space.texts[space.features.position]
    similarities = points[: space.n_examples] @ points[row]
    similarities[row : row + 1] = 0  # A slice, since `row` may be a background passage's.
    nearest = np.argsort(-similarities)[:n]
    nearest = nearest[similarities[nearest] > 0]
    return nearest, similarities[nearest]


def _with_stem(space: Space, word: str) -> Bools:
    columns = [found.column for found in space.terms.find(word)]
    if len(columns) != 1 or columns[0] is None:
        return np.zeros(space.n_examples, bool)
    counts = space.texts[space.terms][:, columns].toarray()
    used: Bools = counts[: space.n_examples, 0] > 0
    return used
