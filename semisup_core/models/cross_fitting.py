"""Scores from fits that never saw a row, so that a check can both teach and measure.

The rows are dealt into folds by their text. A fold's fit has every label but the checks and the
bulk labels of that fold. Passages are dealt by their document, and no fit has a label from a
document that it scores.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from semisup_core.arrays import YES, Bools, Floats, Ints
from semisup_core.errors import TooFewLabelsError
from semisup_core.models.fit import BATCH, Fit, fit_training, teaching_positions, training_for
from semisup_core.models.scores import Scores
from semisup_core.space.views import Texts
from semisup_core.store.corpus import Corpus
from semisup_core.store.state import State
from semisup_core.store.wholes import UNCUT

LEFT_OUT = 1 / 8
"""The share of the labels that a fold's fit may lack. With more, the figures come out too low."""
MOST_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Fold:
    holds: Bools
    """Whether each row of the corpus is in the fold."""
    fit: Fit


@dataclass(frozen=True, eq=False)
class _Prior:
    """Stands in for a method that has been left with a single class."""

    shares: Floats

    def predict_proba(self, texts: Texts) -> Floats:
        return np.tile(self.shares, (len(texts), 1))


def splits(state: State, positions: Ints) -> list[tuple[Ints, Bools]]:
    """Return, for each fold, those of some labels that its fit may have, and the rows it holds."""
    corpus, labels = state.corpus, state.labels
    is_check, is_bulk = labels.held_out[positions], ~labels.protected[positions]
    if not is_check.any():
        return [(positions, np.ones(corpus.n_rows, bool))]
    n_folds = min(max(ceil(is_check.mean() / LEFT_OUT), 1 + is_bulk.any()), MOST_FOLDS)
    if corpus.has_siblings:
        n_folds = MOST_FOLDS
    folds, rows = corpus.families % n_folds, corpus.rows[positions]
    holds = [corpus.by_row(folds) == fold for fold in range(n_folds)]
    return [
        (positions[~((is_check | is_bulk) & held[rows] | siblings(corpus, held)[rows])], held)
        for held in holds
        if held.any()
    ]


def siblings(corpus: Corpus, held: Bools) -> Bools:
    """Return whether each row is a passage of a document that one of the `held` rows is from."""
    if not corpus.has_siblings:
        return np.zeros_like(held)
    wholes = corpus.by_row(corpus.wholes)[held]
    is_kin = np.isin(corpus.wholes, wholes[wholes != UNCUT]) & corpus.is_example
    return np.bincount(corpus.rows[is_kin], minlength=corpus.n_rows) > 0


def check_folds(fit: Fit) -> list[Fold]:
    """Return a fit's folds. One that has learned from no check is its own."""
    state = fit.state
    if not len(fit.training.checks):
        return [Fold(np.ones(state.corpus.n_rows, bool), fit)]

    def fitted() -> list[Fold]:
        parts = splits(state, teaching_positions(state))
        return [Fold(holds, _refitted(fit, rest, holds)) for rest, holds in parts]

    return fit.memo.get("folds", fitted)


def derived(fit: Fit, derive: Callable[[Fit], Fit]) -> Fit:
    """Return a fit that is made from another, with folds that are made in the same way."""
    made = derive(fit)
    if len(fit.training.checks):
        made.memo.get("folds", lambda: [Fold(f.holds, derive(f.fit)) for f in check_folds(fit)])
    return made


def cross_fitted(fit: Fit, rows: Ints) -> Scores[np.integer]:
    """Return the scores that some rows get from their folds, in the fit's own columns."""
    return fit.from_leaves(fit.leaves.scores_of(_probabilities(fit.leaves, rows)))


def scores_for_figures(fit: Fit) -> Scores[np.integer]:
    """Return the scores of every row, in which checks and bulk labels have those of their folds.

    The checks stand only for rows that are scored as they are: by a fit that never saw them.
    """
    training = fit.training
    if not len(training.checks):
        return fit.scores
    if fit.state.corpus.has_siblings:
        return cross_fitted(fit, np.arange(fit.state.corpus.n_rows))
    rows = np.union1d(training.checks, training.labeled[training.bulk])
    probabilities = fit.leaves.scores.probabilities.copy()
    probabilities[rows] = _probabilities(fit.leaves, rows)
    return fit.from_leaves(fit.leaves.scores_of(probabilities))


def _probabilities(fit: Fit, rows: Ints) -> Floats:
    texts, found = fit.training.space.texts, np.zeros((len(rows), len(fit.classes)))
    for fold in check_folds(fit):
        held = np.flatnonzero(fold.holds[rows])
        for at in (held[start : start + BATCH] for start in range(0, len(held), BATCH)):
            found[at] = fold.fit.score(texts.take(rows[at])).in_terms_of(fit.scores_of(found))
    return found


def _refitted(fit: Fit, positions: Ints, holds: Bools) -> Fit:
    state, training = fit.state, fit.training
    try:
        fold = fit_training(
            fit.method, state, *training_for(fit.method, state, training.space, positions)
        )
    except TooFewLabelsError:
        ticks = training.ticks[np.isin(training.labeled, state.corpus.rows[positions])]
        shares = ((ticks == YES).sum(axis=0) + 1) / (len(ticks) + len(fit.classes))
        return replace(fit, predictor=_Prior(shares))
    # Whatever is built on the fold, such as a shareable model, must not know its checks either.
    unlabeled = np.setdiff1d(fold.training.unlabeled, np.flatnonzero(holds & state.by_row.held_out))
    return replace(fold, training=replace(fold.training, unlabeled=unlabeled))
