"""The confidence above which a model keeps to a precision, with a guarantee.

This is Learn then Test (Angelopoulos and others, 2021) with exact binomial tests. Cuts are tried
from strict to lenient, in Wiens's fallback order: each starting point has a share of the risk, and
a cut that passes hands its share on to the next.
"""

from dataclasses import dataclass
from math import ceil, log
from numbers import Real

import numpy as np
from scipy.special import bdtr

from semisup_core.arrays import Bools, Floats
from semisup_core.errors import SemisupError
from semisup_core.records import record
from semisup_core.wording import counted

RISK = 0.1
"""The chance, over the draw of the checks, of a cut that doesn't keep its precision."""
STARTS = (1 / 3, 2 / 3, 1 / 6)
"""The shares of the checks at which testing starts. Few checks afford only the first ones."""
STEPS = 18
FEWEST_TO_GO_BY = 15
"""The answers from which the number of checks needed is foretold. Fewer may be mere luck."""


@dataclass(frozen=True)
class Cut:
    precision: float
    confidence: float | None
    """A text is answered above it. None if the checks can't vouch for any answer."""
    n_more: int
    """About how many more checks would give a cut. 0 if there is one, or if none is in sight."""
    in_words: str

    def passes(self, confidences: Floats) -> Bools:
        return confidences > (np.inf if self.confidence is None else self.confidence)


@record("evidence")
class Evidence:
    """How a model did on documents that it never learned from."""

    confidences: Floats
    """From the highest down."""
    right: Bools
    rests_on: str
    """Such as "300 random checks"."""

    @classmethod
    def of(cls, confidences: Floats, right: Bools, rests_on: str) -> "Evidence":
        order = np.argsort(-confidences, kind="stable")
        return cls(confidences[order], right[order], rests_on)

    def cut(self, precision: float) -> Cut:
        """Return the most lenient cut that the evidence vouches for."""
        n, wanted = len(self.right), percent(checked_precision(precision))
        if (confidence := self._lowest_passing(precision)) is not None:
            answered = self.right[self.confidences > confidence]
            words = (
                f"At least {wanted} of the answers are right, with {1 - RISK:.0%} confidence, on "
                f"texts like the {self.rests_on}. Of those it answers {len(answered):,} and gets "
                f"{answered.sum():,} right."
            )
            return Cut(precision, confidence, 0, words)
        if n_more := self._more_needed(precision):
            how_many = f"{'At least' if self.too_few(precision) else 'About'} {n_more:,} more"
            advice = f"{how_many} random checks are needed."
        else:
            advice = "Even the surest answers are wrong too often. Label more, or ask for less."
        so_far = self.rests_on if n else counted(0, "check")
        return Cut(precision, None, n_more, f"{wanted} can't be promised on {so_far}. {advice}")

    def too_few(self, precision: float) -> bool:
        """Return whether there could be no cut even if every answer were right."""
        return len(self.right) < _fewest(precision, RISK)

    def _lowest_passing(self, precision: float) -> float | None:
        n = len(self.right)
        starts = _starts(n, precision)
        steps = np.linspace(0, n, STEPS + 1).round().astype(int).tolist()
        # Each cut is the confidence of the first check left out, so those above it are a fair
        # sample of the texts that it answers.
        edges, errors = np.append(self.confidences, 0), np.append(0, np.cumsum(~self.right))
        lowest, risk = None, 0.0
        for count in sorted({*starts, *steps}):
            risk += starts.count(count) * RISK / len(starts)
            answered = int(np.count_nonzero(self.confidences > edges[count]))
            if answered and risk and bdtr(errors[answered], answered, 1 - precision) <= risk:
                lowest = float(edges[count])
            elif answered:
                risk = 0.0
        return lowest

    def _more_needed(self, precision: float) -> int:
        n = len(self.right)
        if self.too_few(precision):
            return _fewest(precision, RISK) - n
        for total in np.unique(np.ceil(n * 1.15 ** np.arange(1, 22)).astype(int)).tolist():
            # So many checks, with their mistakes spread as these are.
            errors = np.interp(np.linspace(0, n, total + 1), np.arange(n + 1), self._errors)
            errors *= total / n
            at = np.arange(total) * n // total
            ranks = np.where(self.confidences[at] > 0, np.linspace(1, 0.5, total), 0)
            more = Evidence(ranks, np.diff(np.floor(errors + 0.5)) == 0, "")
            lowest = more._lowest_passing(precision)
            if lowest is not None and np.mean(ranks > lowest) * n >= FEWEST_TO_GO_BY:
                return int(total - n)
        return 0

    @property
    def _errors(self) -> Floats:
        """The running count of mistakes, and half of one that few checks may well have missed."""
        errors: Floats = np.r_[0, np.cumsum(~self.right)] + np.linspace(0, 0.5, len(self.right) + 1)
        return errors


NO_EVIDENCE = Evidence(np.empty(0), np.empty(0, bool), "")


def checked_precision(precision: object) -> float:
    if (
        isinstance(precision, bool)
        or not isinstance(precision, Real)
        or not 0 < float(precision) < 1
    ):
        raise SemisupError(
            f"The precision is {precision!r}. Give a share between 0 and 1, such as 0.95."
        )
    return float(precision)


def percent(share: float) -> str:
    return f"{100 * share:.6g}%"


def _fewest(precision: float, risk: float) -> int:
    """Return how many answers in a row must be right to show a precision."""
    return max(ceil(log(risk) / log(precision)), 1)


def _starts(n: int, precision: float) -> list[int]:
    for n_starts in range(len(STARTS), 1, -1):
        starts = [round(n * share) for share in STARTS[:n_starts]]
        if min(starts) >= _fewest(precision, RISK / n_starts):
            return starts
    return [min(n, max(round(n * STARTS[0]), _fewest(precision, RISK)))]
