"""Runs of words that many long texts share, such as a letterhead, a disclaimer or a form."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from semisup_core.arrays import Ints
from semisup_core.space.text.passages import is_long

RUN = 8
"""The words in a shingle (Broder, 1997). Fewer would take common phrases for boilerplate."""
LEAST_SHARE, LEAST_TEXTS = 0.25, 10
_MULTIPLIERS = 1_000_003 ** np.arange(RUN, dtype=np.int64)


def find_boilerplate(texts: Sequence[str]) -> tuple[int, ...]:
    """Return the hashes of the shingles that are boilerplate among these texts."""
    found = [np.unique(_shingles(text.split())) for text in filter(is_long, texts)]
    shingles, n_texts = np.unique(
        np.concatenate([np.empty(0, np.int64), *found]), return_counts=True
    )
    return tuple(shingles[n_texts >= max(LEAST_SHARE * len(texts), LEAST_TEXTS)].tolist())


def without_boilerplate(text: str, boilerplate: tuple[int, ...]) -> str:
    """Return a long text's own words. A short text, or one that has none, stays as it is."""
    if not boilerplate or not is_long(text):
        return text
    words = text.split()
    is_shared = np.convolve(np.isin(_shingles(words), boilerplate), np.ones(RUN)) > 0
    if is_shared.all() or not is_shared.any():
        return text
    return " ".join(word for word, shared in zip(words, is_shared, strict=True) if not shared)


def _shingles(words: list[str]) -> Ints:
    hashes = np.array([crc32(word.encode(errors="replace")) for word in words], np.int64)
    return sliding_window_view(hashes, RUN) @ _MULTIPLIERS
