"""How much of the corpus each class makes up, and which classes occur together."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from semisup_core.arrays import UNKNOWN, YES, Bools, Floats, Ints
from semisup_core.assessment.holdout import answered_checks
from semisup_core.assessment.statistics.shares import Guesses, corrected_shares
from semisup_core.models.cross_fitting import scores_for_figures
from semisup_core.models.fit import Fit
from semisup_core.models.scores import EVEN_ODDS, Scores
from semisup_core.store.derived.turns import first_by_row
from semisup_core.store.events import Kind, Source
from semisup_core.store.state import State

MOST_PAIRS = 30

MIN_CHECKS = 20

S = TypeVar("S", bound=Any)
"""A class's share, overall or in a group."""


@dataclass(frozen=True)
class ClassPair:
    first: str
    second: str
    n_rows: int
    n_labeled: int
    """Of those rows, the ones whose labels give both classes."""
    lift: float
    """How many times more often the two meet than if they were independent."""


def class_pairs(fit: Fit) -> list[ClassPair]:
    """Return the commonest pairs, by the labels where they are known and else the predictions."""
    corpus = fit.state.corpus
    positions = np.flatnonzero(corpus.is_example)
    ticks = fit.state.answers.of(positions, fit.class_ids)
    has = np.where(ticks == UNKNOWN, fit.scores.answers[corpus.rows[positions]], ticks == YES)
    together, labeled = (
        rows.T @ rows for rows in (has * np.float32(1), (ticks == YES) * np.float32(1))
    )
    firsts, seconds = np.nonzero(np.triu(together, 1))
    order = np.argsort(-together[firsts, seconds], kind="stable")[:MOST_PAIRS]
    return [
        ClassPair(
            fit.classes[a].name,
            fit.classes[b].name,
            int(together[a, b]),
            int(labeled[a, b]),
            float(together[a, b] * len(has) / together[a, a] / together[b, b]),
        )
        for a, b in zip(firsts[order], seconds[order], strict=True)
    ]


@dataclass(frozen=True)
class Share:
    class_id: int
    name: str
    colour: str
    share: float
    low: float | None
    high: float | None
    """The 95% interval. There is none until there are enough checks to correct the share."""
    predicted: float
    """The share by simply counting labels and predictions."""
    n_known: int


@dataclass(frozen=True)
class Shares:
    classes: list[Share]
    """The largest first."""
    n_rows: int
    n_known: int
    """Rows whose label somebody has read. A bulk label is no better than a prediction."""
    n_checks: int
    """The checks that were asked blind, one for each text. Only these correct the shares."""
    n_all_checks: int
    n_left_out: int
    pairs: list[ClassPair] | None = None
    """The classes that occur together, if a document can have several."""

    @property
    def corrected(self) -> bool:
        return any(entry.low is not None for entry in self.classes)

    @property
    def caption(self) -> str:
        is_unmoved = all(abs(entry.share - entry.predicted) < 1e-9 for entry in self.classes)
        if self.corrected and self.n_known < self.n_rows and is_unmoved:
            lean = "The checks show no lean towards any class beyond chance, so none has moved."
            return f"{self.method} {lean}"
        return self.method

    @property
    def method(self) -> str:
        """How the shares were counted, which is also true of those of a group."""
        overlap = "A row can have several classes or none, so the shares don't add up to 100%."
        return self._counting if self.pairs is None else f"{self._counting} {overlap}"

    @property
    def _counting(self) -> str:
        n_unread = self.n_rows - self.n_known
        if not n_unread:
            return f"Counted from the labels of all {self.n_rows:,} rows."
        counted = (
            f"Of {self.n_rows:,} rows, {self.n_known:,} are counted by their labels and "
            f"{n_unread:,} by the model's predictions"
        )
        if not self.corrected:
            return (
                f"{counted}. Predictions can be far off for a whole class: label "
                f"{MIN_CHECKS - self.n_checks} more random checks to correct them."
            )
        checks = f"{self.n_checks:,} random checks"
        if self.n_checks < self.n_all_checks:
            checks = (
                f"{self.n_checks:,} of the {self.n_all_checks:,} random checks (the others are "
                "copies, or had their label before they were drawn)"
            )
        caption = f"{counted}, corrected by {checks}. Intervals are 95%."
        if self.n_left_out:
            caption += (
                f" Another {self.n_left_out:,} rows are left out until the checks catch up with "
                "their file."
            )
        return caption


def class_shares(fit: Fit) -> Shares:
    """Return the shares of the labeled and unlabeled rows, in which every copy of a text counts."""
    if not fit.state.multi_label:
        shares = _shares(fit.state, scores_for_figures(fit))
        if fit.leaves is fit:
            return shares
        sums = summed(shares.classes, class_shares(fit.leaves).classes, fit)
        return replace(shares, classes=sorted(sums, key=lambda entry: (-entry.share, entry.name)))
    found = {state.asked_class: _shares(state, scores) for state, scores in questions(fit)}
    own = [one for id_, both in found.items() for one in both.classes if one.class_id == id_]
    own.sort(key=lambda entry: (-entry.share, entry.name))
    # A class that was made late has fewer checks. The counts are those of the oldest.
    return replace(next(iter(found.values())), classes=own, pairs=class_pairs(fit))


