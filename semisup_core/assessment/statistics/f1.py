"""F1 where a document can have several classes. What is unknown of a document is not counted."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from semisup_core.arrays import NO, YES, Bools, Floats, Ints, Ticks
from semisup_core.assessment.statistics.confusion import ClassScore, Interval, class_scores
from semisup_core.assessment.statistics.differences import Difference
from semisup_core.assessment.statistics.intervals import Z, wilson
from semisup_core.assessment.statistics.macro_f1 import macro_f1


@dataclass(frozen=True, eq=False)
class Tally:
    """A row for each document, and a column for each of `class_ids`."""

    measure: ClassVar[str] = "micro-F1"
    class_ids: Ints
    hits: Bools
    false_alarms: Bools
    misses: Bools

    @classmethod
    def of(cls, class_ids: Ints, truth: Ticks, predicted: Bools) -> "Tally":
        is_true = truth == YES
        return cls(class_ids, is_true & predicted, (truth == NO) & predicted, is_true & ~predicted)

    def by_class(self) -> list[ClassScore]:
        hits = self.hits.sum(0)
        n_true, n_predicted = hits + self.misses.sum(0), hits + self.false_alarms.sum(0)
        scores = class_scores(self.class_ids, hits, n_true, n_predicted)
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
        return Interval(*(float(2 * x / (1 + x)) for x in (overlap, *wilson(overlap, trials))))

    def macro_f1(self) -> Interval:
        """Return the mean F1 of the classes that occur, with its 95% interval."""
        documents, classes = np.nonzero(self._counted)
        copies = np.ones(len(self.hits), np.int64)
        is_hit = self.hits[documents, classes]
        return Interval(*macro_f1(documents, classes, is_hit, copies))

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
