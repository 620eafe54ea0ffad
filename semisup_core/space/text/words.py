"""Finding and counting the words of texts, in any script."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import blake2s
from itertools import count, pairwise, repeat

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

_PICTURE = r"[\p{Extended_Pictographic}--[\p{L}\p{N}©®™]]"
# Skin tones and variation selectors change how an emoji is drawn, and not what it says.
_STYLES = "\ufe0e\ufe0f\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
_DROP_STYLES = str.maketrans("", "", _STYLES)
_STYLED = rf"{_PICTURE}[{_STYLES}\U000e0020-\U000e007f]*"  # Tags spell the flags of regions.
_EMOJI = regex.compile(rf"(?V1)\p{{Regional_Indicator}}{{2}}|{_STYLED}(?:\u200d{_STYLED})*")

_WORD_OR_RUN = regex.compile(
    rf"{_EMOJI.pattern}|{_SPACED}[{_SPACED}\p{{M}}{_INVISIBLE}]*"
    rf"|(?:(?P<character>{_UNSPACED}{_MARK}*))+"
)
_ASCII_WORD = re.compile(r"[a-z0-9]+")


def fold(word: str) -> str:
    """Return the one spelling that stands for all of a word's cases and Unicode forms."""
    if word.isascii():
        return word.lower()
    if is_emoji(word):
        return word.translate(_DROP_STYLES)
    plain = unicodedata.normalize("NFKC", word.translate(_DROP_INVISIBLE))
    # Folding the Turkish İ leaves its dot behind as a mark of its own.
    return unicodedata.normalize("NFKC", plain.casefold()).replace("i\u0307", "i")


def is_emoji(word: str) -> bool:
    return not word.isascii() and _EMOJI.match(word) is not None


def without_emoji(text: str) -> str:
    """Return the text with a sign that is neither a word nor a space in place of each emoji."""
    return text if text.isascii() else _EMOJI.sub("*", text)


def is_informative(word: str) -> bool:
    """Return whether a word says something alone, as a number or a single letter doesn't."""
    return is_unspaced(word) or is_emoji(word) or (len(word) > 1 and not word.isdigit())


def is_unspaced(word: str) -> bool:
    """Return whether a word is in a script that is written without spaces."""
    match = _WORD_OR_RUN.match(word)
    return match is not None and match["character"] is not None


def word_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield each word's span. In a script without spaces, each character and pair is a word."""
    for match in _WORD_OR_RUN.finditer(text):
        if characters := match.spans("character"):
            pairs = [(start, end) for (start, _), (_, end) in pairwise(characters)]
            yield from sorted(characters + pairs)
        else:
            yield match.span()


def words_of(text: str) -> list[str]:
    """Return the folded words of a text."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [fold(text[start:end]) for start, end in word_spans(text)]


class Pieces:
    """Texts cut at white space, for all views to share.

    That is far quicker than any pattern, and the pieces repeat, so the rest of the work is done
    once for each distinct piece.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        self.in_texts, self.distinct = tally(map(str.split, texts))

    @cached_property
    def words(self) -> tuple[Sparse, list[str]]:
        """A pieces × words matrix whose rows keep their words in order, and its columns."""
        return tally(map(words_of, self.distinct))

    def count(self, split: Callable[[str], list[str]] | None = None) -> tuple[Sparse, list[str]]:
        """Return a texts × words matrix of counts, and the word of each column."""
        in_pieces, words = tally(map(split, self.distinct)) if split else self.words
        return self.in_texts @ in_pieces, words


def regroup(counts: Sparse, names: Iterable[str], columns: Mapping[str, int]) -> Sparse:
    """Return `counts` with each column added to the one that its name has, or else dropped."""
    targets = np.fromiter(map(columns.get, names, repeat(-1)), np.int32)
    kept = targets >= 0
    starts = np.concatenate([[0], np.cumsum(kept)], dtype=np.int32)
    moves = sparse.csr_array(
        (np.ones(starts[-1], np.float32), targets[kept], starts), shape=(len(targets), len(columns))
    )
    # In a fixed order, a row's sums round the same way whatever else is in the batch. Going by
    # columns and back sorts each row, in less time than `sort_indices`.
    return (counts @ moves).tocsc().tocsr()


def tally(rows: Iterable[Iterable[str]]) -> tuple[Sparse, list[str]]:
    """Return a matrix with a 1 for each item of each row, repeats not summed, and its columns."""
    columns: defaultdict[str, int] = defaultdict(count().__next__)
    column_of = columns.__getitem__
    indices, starts = array("i"), array("i", [0])
    for row in rows:
        indices.fromlist([*map(column_of, row)])
        starts.append(len(indices))
    ones = np.ones(len(indices), np.float32)
    shape = (len(starts) - 1, len(columns))
    return sparse.csr_array((ones, np.asarray(indices), np.asarray(starts)), shape), list(columns)


def hashed(names: Sequence[str], salt: str) -> Sequence[str]:
    """Return each name's 64-bit hash in hexadecimal or, without a salt, the names themselves."""
    if not salt:
        return names
    start = salt.encode()
    return [blake2s(start + name.encode("utf-8", "replace")).hexdigest()[:16] for name in names]
