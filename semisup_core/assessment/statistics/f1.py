"""F1 where a document can have several classes. What is unknown of a document is not counted."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import NO, YES, Bools, Ints, Ticks
from semisup_core.assessment.statistics.confusion import ClassScore, Interval, rate
from semisup_core.assessment.statistics.differences import Difference
from semisup_core.assessment.statistics.intervals import Z, wilson


@dataclass(frozen=True, eq=False)
class Tally:
    """A row for each document, and a column for each of `class_ids`."""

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
        totals = self.class_ids, hits, hits + self.misses.sum(0), hits + self.false_alarms.sum(0)
        return [
            ClassScore(class_id, n, n_predicted, rate(hits, n_predicted), rate(hits, n))
            for class_id, hits, n, n_predicted in np.column_stack(totals).tolist()
            if n or n_predicted
        ]

    def micro_f1(self) -> Interval:
        """Return the F1 of all the documents' classes taken together, with its 95% interval."""
        hits, wrong = self.hits.sum(), self.false_alarms.sum() + self.misses.sum()
        value = float(2 * hits / max(2 * hits + wrong, 1))
        return Interval(value, *map(float, wilson(value, len(self.hits))))

    def macro_f1(self) -> Interval:
        """Return the mean F1 of the classes that occur, with its 95% interval."""
        hits, wrong = self.hits.sum(0), self.false_alarms.sum(0) + self.misses.sum(0)
        occurs = hits + wrong > 0
        value = float(np.mean(2 * hits[occurs] / (2 * hits + wrong)[occurs])) if occurs.any() else 0
        return Interval(value, *map(float, wilson(value, len(self.hits))))

    def lead_over(self, rival: "Tally") -> Difference:
        """Return this micro-F1 minus a rival's on the same documents, with its 95% interval."""
        gain, reach = self.micro_f1().value - rival.micro_f1().value, Z / np.sqrt(len(self.hits))
        return Difference(gain, gain - reach, gain + reach)
