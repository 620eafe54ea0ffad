"""Finding and counting the words of texts, in any script."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count, pairwise

import numpy as np
import regex
from scipy import sparse

from semisup_core.arrays import Sparse

_UNSPACED = (
    r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&\p{L}]"
)
_SPACED = rf"[\p{{L}}\p{{N}}--{_UNSPACED}]"
# Soft hyphens and zero-width joiners sit inside a word without changing it.
_INVISIBLE = "\u00ad\u200c\u200d\u2060"
_DROP_INVISIBLE = str.maketrans("", "", _INVISIBLE)
# The half-width voicing signs of katakana are letters by category, and marks by use.
_MARK = r"[\p{M}\uff9e\uff9f]"

_WORD_OR_RUN = regex.compile(
    rf"(?V1){_SPACED}[{_SPACED}\p{{M}}{_INVISIBLE}]*|(?:(?P<character>{_UNSPACED}{_MARK}*))+"
)
_ASCII_WORD = re.compile(r"[a-z0-9]+")


def fold(word: str) -> str:
    """One spelling for all of a word's cases and Unicode forms."""
    plain = unicodedata.normalize("NFKC", word.translate(_DROP_INVISIBLE))
    # Folding the Turkish İ leaves its dot behind as a mark of its own.
    return unicodedata.normalize("NFKC", plain.casefold()).replace("i\u0307", "i")


def is_unspaced(word: str) -> bool:
    """Whether a word is in a script that is written without spaces."""
    match = _WORD_OR_RUN.match(word)
    return match is not None and match["character"] is not None


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each word is. In a script without spaces, each character and each pair is a word."""
    for match in _WORD_OR_RUN.finditer(text):
        if characters := match.spans("character"):
            pairs = [(start, end) for (start, _), (_, end) in pairwise(characters)]
            yield from sorted(characters + pairs)
        else:
            yield match.span()


def words_of(text: str) -> list[str]:
    """The folded words of a text."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [fold(text[start:end]) for start, end in word_spans(text)]


def count_words(
    texts: Iterable[str], split: Callable[[str], list[str]] = words_of
) -> tuple[Sparse, list[str]]:
    """A texts × words matrix of counts, and the word of each column.

    Cutting at white space is far quicker than any pattern, and the pieces repeat, so `split`
    sees each distinct piece only once.
    """
    pieces_in_texts, pieces = tally(map(str.split, texts))
    words_in_pieces, words = tally(map(split, pieces))
    return pieces_in_texts @ words_in_pieces, words


def regroup(counts: Sparse, names: Iterable[str], columns: Mapping[str, int]) -> Sparse:
    """Add each column of `counts` to the column that its name has, and drop those with none."""
    targets = np.array([columns.get(name, -1) for name in names], dtype=np.int32)
    kept = targets >= 0
    starts = np.concatenate([[0], np.cumsum(kept)], dtype=np.int32)
    moves = sparse.csr_array(
        (np.ones(starts[-1], np.float32), targets[kept], starts), shape=(len(targets), len(columns))
    )
    regrouped = counts @ moves
    # In a fixed order, a row's sums round the same way whatever else is in the batch.
    regrouped.sort_indices()
    return regrouped


def tally(rows: Iterable[list[str]]) -> tuple[Sparse, list[str]]:
    """A matrix with a 1 for every item of every row, repeats not yet summed, and its columns."""
    columns: defaultdict[str, int] = defaultdict(count().__next__)
    column_of = columns.__getitem__
    indices, starts = array("i"), array("i", [0])
    for row in rows:
        indices.fromlist([*map(column_of, row)])
        starts.append(len(indices))
    ones = np.ones(len(indices), np.float32)
    shape = (len(starts) - 1, len(columns))
    return sparse.csr_array((ones, np.asarray(indices), np.asarray(starts)), shape), list(columns)
