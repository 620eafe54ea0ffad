"""The confidence above which a model keeps to a precision, with a guarantee.

This is Learn then Test (Angelopoulos and others, 2021). Cuts are tried in a fixed sequence from
strict to lenient, until one fails, so each may take the whole risk. A test file has one size, and
gets exact binomial tests. Checks are added until there is a cut, so they get Robbins's (1970)
mixture test, which holds however often it is looked at.
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import ceil, log
from numbers import Real

import numpy as np
from scipy.special import bdtr, betainc, betaln

from semisup_core.arrays import Bools, Floats
from semisup_core.errors import SemisupError
from semisup_core.records import record
from semisup_core.wording import counted

RISK = 0.1
"""The chance, over the draw of the checks, of a cut that doesn't keep its precision."""
RISK_OF_A_SHARE = 0.07
"""The part of it for one share of growing checks. The rest covers the changes of share."""
STEPS = 20
"""More find a finer cut, and give chance more occasions to end the sequence."""
FEWEST_TO_GO_BY = 15
"""The answers from which the number of checks needed is foretold. Fewer may be mere luck."""
IN_SIGHT = 50
"""How many times the checks so far a forecast may be. A rate just under the allowed one takes no
end of them."""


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


@record
class Evidence:
    """How a model did on documents that it never learned from."""

    confidences: Floats
    """From the highest down."""
    right: Bools
    rests_on: str
    """Such as "300 random checks"."""
    grows: bool = False
    """Whether the documents came one by one, so that someone may have stopped at a lucky moment."""
    n_left: int | None = None
    """How many more checks the project could give."""

    @classmethod
    def of(
        cls, confidences: Floats, right: Bools, rests_on: str, *, grows: bool = True
    ) -> "Evidence":
        order = np.argsort(-confidences, kind="stable")
        return cls(confidences[order], right[order], rests_on, grows)

    def cut(self, precision: float) -> Cut:
        """Return the most lenient cut that the evidence vouches for."""
        wanted = percent(checked_precision(precision))
        if (confidence := self._lowest_passing(precision)) is not None:
            answered = self.right[self.confidences > confidence]
            words = (
                f"At least {wanted} of the answers are right, with {1 - RISK:.0%} confidence, on "
                f"texts like the {self.rests_on}. Of those it answers {len(answered):,} and gets "
                f"{answered.sum():,} right."
            )
            return Cut(precision, confidence, 0, words)
        n_more = self._more_needed(precision)
        if self.n_left is not None and n_more > self.n_left:
            n_more = 0
            advice = "That would take more checks than there are rows. Label more, or ask for less."
        elif n_more:
            how_many = f"{'At least' if self.too_few(precision) else 'About'} {n_more:,} more"
            advice = f"{how_many} random checks are needed."
        else:
            advice = "Even the surest answers are wrong too often. Label more, or ask for less."
        so_far = self.rests_on or counted(0, "check")
        return Cut(precision, None, n_more, f"{wanted} can't be promised on {so_far}. {advice}")

    def too_few(self, precision: float) -> bool:
        """Return whether there could be no cut even if every answer were right."""
        return len(self.right) < self._fewest(precision)

    def _lowest_passing(self, precision: float) -> float | None:
        n = len(self.right)
        start = self._start(precision)
        later = np.linspace(0, n, STEPS + 1).round().astype(int).tolist()
        # Each cut is the confidence of the first check left out, so those above it are a fair
        # sample of the texts that it answers.
        edges, errors = np.append(self.confidences, 0), np.append(0, np.cumsum(~self.right))
        lowest = None
        for count in [start, *(count for count in later if count > start)]:
            if answered := int(np.count_nonzero(self.confidences > edges[count])):
                if not self._shows(precision, errors[answered], answered):
                    break
                lowest = float(edges[count])
        return lowest

    def _more_needed(self, precision: float) -> int:
        n = len(self.right)
        if self.too_few(precision):
            return self._fewest(precision) - n
        # The first test decides whether there is a cut. It passes with enough checks if its rate
        # of mistakes is under the allowed one, and with many more it moves up to surer answers.
        start, allowed = self._start(precision), 1 - precision
        for count in (start, n, max(n // 10, FEWEST_TO_GO_BY)):
            answered = self.right[:count][self.confidences[:count] > 0]
            rate = (np.count_nonzero(~answered) + 0.5) / (len(answered) + 0.5)
            if rate < allowed:
                needed = ceil(n * self._fewest(precision, rate) / min(count, start))
                if needed <= IN_SIGHT * max(n, self._fewest(precision)):
                    return max(needed - n, ceil(n / 4))
        return 0

    def _shows(self, precision: float, n_wrong: float, n: int) -> bool:
        """Return whether so few mistakes in `n` answers rule out a lower precision."""
        allowed = 1 - precision
        if not self.grows:
            return bool(bdtr(int(n_wrong), n, allowed) <= RISK)
        # The mean likelihood of all lower rates of mistakes, against that of the allowed rate.
        shape = n_wrong + 1, n - n_wrong + 1
        mean = betaln(*shape) + log(max(betainc(*shape, allowed), 1e-300) / allowed)
        ratio = mean - n_wrong * log(allowed) - (n - n_wrong) * log(precision)
        return bool(n_wrong < allowed * n and ratio >= -log(RISK_OF_A_SHARE))

    def _fewest(self, precision: float, rate: float = 0) -> int:
        """Return how many answers show a precision, if they are wrong at this `rate`."""
        sizes = range(1, 10**9)
        return 1 + bisect_left(sizes, True, key=lambda n: self._shows(precision, rate * n, n))

    def _start(self, precision: float) -> int:
        """Return the answers of the first test. One mistake fails a few, and many reach too far."""
        n, fewest = len(self.right), self._fewest(precision)
        if not self.grows:
            return min(max(min(n // 3, 5 * fewest), n // 10, fewest), n)
        # A share that seldom changes, since each new one is a fresh chance for luck.
        share = 0.4 if n < 20 * fewest else 0.2 if n < 60 * fewest else 0.1
        return int(share * n) if share * n >= fewest else n


NO_EVIDENCE = Evidence(np.empty(0), np.empty(0, bool), "", grows=True)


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
