"""How right the whole table is, and what to read to bring it to a target.

The queue serves the rows that the model is least sure of. The checks are a random sample of the
rows that it has yet to reach. To stay one, a check is ranked with the other rows, by a fit that
never saw it, and leaves the sample when the row after it has been read: it is that row's *rider*.
An unread row that the checks don't stand for is taken to be wrong.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import floor

import numpy as np

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.assessment.holdout import ENOUGH_CHECKS, Holdout, qualified
from semisup_core.assessment.statistics.audit import (
    CONFIDENCE,
    most_errors,
    most_errors_ever,
    planned_sample,
)
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.models.cross_fitting import cross_fitted
from semisup_core.models.fit import Fit
from semisup_core.models.risk_control import percent
from semisup_core.models.scores import Scores
from semisup_core.store.derived.checks import CHECK_EVERY, next_checks
from semisup_core.store.derived.turns import (
    codebook_changed,
    first_answers,
    first_by_row,
    has_ridden,
)
from semisup_core.store.events import Kind
from semisup_core.store.state import State
from semisup_core.wording import counted

WARM_UP = 200
"""The labels that are chosen for how much they teach, before doubt alone decides."""
PRIOR_ERRORS = 2.0
"""The errors among the checks that the model's own confidence counts for."""
HALF_LEARNED = 20
"""The labels a class at which errors are foretold to fall with the square root of further labels.
With fewer they fall faster, and with many more the model has stopped learning."""
SEEN = 0.6
"""How far the forecast goes by the errors among the checks, and not by the model's confidence."""
PERHAPS_ASKED = 0.15
"""The chance that a question applies where the earlier one is predicted to rule it out."""
FEWEST_SERVED = 10
NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Completion:
    """Whether at least `target` of all rows have the right final label, with 90% confidence."""

    target: float
    reached: bool
    accuracy: float
    """The best estimate. Rows that were read count as right."""
    low: float
    """What the table's accuracy is at least."""
    n_to_read: int
    """A forecast, checks included."""
    n_read: int
    n_total: int
    n_checks: int
    """The answered checks. With few, `accuracy` and `n_to_read` go by the model's own word."""

    @property
    def needs_nearly_all(self) -> bool:
        return self.n_read + self.n_to_read >= NEARLY_ALL * self.n_total and not self.reached

    @property
    def is_measured(self) -> bool:
        return self.reached or self.n_checks >= min(ENOUGH_CHECKS, self.n_total // 20 + 1)

    @property
    def about_left(self) -> str:
        return f"{float(f'{self.n_to_read:.2g}'):,.0f}"

    @property
    def low_in_words(self) -> str:
        return f"{floor(1000 * self.low + 1e-6) / 10:g}%"

    @property
    def evidence(self) -> str:
        return (
            f"At least {self.low_in_words} is right, with {CONFIDENCE:.0%} confidence. "
            f"{self.n_read:,} of {counted(self.n_total, 'row')} have been read, with "
            f"{counted(self.n_checks, 'random check')}."
        )

    def __str__(self) -> str:
        wanted = percent(self.target)
        if self.n_read == self.n_total:
            return "All have been read."
        if self.reached:
            return f"You can stop: at least {wanted} right, with {CONFIDENCE:.0%} confidence."
        if not self.is_measured:
            return f"A few more checks will show how much is left to read for {wanted}."
        left = f"About {self.about_left} more to read for {wanted}"
        return f"{left}, which is nearly all." if self.needs_nearly_all else f"{left}."


@dataclass(frozen=True)
class Reading:
    """What to read next."""

    completion: Completion
    n_drawn: int
    """How far along the checks' order the target needs answers."""
    check_every: int
    rows: Ints | None
    """The other rows, the first first. None while the model needs teaching more than mending."""
    riders: dict[int, list[int]] = field(default_factory=dict)
    """By row, the rows of the checks that ride with it."""


@dataclass(frozen=True, eq=False)
class Audit:
    """A table at one moment. The arrays have an entry for each row, unless they are positions."""

    state: State
    fit: Fit | None

    def completion(self, target: float) -> Completion:
        n_total, n_unread = int(self.state.corpus.is_example.sum()), int(self._n_unread.sum())
        n_wrong = self._most_wrong(target) + self._n_unread[self._is_unsettled].sum()
        n_wrong = int(min(n_wrong, n_unread))
        reached = n_wrong <= self._n_allowed(target)
        expected = min(float(self._n_unread @ self._chances), n_wrong)
        return Completion(
            target=target,
            reached=reached,
            accuracy=1 - expected / max(n_total, 1),
            low=1 - n_wrong / max(n_total, 1),
            n_to_read=0 if reached else max(sum(self._forecast(target)), 1),
            n_read=n_total - n_unread,
            n_total=n_total,
            n_checks=len(self.state.checks.answered),
        )

    def reading(self, target: float, n: int) -> Reading:
        """Return up to `n` rows, and no more than are foretold to be needed."""
        completion, n_drawn = self.completion(target), self._n_drawn(target)
        if completion.reached:
            return Reading(completion, 0, CHECK_EVERY, np.arange(0))
        n_rows = self.state.corpus.n_rows
        if self.fit is None or np.sum(self._n_unread == 0) < min(WARM_UP, n_rows // 10):
            return Reading(completion, n_drawn, CHECK_EVERY, None)
        if len(overdue := self._overdue(target)):
            return Reading(completion, 0, CHECK_EVERY, overdue[:n])
        n_checks, n_doubtful, _ = self._forecast(target)
        rows = self._ranked[: min(n, max(n_doubtful, 0 if n_checks else FEWEST_SERVED))]
        # The checks come early, since they correct the ranking and the forecast.
        return Reading(completion, n_drawn, 2, rows, self._riders(rows, target))

    def _overdue(self, target: float) -> Ints:
        """Return the unsettled rows, once they are all that stands in the way.

        One that has been passed over twice comes again only when nothing else is left.
        """
        corpus, log = self.state.corpus, self.state.log
        passed = corpus.rows_of_keys(log["text_key"][log.where(Kind.SKIP, Kind.UNSURE)])
        is_given_up = np.bincount(passed + 1, minlength=corpus.n_rows + 1)[1:] > 1
        is_due = self._is_unsettled & (self._n_unread > 0)
        if len(self._ranked) or (self._is_audited & ~self._is_answered).any():
            n_wrong = self._most_wrong(target, excused=self._is_passed & ~is_given_up)
            n_wrong += int(self._n_unread[is_due & is_given_up].sum())
            is_due &= ~is_given_up & (n_wrong <= self._n_allowed(target))
        rows = np.flatnonzero(is_due)
        return rows[np.lexsort((-self._chances[rows], self.state.by_row.order[rows]))]

    def _riders(self, rows: Ints, target: float) -> dict[int, list[int]]:
        is_drawn = self.state.by_row.held_out.copy()
        is_drawn[self.state.corpus.rows[self._sample(target)]] = True
        is_drawn[rows] = False
        checks = np.flatnonzero(is_drawn & self._is_audited)
        riders: dict[int, list[int]] = {}
        for check, rank in zip(checks.tolist(), self._ranks(checks).tolist(), strict=True):
            if rank < len(rows):
                riders.setdefault(int(rows[rank]), []).append(check)
        return riders

    def _n_allowed(self, target: float) -> int:
        return floor((1 - Fraction(str(target))) * int(self.state.corpus.is_example.sum()))

    def _sample(self, target: float) -> Ints:
        return self._frame[: planned_sample(len(self._frame), self._n_allowed(target))[0]]

    def _n_drawn(self, target: float) -> int:
        is_drawn = np.isin(self.state.corpus.check_order, self._sample(target))
        return int(np.flatnonzero(is_drawn).max(initial=-1)) + 1

    def _most_wrong(self, target: float, excused: Bools | np.bool_ = np.False_) -> int:
        """Return how many of the unread documents that the checks stand for can be wrong."""
        rows, n = self.state.corpus.rows[self._frame], len(self._frame)
        is_error = (self._is_wrong | (self._is_audited & ~(self._is_judged | excused)))[rows]
        size = len(self._sample(target))
        so_far = int(np.argmax(np.append((self._is_audited & ~self._is_answered)[rows], True)))
        bound = min(
            most_errors(int(is_error[:size].sum()), size, n),
            most_errors_ever(int(is_error[:so_far].sum()), so_far, n),
        )
        n_mended = int(self._is_wrong[rows].sum())
        return int(np.clip(bound - n_mended, 0, self._n_unread[~self._is_unsettled].sum()))

    def _forecast(self, target: float) -> tuple[int, int, int]:
        """Return the checks, the doubtful rows and the unsettled ones that are left to read."""
        corpus, ranked, n_allowed = self.state.corpus, self._ranked, self._n_allowed(target)
        size, n_passing = planned_sample(len(self._frame), n_allowed)
        sample = corpus.rows[self._frame[:size]]
        n_checks = len(next_checks(corpus, self.state.labels, size, self._n_drawn(target)))
        is_unsettled = self._is_unsettled & (self._n_unread > 0)
        is_unsettled[ranked] = False

        def left_after_each_read(values: Floats | Ints) -> Floats:
            return np.append(np.cumsum(values[::-1])[::-1], 0.0)

        n_left = left_after_each_read(self._n_unread[ranked])
        n_reads, sampled = np.arange(len(n_left)), size / max(len(self._frame), 1)
        expected = left_after_each_read((self._n_unread * self._chances)[ranked]) * sampled
        expected /= 1 - sampled * (1 - n_checks / max(size, 1))
        ranks = self._ranks(sample[self._is_wrong[sample]])
        seen = left_after_each_read(np.bincount(ranks, minlength=len(n_left)))[:-1]
        errors = SEEN * seen + (1 - SEEN * (1 - n_checks / max(size, 1))) * expected
        n_labels = np.sum(self._n_unread == 0) + 1
        power = 1 / (1 + n_labels / max(len(self.state.classes), 1) / HALF_LEARNED)
        errors *= (n_labels / (n_labels + n_checks + n_reads)) ** power
        n_doubtful = int(np.argmax((errors < n_passing + 0.5) | (n_left <= n_allowed)))
        # A check that is still to come is among the ranked rows too.
        n_checks = round(n_checks * (1 - n_doubtful / max(len(ranked), 1)))
        return n_checks, n_doubtful, int(is_unsettled.sum())

    def _ranks(self, rows: Ints) -> Ints:
        """Return how many of the ranked rows come before each of some others."""
        return np.searchsorted(-self._priorities[self._ranked], -self._priorities[rows])

    @cached_property
    def _ranked(self) -> Ints:
        """The rows that nobody has answered, and are no checks, the most doubtful first."""
        rows = np.flatnonzero(~(self._is_answered | self.state.by_row.held_out))
        return rows[np.argsort(-self._priorities[rows], kind="stable")]

    @cached_property
    def _priorities(self) -> Floats:
        corpus = self.state.corpus
        is_asked = self.fit.is_asked if self.fit else corpus.is_example
        weights = np.where(is_asked, 1, PERHAPS_ASKED)[corpus.is_example]
        return self._doubts * np.bincount(corpus.rows[corpus.is_example], weights)

    @cached_property
    def _scores(self) -> Scores[np.integer] | None:
        rows = np.arange(self.state.corpus.n_rows)
        return cross_fitted(self.fit, rows) if self.fit else None

    @cached_property
    def _doubts(self) -> Floats:
        return 1 - self._scores.confidences if self._scores else np.ones(self.state.corpus.n_rows)

    @cached_property
    def _chances(self) -> Floats:
        """The chance that each row is wrong: the model's doubt, scaled by the checks."""
        n_expected = self._doubts[self._is_judged].sum()
        scale = (self._is_wrong.sum() + PRIOR_ERRORS) / (n_expected + PRIOR_ERRORS)
        chances = np.minimum(scale * self._doubts, np.maximum(self._doubts, 0.8))
        return np.where(self._differs, np.maximum(self._doubts, 1 - self._doubts), chances)

    @cached_property
    def _n_unread(self) -> Ints:
        corpus = self.state.corpus
        unread = corpus.is_example & ~(self.state.read | self.state.labels.ruled_out)
        return np.bincount(corpus.rows[unread], minlength=corpus.n_rows)

    @cached_property
    def _frame(self) -> Ints:
        """The positions that the sample is drawn from, in order. A changed codebook starts anew."""
        order, state = self.state.corpus.check_order, self.state
        is_stale = self._first_answers[state.corpus.rows[order]] < codebook_changed(state.log)
        return order[~(is_stale | state.labels.released[order])]

    @cached_property
    def _first_answers(self) -> Ints:
        return first_answers(self.state.corpus, self.state.log)

    @cached_property
    def _is_answered(self) -> Bools:
        """Whether anyone has ever labeled each row after reading it, or has passed it over."""
        return np.where(self._n_unread == 0, True, self._first_answers < len(self.state.log))

    @cached_property
    def _is_audited(self) -> Bools:
        """Whether each row is one that the checks stand for, or such a check itself."""
        corpus, log = self.state.corpus, self.state.log
        in_frame = np.bincount(corpus.rows[self._frame], minlength=corpus.n_rows) > 0
        is_blind = self._first_answers >= first_by_row(corpus, log, log.where(Kind.ASK))
        is_out = has_ridden(corpus, log, self._n_unread == 0) | self.state.by_row.ruled_out
        return in_frame & is_blind & ~is_out

    @cached_property
    def _is_passed(self) -> Bools:
        return self._is_audited & self._is_answered & ~self._is_judged

    @cached_property
    def _is_unsettled(self) -> Bools:
        return ~self._is_audited | self._differs | self._is_passed

    @cached_property
    def _differs(self) -> Bools:
        """Whether the table has another answer than the one that the checks vouch for."""
        if self.fit is None or self._scores is None:
            return np.ones(self.state.corpus.n_rows, bool)
        corpus, fit = self.state.corpus, self.fit
        final = fit.state.final_answers(fit.scores.answers, fit.class_ids)
        differs = corpus.by_row(final) != self._scores.answers
        return np.asarray(differs.reshape(len(differs), -1).any(axis=1))

    @cached_property
    def _evidence(self) -> tuple[Ints, Bools]:
        """The rows of the checks that are audited and answered, and whether each is right."""
        state, corpus = self.state, self.state.corpus
        is_evidence = self._is_audited & (self._n_unread == 0) & state.by_row.independent
        rows = np.flatnonzero(is_evidence)
        if self._scores is None or not len(rows):
            return rows, np.zeros(len(rows), bool)
        positions = corpus.positions_of_rows(rows)
        holdout = Holdout.at(positions, Basis.CHECKS, state)
        holdout = qualified(holdout, corpus.text_keys[positions], state, whole=True)
        rows = np.asarray(holdout.source)
        return rows, holdout.judge(self._scores.answers_among(holdout.class_ids)[rows]).right

    @cached_property
    def _is_judged(self) -> Bools:
        return np.bincount(self._evidence[0], minlength=self.state.corpus.n_rows) > 0

    @cached_property
    def _is_wrong(self) -> Bools:
        rows, right = self._evidence
        return np.bincount(rows[~right], minlength=self.state.corpus.n_rows) > 0
