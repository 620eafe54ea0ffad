"""A row's feature columns as one view."""

from typing import Any

import numpy as np
from scipy import sparse

from semisup_core.arrays import Sparse
from semisup_core.records import record
from semisup_core.space.tables.numbers import Numbers, fit_numbers
from semisup_core.space.tables.symbols import Kmers, Levels, fit_symbols
from semisup_core.space.views import Texts, View

KMERS_BESIDE_POSITIONS = 0.3


@record
class Columns:
    """The numbers, the levels and the k-mers side by side, and then a 1.

    Without the 1, a cosine could not tell a row far from the mean from one close to it.
    """

    numbers: Numbers
    levels: Levels
    kmers: Kmers

    def compute(self, texts: Texts) -> Sparse:
        numbers = sparse.csr_array(texts[self.numbers])
        blocks = [numbers, texts[self.levels], self.kmer_share * texts[self.kmers]]
        filled = np.sum([np.diff(block.indptr) for block in blocks], axis=0) > 0
        ones = sparse.csr_array((filled * bool(self.numbers.names))[:, None], dtype=np.float32)
        return sparse.hstack([*blocks, ones], format="csr")

    @property
    def kmer_share(self) -> float:
        return KMERS_BESIDE_POSITIONS if self.levels.aligned else 1.0

    @property
    def by_name(self) -> dict[str, View[Any]]:
        """The views that have any columns."""
        views: dict[str, tuple[View[Any], object]] = {
            "numbers": (self.numbers, self.numbers.names),
            "levels": (self.levels, self.levels.levels),
            "aligned k-mers" if self.levels.aligned else "k-mers": (self.kmers, self.kmers.kmers),
        }
        return {name: view for name, (view, contents) in views.items() if contents}


@record
class Joined:
    """Several views side by side."""

    views: tuple[View[Any], ...]

    def compute(self, texts: Texts) -> Sparse:
        return sparse.hstack([sparse.csr_array(texts[view]) for view in self.views], format="csr")


def fit_columns(texts: Texts) -> Columns:
    numbers = fit_numbers(texts)
    return Columns(numbers, *fit_symbols(texts, numbers.names))