def summed(parents: list[S], children: list[S], fit: Fit) -> list[S]:
    """Return the parents with their children's shares added up, inside their own intervals."""
    sums: defaultdict[Hashable, float] = defaultdict(float)
    for one in children:
        sums[getattr(one, "group", None), fit.state.classes.current[one.class_id]] += one.share
    found = [replace(one, share=sums[getattr(one, "group", None), one.class_id]) for one in parents]
    return [
        replace(one, low=min(one.low, one.share), high=max(one.high, one.share))
        if one.low is not None and one.high is not None
        else one
        for one in found
    ]


def questions(fit: Fit) -> Iterator[tuple[State, Scores[np.integer]]]:
    """Yield the project with its scores or, with several classes, each class against the rest."""
    scores = scores_for_figures(fit)
    if not fit.state.multi_label:
        yield fit.state, scores
        return
    columns = dict(zip(fit.class_ids.tolist(), scores.probabilities.T, strict=True))
    cuts = {} if (own := scores.thresholds) is None else dict(zip(columns, own, strict=True))
    for class_id in fit.state.classes.by_id:
        question = fit.state.about(class_id)
        yes = columns.get(class_id, np.zeros(question.corpus.n_rows))
        class_ids, cut = np.array([class_id, question.rest.id]), cuts.get(class_id, EVEN_ODDS)
        yield question, Scores(np.column_stack([yes, 1 - yes]), class_ids, np.array([cut, 1 - cut]))


def sample_of(state: State) -> tuple[Bools, Ints, Floats]:
    """Return which documents are counted, the checks that correct them, and each one's weight."""
    corpus, labels = state.corpus, state.labels
    checks, weights = _blind_checks(state)
    counted = corpus.is_example.copy()
    if len(checks) >= MIN_CHECKS and not labels.protected[counted].all():
        counted[np.setdiff1d(corpus.check_order, state.checks.population)] = False
    return counted, checks, weights


def _shares(state: State, scores: Scores[np.integer]) -> Shares:
    corpus, labels = state.corpus, state.labels
    counted, checks, weights = sample_of(state)
    n_rows, n_ids = int(counted.sum()), state.classes.next_id
    known = np.bincount(labels.classes[counted & labels.protected], minlength=n_ids)
    guesses = Guesses.of(scores)
    rows = corpus.rows[counted & ~labels.protected]
    unread = guesses[rows]
    n_unread = len(unread.classes)

    plain = (known + np.bincount(unread.classes, minlength=n_ids)) / n_rows
    shares = lows = highs = plain
    if n_unread and len(checks) >= MIN_CHECKS:
        checked, truth = guesses[corpus.rows[checks]], labels.classes[checks]
        copies = float(np.bincount(rows)[rows].mean())
        parts = corrected_shares(unread, checked, truth, n_ids, weights, copies)
        shares, lows, highs = ((known + n_unread * part) / n_rows for part in parts)
    has_interval = not n_unread or len(checks) >= MIN_CHECKS
    classes = [
        Share(
            class_id=entry.id,
            name=entry.name,
            colour=entry.colour,
            share=float(shares[entry.id]),
            low=float(lows[entry.id]) if has_interval else None,
            high=float(highs[entry.id]) if has_interval else None,
            predicted=float(plain[entry.id]),
            n_known=int(known[entry.id]),
        )
        for entry in state.classes.by_id.values()
    ]
    classes.sort(key=lambda entry: (-entry.share, entry.name))
    n_left_out = int(corpus.is_example.sum()) - n_rows
    return Shares(
        classes, n_rows, int(known.sum()), len(checks), len(answered_checks(state)), n_left_out
    )


def _blind_checks(state: State) -> tuple[Ints, Floats]:
    """The checks that stand for the unread rows, one for each text, and for how many each does.

    A text that had its label before it was drawn is a sample of the labeled rows, not of these.
    """
    corpus, labels, log, checks = state.corpus, state.labels, state.log, state.checks
    first_asked = first_by_row(corpus, log, log.where(Kind.ASK))
    answered = answered_checks(state)
    later = labels.order[answered] > first_asked[corpus.rows[answered]]
    blind = answered[later | (labels.sources[answered] == Source.CHECK)]
    blind = blind[np.unique(corpus.rows[blind], return_index=True)[1]]
    if not len(blind):
        return blind, np.empty(0)
    # A text with many copies was bound to be drawn, so says little of the texts that were not.
    copies = np.bincount(corpus.rows[checks.population])[corpus.rows[blind]]
    missed = (1 - len(answered) / (len(checks.population) + 1)) ** copies
    return blind, np.maximum(copies * missed / (1 - missed), 1e-9)
