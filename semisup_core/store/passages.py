"""Cutting long background documents into passages.

LSI learns from which words occur together. In a whole manual everything occurs with everything,
so it teaches more as passages of about one topic each.
"""

import math
from bisect import bisect_right

import regex

LONGEST_WORDS = 400
"""A text of up to this many words stays whole."""

TARGET_WORDS = 200

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
# Where a script has no spaces, two characters with their marks count as a word.
_WORD = regex.compile(rf"(?:(?=[{_UNSPACED}])\X){{1,2}}\p{{P}}*|[^\s{_UNSPACED}]+")
_BREAKS = [
    regex.compile(r"\n\s*\n"),
    regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*\s|[。！？]"),
    regex.compile(r"\n"),
    regex.compile(r"\s"),
]


def split_passages(text: str) -> list[str]:
    """Cut a long text into passages of even length, between paragraphs or sentences if it can."""
    if len(text) <= LONGEST_WORDS:
        return [text]
    starts = [word.start() for word in _WORD.finditer(text)]
    if len(starts) <= LONGEST_WORDS:
        return [text]

    passages, begin, word = [], 0, 0
    while (left := len(starts) - word) > 1.5 * TARGET_WORDS:
        size = left // math.ceil(left / TARGET_WORDS)
        end = _best_break(text, *(starts[word + int(size * share)] for share in (0.5, 1, 1.4)))
        passages.append(text[begin:end].strip())
        begin, word = end, bisect_right(starts, end - 1)
    return [*passages, text[begin:].strip()]


def _best_break(text: str, earliest: int, ideal: int, latest: int) -> int:
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, earliest, latest)]:
            return int(min(ends, key=lambda end: abs(end - ideal)))
    return ideal
