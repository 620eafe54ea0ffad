"""The view of a row's numbers and vectors, brought to one scale."""

from collections import Counter
from dataclasses import replace

import numpy as np

from semisup_core.arrays import Floats
from semisup_core.records import record
from semisup_core.space.views import Texts

LEAST_NUMERIC = 0.8
"""Of a column's filled cells. The others, such as "n.d.", are then gaps."""
LINEAR_REACH = 4
"""Spreads from the median. Further out, a number counts by its logarithm."""
FURTHEST = 8
"""Standard deviations, so that one wild value can't decide a row alone."""


@record
class Numbers:
    """Standard scores, scaled so that a typical row has length 1. A gap is the column's mean."""

    names: tuple[str, ...]
    widths: tuple[int, ...]
    """1 for a number, and a vector's length."""
    medians: Floats
    reaches: Floats
    means: Floats
    factors: Floats
    """0 for a constant column."""

    def compute(self, texts: Texts) -> Floats:
        scores = np.nan_to_num((self.squashed(self.values(texts)) - self.means) * self.factors)
        length = max(int(np.count_nonzero(self.factors)), 1) ** 0.5
        rows: Floats = (scores.clip(-FURTHEST, FURTHEST) / length).astype(np.float32)
        return rows

    def values(self, texts: Texts) -> Floats:
        """Return the numbers as they were given, with NaN for a gap."""
        values = np.full((len(texts), sum(self.widths)), np.nan)
        is_flat = set(self.widths) == {1}
        for row, document in zip(values, texts.feature_rows() if self.names else (), strict=False):
            if (
                document.names == self.names
                and {*map(type, document.values)} == {float}
                and is_flat
            ):
                row[:] = document.values
                continue
            flat: list[float] = []
            cells = document.cells
            for name, width in zip(self.names, self.widths, strict=True):
                cell = cells.get(name)
                if isinstance(cell, float) and width == 1:
                    flat.append(cell)
                else:
                    fits = isinstance(cell, tuple) and len(cell) == width
                    flat += cell if fits else [np.nan] * width  # type: ignore[arg-type]
            row[:] = flat
        return values

    def squashed(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):
            squashed: Floats = np.arcsinh(
                ((values - self.medians) / self.reaches).clip(-1e30, 1e30)
            )
        return squashed


def fit_numbers(texts: Texts) -> Numbers:
    """Return the view of the columns that hold numbers, or vectors of one length."""
    kinds = Counter(
        (name, len(cell) if isinstance(cell, tuple) else int(isinstance(cell, float)))
        for document in texts.feature_rows()
        for name, cell in document.cells.items()
        if cell is not None
    )
    filled: Counter[str] = Counter()
    for (name, _), n in kinds.items():
        filled[name] += n
    widths = {
        name: width
        for (name, width), n in kinds.items()
        if width and n >= LEAST_NUMERIC * filled[name]
    }
    ones = np.ones(sum(widths.values()))
    view = Numbers(tuple(widths), tuple(widths.values()), 0 * ones, ones, 0 * ones, ones)
    if not widths:
        return view
    values = view.values(texts)
    low, medians, high = np.nanquantile(values, [0.1, 0.5, 0.9], axis=0)
    spreads = np.where(high > low, (high - low) / 2.56, np.nanmax(np.abs(values - medians), axis=0))
    view = replace(view, medians=medians, reaches=LINEAR_REACH * np.where(spreads > 0, spreads, 1))
    squashed = view.squashed(values)
    deviations = np.nanstd(squashed, axis=0)
    factors = np.divide(1, deviations, out=0 * ones, where=deviations > 0)
    return replace(view, means=np.nanmean(squashed, axis=0), factors=factors)
