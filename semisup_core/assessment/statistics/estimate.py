"""How predictions fared, their accuracy with its interval, and how many checks would narrow it."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from math import ceil, sqrt
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.statistics.f1 import Confusion, Interval, Tally
from semisup_core.assessment.statistics.intervals import Difference, Z


class Basis(StrEnum):
    """What accuracy is measured on, the most trustworthy first."""

    CHECKS = "checks"
    TEST = "test"
    CROSS_VALIDATION = "cross-validation"

    def counted(self, n: int) -> str:
        phrase = {
            Basis.CHECKS: "random check{s}",
            Basis.TEST: "test document{s}",
            Basis.CROSS_VALIDATION: "imported label{s}, cross-validated",
        }[self]
        return f"{n:,} {phrase.format(s='' if n == 1 else 's')}"


@dataclass(frozen=True)
class Estimate:
    """The share of `n` documents that a model got right, and its 95% interval (Wilson's)."""

    accuracy: float
    low: float
    high: float
    n: int
    basis: Basis = field(default=Basis.TEST, repr=False, compare=False)
    measure: str = field(default="accuracy", repr=False, compare=False)
    """What `accuracy` is. Where a document can have several classes, it is "micro-F1"."""
    scope: str = field(default="", repr=False, compare=False)
    """What the documents don't cover, if anything."""

    @property
    def rough(self) -> bool:
        return self.basis == Basis.CROSS_VALIDATION

    @property
    def title(self) -> str:
        return self.measure[0].upper() + self.measure[1:]

    @property
    def rests_on(self) -> str:
        """The documents, as in "measured on 40 random checks"."""
        return self.basis.counted(self.n) + self.scope

    @property
    def in_words(self) -> str:
        if self.rough:
            return f"roughly {self.accuracy:.0%}, on {self.rests_on}"
        interval = f"95% interval {self.low:.1%} to {self.high:.1%}"
        return f"{self.accuracy:.1%} ({interval}), on {self.rests_on}"


def design_effect(values: NDArray[Any], clusters: Ints) -> float:
    """Return how many rows count as one in the mean of `values`, where a cluster's are alike.

    It is the variance between clusters over that of independent rows, and more where the clusters
    are too few to show theirs (Korn and Graubard, 1998).
    """
    codes = np.unique(clusters, return_inverse=True)[1]
    if (n := int(codes.max()) + 1) < 2:
        return float(len(values))
    deviations = values - values.mean()
    totals = np.bincount(codes, deviations)
    ratio = totals @ totals * n / (n - 1) / max(deviations @ deviations, 1e-12)
    doubt = (stdtrit(n - 1, 0.975) / stdtrit(len(values) - 1, 0.975)) ** 2
    return float(min(max(ratio, 1) * doubt, len(values)))


def checks_needed(estimate: Estimate | None, half_width: float = 0.05) -> int:
    """Return about how many more checks would bring the interval to ± `half_width`."""
    if estimate and estimate.high - estimate.low <= 2 * half_width:
        return 0
    if estimate is None:
        return ceil(_trials(0.5, half_width))
    # The interval's middle is nearer one half than a lucky start is, so promises less.
    wanted = _trials((estimate.low + estimate.high) / 2, half_width)
    # Checks that are not independent count as fewer trials, which the interval's width shows.
    counted = _trials(estimate.accuracy, (estimate.high - estimate.low) / 2)
    return max(ceil(round(estimate.n * (wanted / counted - 1), 6)), 1)


def _trials(accuracy: float, half_width: float) -> float:
    """Return the number of trials at which Wilson's interval has this half-width."""
    spread = accuracy * (1 - accuracy)
    root = sqrt(spread**2 + half_width**2 * (1 - 4 * spread))
    return Z**2 * ((spread + root) / (2 * half_width**2) - 1)


@dataclass(frozen=True, eq=False)
class Outcome:
    """Some documents' true and predicted answers, each a class id or a row of ticks."""

    basis: Basis
    truth: Ints
    predicted: NDArray[Any]
    detail: Confusion | Tally
    """Which class was taken for which, or each class's hits and mistakes. It does the scoring."""
    scope: str = ""
    families: Ints | None = None
    """A number that passages of one document share."""
    inflation: float = 1.0

    def design_effect_on(self, values: NDArray[Any]) -> float:
        """Return how many of the documents count as one in the mean of `values`."""
        clustering = 1.0 if self.families is None else design_effect(values, self.families)
        return self.inflation * clustering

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
        lead = self.detail.lead_over(cast(Any, rival.detail))
        stretch = sqrt(self.design_effect_on(1.0 * self.right - rival.right))
        ends = lead.gain + stretch * (np.array([lead.low, lead.high]) - lead.gain)
        return Difference(lead.gain, *ends.clip(-1, 1).tolist())
