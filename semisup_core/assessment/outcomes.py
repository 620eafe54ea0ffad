"""A method's predictions beside the truth, with one class for a document or with several."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from numpy.typing import NDArray

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.statistics.confusion import Confusion, Interval
from semisup_core.assessment.statistics.differences import Difference
from semisup_core.assessment.statistics.estimate import Basis, Estimate
from semisup_core.assessment.statistics.f1 import Tally


@dataclass(frozen=True, eq=False)
class Outcome:
    """Some documents' true and predicted answers, each a class id or a row of ticks."""

    basis: Basis
    truth: Ints
    predicted: NDArray[Any]
    detail: Confusion | Tally
    """Which class was taken for which, or each class's hits and mistakes. It does the scoring."""
    scope: str = ""

    @cached_property
    def right(self) -> Bools:
        """Whether each document's whole answer is right."""
        right: Bools = (self.predicted == self.truth).reshape(len(self.truth), -1).all(axis=1)
        return right

    @cached_property
    def estimate(self) -> Estimate:
        figure, n, measure = self.detail.headline(), len(self.truth), self.detail.measure
        return Estimate(figure.value, figure.low, figure.high, n, self.basis, measure, self.scope)

    @cached_property
    def macro_f1(self) -> Interval:
        return self.detail.macro_f1()

    @property
    def in_words(self) -> str:
        return self.detail.in_words(self.estimate.in_words)

    def lead_over(self, rival: "Outcome") -> Difference:
        return self.detail.lead_over(cast(Any, rival.detail))
