"""Which classes are taken for which, and the scores that follow from that."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.statistics.differences import Difference, paired_difference
from semisup_core.assessment.statistics.intervals import wilson
from semisup_core.assessment.statistics.macro_f1 import macro_f1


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
    """How predictions of one class for each document fared."""

    measure: ClassVar[str] = "accuracy"
    class_ids: Ints
    """The classes that occur, as true or as predicted."""
    counts: Ints
    """A row for each true class, and a column for each predicted one."""
    right: Bools

    @classmethod
    def of(cls, truth: Ints, predicted: Ints) -> "Confusion":
        class_ids, codes = np.unique([truth, predicted], return_inverse=True)
        counts = np.zeros((len(class_ids), len(class_ids)), np.int64)
        np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
        return cls(class_ids, counts, truth == predicted)

    def headline(self) -> Interval:
        accuracy = float(self.right.mean())
        return Interval(accuracy, *map(float, wilson(accuracy, len(self.right))))

    def in_words(self, headline: str) -> str:
        return f"{headline}."

    def lead_over(self, rival: "Confusion") -> Difference:
        return paired_difference(self.right, rival.right)

    def by_class(self) -> list[ClassScore]:
        counts = self.counts
        return class_scores(self.class_ids, counts.diagonal(), counts.sum(1), counts.sum(0))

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
        return Confusion(self.class_ids[places], self.counts[np.ix_(places, places)], self.right)

    def macro_f1(self) -> Interval:
        """Return the mean F1 of the classes that occur, with its 95% interval."""
        true, predicted = np.nonzero(self.counts)
        cells, wrong = np.arange(len(true)), true != predicted
        # A wrong answer is a miss for one class and a false alarm for another.
        alarms = wrong & (self.class_ids[predicted] >= 0)  # A missing guess is of no class.
        documents = np.r_[cells, cells[alarms]]
        classes = np.unique(np.r_[true, predicted[alarms]], return_inverse=True)[1]
        return Interval(
            *macro_f1(documents, classes, ~wrong[documents], self.counts[true, predicted])
        )


def class_scores(class_ids: Ints, hits: Ints, n_true: Ints, n_predicted: Ints) -> list[ClassScore]:
    totals = np.column_stack([class_ids, hits, n_true, n_predicted]).tolist()
    return [
        ClassScore(class_id, n, n_given, _rate(right, n_given), _rate(right, n))
        for class_id, right, n, n_given in totals
    ]


def _rate(hits: int, n: int) -> Interval | None:
    return Interval(hits / n, *map(float, wilson(hits / n, n))) if n else None
