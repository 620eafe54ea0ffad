"""Accuracy, F1 and each class's scores, with their intervals, for one class or for several."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, cast

import numpy as np

from semisup_core.arrays import NO, YES, Bools, Floats, Ints, Ticks
from semisup_core.assessment.statistics.intervals import Difference, Z, paired_difference, wilson

THIN = 5.0
"""The mentions at which a class counts half in the estimate that discounts thin classes. More
allows for more bias where classes have few documents each, and widens the interval elsewhere."""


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
    design_effect: float = 1.0
    """How many of the documents count as one in an interval."""

    @classmethod
    def of(cls, truth: Ints, predicted: Ints) -> "Confusion":
        class_ids, codes = np.unique([truth, predicted], return_inverse=True)
        counts = np.zeros((len(class_ids), len(class_ids)), np.int64)
        np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
        return cls(class_ids, counts, truth == predicted)

    def headline(self) -> Interval:
        return cast(Interval, _rate(int(self.right.sum()), len(self.right), self.design_effect))

    def in_words(self, headline: str) -> str:
        return f"{headline}."

    def lead_over(self, rival: "Confusion") -> Difference:
        return paired_difference(self.right, rival.right)

    def by_class(self) -> list[ClassScore]:
        totals = self.counts.diagonal(), self.counts.sum(1), self.counts.sum(0)
        return class_scores(self.class_ids, *totals, self.design_effect)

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
        return replace(
            self, class_ids=self.class_ids[places], counts=self.counts[np.ix_(places, places)]
        )

    def macro_f1(self) -> Interval:
        """Return the mean F1 of the classes that occur, with its 95% interval."""
        true, predicted = np.nonzero(self.counts)
        cells, wrong = np.arange(len(true)), true != predicted
        # A wrong answer is a miss for one class and a false alarm for another.
        alarms = wrong & (self.class_ids[predicted] >= 0)  # A missing guess is of no class.
        documents = np.r_[cells, cells[alarms]]
        classes = np.unique(np.r_[true, predicted[alarms]], return_inverse=True)[1]
        copies = self.counts[true, predicted]
        return Interval(
            *macro_f1(documents, classes, ~wrong[documents], copies, self.design_effect)
        )


def class_scores(
    class_ids: Ints, hits: Ints, n_true: Ints, n_predicted: Ints, effect: float
) -> list[ClassScore]:
    totals = np.column_stack([class_ids, hits, n_true, n_predicted]).tolist()
    return [
        ClassScore(class_id, n, n_given, _rate(right, n_given, effect), _rate(right, n, effect))
        for class_id, right, n, n_given in totals
    ]


def _rate(hits: int, n: int, effect: float) -> Interval | None:
    return Interval(hits / n, *map(float, wilson(hits / n, n / effect))) if n else None


@dataclass(frozen=True, eq=False)
class Tally:
    """How predictions of several classes fared. What is unknown of a document is not counted.

    The arrays have a row for each document, and a column for each of `class_ids`.
    """

    measure: ClassVar[str] = "micro-F1"
    class_ids: Ints
    hits: Bools
    false_alarms: Bools
    misses: Bools
    design_effect: float = 1.0
    """How many of the documents count as one in an interval."""

    @classmethod
    def of(cls, class_ids: Ints, truth: Ticks, predicted: Bools) -> "Tally":
        is_true = truth == YES
        return cls(class_ids, is_true & predicted, (truth == NO) & predicted, is_true & ~predicted)

    def by_class(self) -> list[ClassScore]:
        hits = self.hits.sum(0)
        n_true, n_predicted = hits + self.misses.sum(0), hits + self.false_alarms.sum(0)
        scores = class_scores(self.class_ids, hits, n_true, n_predicted, self.design_effect)
        return [score for score in scores if score.n or score.n_predicted]

    def headline(self) -> Interval:
        """Return the F1 of all the documents' classes taken together, with its 95% interval.

        It is Wilson's interval for the hits' share of hits and errors, of which F1 is a function.
        A document's classes go right or wrong together, so they count as fewer trials.
        """
        hits, cells = self.hits.sum(axis=1), self._counted.sum(axis=1)
        overlap, trials = hits.sum() / max(cells.sum(), 1), float(cells.sum())
        if 0 < overlap < 1 and len(hits) > 1:
            deviations = (hits - overlap * cells) / trials
            variance = deviations @ deviations * len(hits) / (len(hits) - 1)
            trials = min(trials, overlap * (1 - overlap) / max(variance, 1e-12))
        else:
            trials = float(np.count_nonzero(cells))
        trials /= self.design_effect
        return Interval(*(float(2 * x / (1 + x)) for x in (overlap, *wilson(overlap, trials))))

    def macro_f1(self) -> Interval:
        """Return the mean F1 of the classes that occur, with its 95% interval."""
        documents, classes = np.nonzero(self._counted)
        copies = np.ones(len(self.hits), np.int64)
        is_hit = self.hits[documents, classes]
        return Interval(*macro_f1(documents, classes, is_hit, copies, self.design_effect))

    def in_words(self, headline: str) -> str:
        macro = self.macro_f1()
        interval = f"{macro.low:.1%} to {macro.high:.1%}"
        return f"Micro-F1 {headline}; macro-F1 {macro.value:.1%} ({interval})."

    def lead_over(self, rival: "Tally") -> Difference:
        """Return this micro-F1 minus a rival's on the same documents, with its 95% interval.

        The variance is the delta method's, paired by document. As for accuracy, one win and one
        loss are added, so that a few lucky documents prove nothing.
        """
        (value, pulls), (rival_value, rival_pulls) = self._linearised(), rival._linearised()
        n = np.count_nonzero((self._counted | rival._counted).any(axis=1))
        gain, differences = value - rival_value, pulls - rival_pulls
        centre = gain * n / (n + 2)
        reach = Z * float(np.sqrt(differences @ differences + 2 / (n + 2) ** 2))
        low, high = min(centre - reach, gain), max(centre + reach, gain)
        return Difference(gain, max(low, -1.0), min(high, 1.0))

    @cached_property
    def _counted(self) -> Bools:
        return self.hits | self.false_alarms | self.misses

    def _linearised(self) -> tuple[float, Floats]:
        """Return micro-F1, and how far each document pulls it."""
        hits = self.hits.sum(axis=1)
        mentions = hits + self._counted.sum(axis=1)
        total = max(mentions.sum(), 1)
        value = float(2 * hits.sum() / total)
        return value, (2 * hits - value * mentions) / total


def macro_f1(
    documents: Ints, classes: Ints, is_hit: Bools, copies: Ints, design_effect: float = 1.0
) -> tuple[float, float, float]:
    """Return the mean F1 of the classes that occur, and the ends of its 95% interval.

    The first three arrays have an entry for each class that a document has or was given. `copies`
    says how many documents each number in `documents` stands for.

    The interval has the jackknife's variance. With few documents to a class the mean is biased, so
    the interval is stretched to take in two other estimates: the jackknife's, and one in which thin
    classes count for less.
    """
    if len(classes) == 0:
        return 0.0, 0.0, 1.0
    classes = np.unique(classes, return_inverse=True)[1]
    # F1 is twice the hits over the mentions, as true and as predicted. A hit is two mentions.
    hits = np.bincount(classes, copies[documents] * is_hit).astype(np.int64)
    mentions = np.bincount(classes, copies[documents] * (1 + is_hit)).astype(np.int64)
    f1 = 2 * hits / mentions
    value, n = float(f1.mean()), int(copies.sum())

    remaining = mentions[classes] - 1 - is_hit
    changes = 2 * (hits[classes] - is_hit) / remaining.clip(1) - f1[classes]
    totals = f1.sum() + np.bincount(documents, changes, len(copies))
    n_classes = len(f1) - np.bincount(documents, remaining == 0, len(copies))
    left_out = np.where(n_classes > 0, totals / n_classes.clip(1), value)
    mean = np.average(left_out, weights=copies)
    variance = (n - 1) * float(np.average((left_out - mean) ** 2, weights=copies))
    variance = max(variance, _least_variance(hits, mentions))

    estimates = [
        value,
        np.clip(value + (n - 1) * (value - mean), 0, 1),
        np.average(f1, weights=mentions / (mentions + THIN)),
    ]
    # As many trials as would give a proportion this variance, for an interval within 0 to 1.
    trials = min(value * (1 - value) / variance, n) if 0 < value < 1 else n
    lows, highs = wilson(estimates, trials / design_effect)
    return value, float(lows.min()), float(highs.max())


def _least_variance(hits: Ints, mentions: Ints) -> float:
    """The jackknife sees no doubt about a rare class whose few documents all went one way."""
    n = mentions - hits
    overlap = (hits + 0.5) / (n + 1)  # F1 is 2 * overlap / (1 + overlap).
    variances = (2 / (1 + overlap) ** 2) ** 2 * overlap * (1 - overlap) / (n + 1)
    return float(variances.mean() / len(hits))
