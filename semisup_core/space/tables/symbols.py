"""The views of what a row holds that is neither words nor numbers: categories and sequences."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from semisup_core.arrays import Floats, Sparse
from semisup_core.documents import FeatureRow, spelled
from semisup_core.records import record
from semisup_core.space.matrices import unit_rows
from semisup_core.space.text.terms import common_columns
from semisup_core.space.text.words import hashed, regroup, tally
from semisup_core.space.views import Texts

UNKNOWN_LETTER = "?"
ALIGNED_SHARE, LONGEST_ALIGNED = 0.9, 1_000
"""Sequences are read by position if so many of them have one length."""
NUCLEOTIDES = frozenset("ACGTUN")
K_FOR_DNA, K_FOR_PROTEINS = (3, 5), (1, 2)
LONGEST_READ = 20_000


@record
class Levels:
    """A column for each category, and for each letter at each position of an aligned sequence."""

    categories: tuple[str, ...]
    aligned: tuple[str, ...]
    levels: tuple[str, ...]
    scale: float
    salt: str = ""
    """Set in a model file, which has hashes in place of the levels."""

    def compute(self, texts: Texts) -> Sparse:
        found, levels = self.found_in(texts)
        return self.scale * regroup(found, hashed(levels, self.salt), self._columns)

    def found_in(self, texts: Texts) -> tuple[Sparse, list[str]]:
        if not self.categories and not self.aligned:
            return tally([[]] * len(texts))
        return tally([*self._levels_of(document)] for document in texts.feature_rows())

    def _levels_of(self, document: FeatureRow) -> Iterator[str]:
        cells = document.cells
        for name in self.categories:
            if (cell := cells.get(name)) is not None:
                yield f"{name}={spelled(cell).casefold()}"
        for name in self.aligned:
            for place, letter in enumerate(document.sequences.get(name, "")[:LONGEST_ALIGNED]):
                if letter != UNKNOWN_LETTER:
                    yield f"{place}{letter}"

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {level: column for column, level in enumerate(self.levels)}


@record
class Kmers:
    """TF-IDF rows of a sequence's short stretches, wherever they stand."""

    lengths: tuple[int, ...]
    kmers: tuple[str, ...]
    idf: Floats
    salt: str = ""
    """Set in a model file, which has hashes in place of the k-mers."""

    def compute(self, texts: Texts) -> Sparse:
        found, kmers = self.found_in(texts)
        counts = regroup(found, hashed(kmers, self.salt), self._columns)
        counts.data = np.sqrt(counts.data) * self.idf[counts.indices]
        return unit_rows(counts)

    def found_in(self, texts: Texts) -> tuple[Sparse, list[str]]:
        if not self.lengths:
            return tally([[]] * len(texts))
        return tally([*self._kmers_of(document)] for document in texts.feature_rows())

    def _kmers_of(self, document: FeatureRow) -> Iterator[str]:
        for sequence in document.sequences.values():
            for part in sequence[:LONGEST_READ].split(UNKNOWN_LETTER):
                for k in self.lengths:
                    yield from (part[at : at + k] for at in range(len(part) - k + 1))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {kmer: column for column, kmer in enumerate(self.kmers)}


def fit_symbols(texts: Texts, numeric: tuple[str, ...]) -> tuple[Levels, Kmers]:
    """Return the views of the sequence, and of the columns that aren't `numeric`."""
    names: dict[str, None] = {}
    sizes: Counter[tuple[str, int]] = Counter()
    letters: Counter[str] = Counter()
    for document in texts.feature_rows():
        names |= dict.fromkeys(document.names)
        for name, sequence in document.sequences.items():
            sizes[name, len(sequence)] += bool(sequence)
            letters.update(sequence[:100])
    aligned = tuple(
        name
        for (name, size), n in sizes.items()
        if n >= ALIGNED_SHARE * sizes.total() and 0 < size <= LONGEST_ALIGNED
    )
    categories = tuple(name for name in names if name not in numeric)
    levels, counts = _common(*Levels(categories, aligned, (), 1).found_in(texts))
    scale = float(max(counts.sum() / len(texts), 1) ** -0.5)

    is_dna = sum(letters[letter] for letter in NUCLEOTIDES) > 0.9 * letters.total()
    lengths = () if not letters else K_FOR_DNA if is_dna else K_FOR_PROTEINS
    kmers, counts = _common(*Kmers(lengths, (), np.zeros(0)).found_in(texts))
    idf = 1 + np.log((1 + len(texts)) / (1 + np.bincount(counts.indices, minlength=len(kmers))))
    return Levels(categories, aligned, levels, scale), Kmers(lengths, kmers, idf.astype(np.float32))


def _common(found: Sparse, names: list[str]) -> tuple[tuple[str, ...], Sparse]:
    found.sum_duplicates()
    kept = tuple(sorted(names[column] for column in common_columns(found, names=names).tolist()))
    return kept, regroup(found, names, {name: column for column, name in enumerate(kept)})
