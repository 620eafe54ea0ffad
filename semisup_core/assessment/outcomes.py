"""A method's predictions beside the truth, with one class for a document or with several."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from semisup_core.arrays import Bools, Ints, Ticks
from semisup_core.assessment.statistics.confusion import ClassScore, Confusion, Interval
from semisup_core.assessment.statistics.differences import Difference, paired_difference
from semisup_core.assessment.statistics.estimate import MICRO_F1, Basis, Estimate, estimate_of
from semisup_core.assessment.statistics.f1 import Tally


@dataclass(frozen=True, eq=False)
class ClassOutcome:
    """Each document's true and predicted class id. Its headline figure is accuracy."""

    basis: Basis
    truth: Ints
    predicted: Ints
    scope: str = ""

    @cached_property
    def estimate(self) -> Estimate:
        return replace(estimate_of(self.predicted == self.truth, self.basis), scope=self.scope)

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.truth, self.predicted)

    @cached_property
    def macro_f1(self) -> Interval:
        return self.confusion.macro_f1()

    def by_class(self) -> list[ClassScore]:
        return self.confusion.by_class()

    def lead_over(self, rival: "Outcome") -> Difference:
        return paired_difference(self.predicted == self.truth, rival.predicted == self.truth)


@dataclass(frozen=True, eq=False)
class SetOutcome:
    """A row for each document and a column for each class id. Its headline figure is micro-F1."""

    basis: Basis
    class_ids: Ints
    truth: Ticks
    predicted: Bools
    scope: str = ""

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(self.class_ids, self.truth, self.predicted)

    @cached_property
    def estimate(self) -> Estimate:
        f1 = self.tally.micro_f1()
        return Estimate(
            f1.value, f1.low, f1.high, len(self.truth), self.basis, MICRO_F1, self.scope
        )

    @cached_property
    def macro_f1(self) -> Interval:
        return self.tally.macro_f1()

    def by_class(self) -> list[ClassScore]:
        return self.tally.by_class()

    def lead_over(self, rival: "Outcome") -> Difference:
        return self.tally.lead_over(cast(SetOutcome, rival).tally)


Outcome = ClassOutcome | SetOutcome
