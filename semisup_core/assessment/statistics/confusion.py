"""Which classes are taken for which, and the scores that follow from that."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.assessment.statistics.intervals import wilson


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class ClassScore:
    class_id: int
    n: int
    n_predicted: int
    precision: Interval | None
    """None if the class was never predicted."""
    recall: Interval | None
    """None if no document has the class."""


@dataclass(frozen=True, eq=False)
class Confusion:
    class_ids: Ints
    """The classes that occur, as true or as predicted."""
    counts: Ints
    """A row for each true class, and a column for each predicted one."""

    @classmethod
    def of(cls, truth: Ints, predicted: Ints) -> "Confusion":
        class_ids, codes = np.unique([truth, predicted], return_inverse=True)
        counts = np.zeros((len(class_ids), len(class_ids)), np.int64)
        np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
        return cls(class_ids, counts)

    def by_class(self) -> list[ClassScore]:
        totals = (self.class_ids, self.counts.diagonal(), self.counts.sum(1), self.counts.sum(0))
        return [
            ClassScore(class_id, n, n_predicted, rate(hits, n_predicted), rate(hits, n))
            for class_id, hits, n, n_predicted in np.column_stack(totals).tolist()
        ]

    def cells(self) -> list[tuple[int, int]]:
        """The true and predicted class of each filled cell: mistakes, then hits, by count."""
        rows, columns = np.nonzero(self.counts)
        order = np.lexsort((-self.counts[rows, columns], rows == columns))
        true, predicted = self.class_ids[rows[order]], self.class_ids[columns[order]]
        return list(zip(true.tolist(), predicted.tolist(), strict=True))

    def most_confused(self, n: int, around: int | None = None) -> list[int]:
        """`n` classes, taken from the pairs most often mixed up: first those with `around`."""
        mixed = self.counts + self.counts.T
        np.fill_diagonal(mixed, 0)
        rows, columns = np.nonzero(mixed)
        is_around = self.class_ids == around
        pairs = np.lexsort((-mixed[rows, columns], ~is_around[rows]))
        in_pairs = np.column_stack([rows[pairs], columns[pairs]]).ravel()
        places = np.concatenate([np.flatnonzero(is_around), in_pairs, np.arange(len(mixed))])
        return list(dict.fromkeys(self.class_ids[places].tolist()))[:n]

    def among(self, class_ids: list[int]) -> "Confusion":
        """The rows and columns of some classes, in the order given."""
        places = np.searchsorted(self.class_ids, class_ids)
        return Confusion(self.class_ids[places], self.counts[np.ix_(places, places)])

    def macro_f1(self) -> Interval:
        """The mean F1 of the classes that occur, with a jackknife interval.

        With few documents to a class, F1 comes out too low, and a bootstrap repeats the fault.
        The jackknife measures this bias, and the interval is stretched to take it in.
        """
        n = int(self.counts.sum())
        value, left_out, weights = self._f1_leaving_one_out()
        mean = np.average(left_out, weights=weights)
        variance = (n - 1) * float(np.average((left_out - mean) ** 2, weights=weights))
        variance = max(variance, self._least_variance())
        unbiased = float(np.clip(value + (n - 1) * (value - mean), 0, 1))
        # As many trials as would give a proportion this variance, for an interval within 0 to 1.
        trials = min(value * (1 - value) / variance, n) if 0 < value < 1 else n
        lows, highs = wilson([value, unbiased], trials)
        return Interval(value, float(lows.min()), float(highs.max()))

    def _least_variance(self) -> float:
        """The jackknife sees no doubt about a rare class whose few documents all went one way."""
        hits = self.counts.diagonal()
        n = self.counts.sum(0) + self.counts.sum(1) - hits
        overlap = (hits + 0.5) / (n + 1)  # F1 is 2 * overlap / (1 + overlap).
        variances = (2 / (1 + overlap) ** 2) ** 2 * overlap * (1 - overlap) / (n + 1)
        return float(variances.mean() / len(hits))

    def _f1_leaving_one_out(self) -> tuple[float, Floats, Ints]:
        """Macro-F1; the same without one document of each filled cell; and those cells' counts."""
        hits, mentions = self.counts.diagonal(), self.counts.sum(0) + self.counts.sum(1)
        f1 = 2 * hits / mentions
        rows, columns = np.nonzero(self.counts)
        right = rows == columns
        # A right answer mentions its class twice. A wrong one mentions two classes once each.
        total = np.full(len(rows), f1.sum())
        n_classes = np.full(len(rows), len(f1))
        for touched, applies in ((rows, True), (columns, ~right)):
            remaining = mentions[touched] - 1 - right
            total += applies * (2 * (hits[touched] - right) / remaining.clip(1) - f1[touched])
            n_classes -= applies & (remaining == 0)
        left_out = np.where(n_classes > 0, total / n_classes.clip(1), f1.mean())
        return float(f1.mean()), left_out, self.counts[rows, columns]


def rate(hits: int, n: int) -> Interval | None:
    return Interval(hits / n, *map(float, wilson(hits / n, n))) if n else None
