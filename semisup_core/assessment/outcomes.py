"""A method's predictions beside the truth, with one class for a document or with several."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.statistics.confusion import Confusion, Interval
from semisup_core.assessment.statistics.differences import Difference, paired_difference
from semisup_core.assessment.statistics.estimate import MICRO_F1, Basis, Estimate, estimate_of
from semisup_core.assessment.statistics.f1 import Tally


@dataclass(frozen=True, eq=False)
class Outcome:
    """Some documents' true and predicted answers, each a class id or a row for `class_ids`.

    The headline figure is accuracy or, with several classes, micro-F1.
    """

    basis: Basis
    class_ids: Ints
    truth: Ints
    predicted: NDArray[Any]
    scope: str = ""

    @cached_property
    def right(self) -> Bools:
        """Whether each document's whole answer is right."""
        right: Bools = (self.predicted == self.truth).reshape(len(self.truth), -1).all(axis=1)
        return right

    @cached_property
    def detail(self) -> Confusion | Tally:
        """Which class was taken for which or, with several, each class's hits and mistakes."""
        if self.truth.ndim == 1:
            return Confusion.of(self.truth, self.predicted)
        return Tally.of(self.class_ids, self.truth.astype(np.int8), self.predicted)

    @cached_property
    def estimate(self) -> Estimate:
        if self.truth.ndim == 1:
            return replace(estimate_of(self.right, self.basis), scope=self.scope)
        f1 = cast(Tally, self.detail).micro_f1()
        return Estimate(
            f1.value, f1.low, f1.high, len(self.truth), self.basis, MICRO_F1, self.scope
        )

    @cached_property
    def macro_f1(self) -> Interval:
        return self.detail.macro_f1()

    @property
    def in_words(self) -> str:
        if self.truth.ndim == 1:
            return f"{self.estimate.in_words}."
        macro = self.macro_f1
        interval = f"{macro.low:.1%} to {macro.high:.1%}"
        return f"Micro-F1 {self.estimate.in_words}; macro-F1 {macro.value:.1%} ({interval})."

    def lead_over(self, rival: "Outcome") -> Difference:
        if self.truth.ndim == 1:
            return paired_difference(self.right, rival.right)
        return cast(Tally, self.detail).lead_over(cast(Tally, rival.detail))
