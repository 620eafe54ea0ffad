"""How much of the corpus each class makes up, and which classes occur together."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from semisup_core.arrays import UNKNOWN, YES, Bools, Floats, Ints
from semisup_core.assessment.holdout import answered_checks
from semisup_core.assessment.shares.weights import UNWEIGHTED, Weighting
from semisup_core.assessment.statistics.shares import Guesses, corrected_shares
from semisup_core.models.cross_fitting import scores_for_figures
from semisup_core.models.fit import Fit
from semisup_core.models.scores import EVEN_ODDS, Scores
from semisup_core.store.derived.turns import first_by_row
from semisup_core.store.events import NONE, Kind, Source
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
    scope: str = ""
    """Sentences on the weights, and on which rows are asked."""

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
        return self._counting + self.scope + ("" if self.pairs is None else f" {overlap}")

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


def class_shares(fit: Fit, weighting: Weighting = UNWEIGHTED) -> Shares:
    """Return the shares of the labeled and unlabeled rows, in which every copy of a text counts."""
    is_asked = fit.is_asked
    if not fit.state.multi_label:
        shares = _shares(fit.state, scores_for_figures(fit), is_asked, weighting)
        if fit.leaves is fit:
            return shares
        sums = summed(shares.classes, class_shares(fit.leaves, weighting).classes, fit)
        return replace(shares, classes=sorted(sums, key=lambda entry: (-entry.share, entry.name)))
    found = {
        state.asked_class: _shares(state, scores, is_asked, weighting)
        for state, scores in questions(fit)
    }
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


def sample_of(state: State, is_asked: Bools, weighting: Weighting) -> tuple[Floats, Ints, Floats]:
    """Return each document's weight, which is 0 unless it is counted, the checks, and theirs."""
    corpus, labels = state.corpus, state.labels
    checks, worth = _blind_checks(state)
    counted = corpus.is_example & is_asked
    if len(checks) >= MIN_CHECKS and not labels.protected[counted].all():
        counted[np.setdiff1d(corpus.check_order, state.checks.population)] = False
    weights = weighting.among(counted)
    return weights, checks, worth * np.maximum(weights[checks], 1e-6)


def _shares(
    state: State, scores: Scores[np.integer], is_asked: Bools, weighting: Weighting
) -> Shares:
    corpus, labels, n_ids = state.corpus, state.labels, state.classes.next_id
    weights, checks, worth = sample_of(state, is_asked, weighting)
    read, left = (
        np.flatnonzero((weights > 0) & (labels.protected == one)) for one in (True, False)
    )
    known, total = np.bincount(labels.classes[read], weights[read], n_ids), weights.sum()
    guesses, rows = Guesses.of(scores), corpus.rows[left]
    unread = guesses[rows]

    plain = (known + np.bincount(unread.classes, weights[left], n_ids)) / total
    shares = lows = highs = plain
    if len(left) and len(checks) >= MIN_CHECKS:
        checked, truth = guesses[corpus.rows[checks]], labels.classes[checks]
        copies = float(np.average(np.bincount(rows, weights[left])[rows], weights=weights[left]))
        parts = corrected_shares(unread, checked, truth, n_ids, worth, copies, weights[left])
        shares, lows, highs = ((known + weights[left].sum() * part) / total for part in parts)
    classes, n_known = [], np.bincount(labels.classes[read], minlength=n_ids)
    for id_, entry in state.classes.by_id.items():
        share = float(shares[id_])
        ends = weighting.interval(share, lows[id_], highs[id_], weights)
        low, high = ends if not len(left) or len(checks) >= MIN_CHECKS else (None, None)
        counts = float(plain[id_]), int(n_known[id_])
        classes.append(Share(id_, entry.name, entry.colour, share, low, high, *counts))
    classes.sort(key=lambda entry: (-entry.share, entry.name))
    n_left_out = int(
        (weighting.among(corpus.is_example & is_asked) > 0).sum() - (weights > 0).sum()
    )
    scope = weighting.in_words
    if state.earlier and state.condition != NONE:
        earlier = state.earlier.question.name, state.earlier.classes.name(state.condition)
        scope += ' Only rows whose "{}" is "{}", by its final label, are counted.'.format(*earlier)
    n_checks = len(checks), len(answered_checks(state))
    return Shares(classes, len(read) + len(left), len(read), *n_checks, n_left_out, scope=scope)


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
