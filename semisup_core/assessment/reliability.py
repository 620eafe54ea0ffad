"""Whether a fit's confidence can be relied on, and on which rows."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from semisup_core.arrays import YES, Bools, Floats, Ints
from semisup_core.assessment.holdout import Holdout, best_holdout, holdout_on, passed_over
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.assessment.statistics.intervals import wilson
from semisup_core.errors import SemisupError
from semisup_core.methods.training import at_most
from semisup_core.models.cross_fitting import check_folds, derived
from semisup_core.models.familiarity import UNFAMILIAR, Familiarity, fit_familiarity
from semisup_core.models.fit import BATCH, Fit
from semisup_core.models.risk_control import NO_EVIDENCE, Cut, Evidence
from semisup_core.models.shareable import Distilled, distil
from semisup_core.space.views import Texts, View
from semisup_core.store.corpus import Role

MAX_TYPICAL = 20_000
CHECKS_PER_BIN, MOST_BINS = 25, 10


class Bin(NamedTuple):
    """Documents of about one confidence, and how often they were right."""

    confidence: float
    accuracy: float
    low: float
    high: float
    n: int


@dataclass(frozen=True)
class Automation:
    cut: Cut
    share: float
    """Of the labeled and unlabeled documents, those that would be answered."""
    bins: list[Bin]


@dataclass(frozen=True, eq=False)
class Deployed:
    """A fit with all that a model needs beside it to say "not sure"."""

    fit: Fit
    before: int | None = None
    """A batch that stays new, however many labels it has."""
    portable: bool = False
    """Whether it is for an ONNX file, to which every text is familiar."""

    @cached_property
    def familiarity(self) -> Familiarity:
        fit, training = self.fit, self.fit.training
        batches = fit.state.corpus.by_row(fit.state.corpus.batches)[training.unlabeled]
        settled = training.unlabeled[batches <= _last_settled_batch(fit, self.before)]
        rows = np.r_[training.labeled, at_most(settled, MAX_TYPICAL)].astype(np.int64)
        given = np.zeros((len(rows), len(fit.classes)))
        given[: len(training.labeled)] = training.ticks == YES
        features, texts = training.space.features, training.space.texts.take(rows)
        views: list[View[Any]] = [features.words]
        if features.columns:
            has_words = training.space.has_words
            views = [*views, features.columns.profile] if has_words else [features.position]
        min_texts = 1
        if isinstance(fit.predictor, Distilled):
            views, min_texts = [fit.predictor.views[0]], fit.predictor.min_documents
        # Only `auto` reads the encoder, and no other model may come to need it.
        if features.meaning and fit.method.name == "auto":
            views.append(features.meaning)
        is_labeled = np.arange(len(rows)) < len(training.labeled)
        return fit_familiarity(views, texts, fit.predictor, given, is_labeled, min_texts)

    def familiarity_of(self, rows: Ints) -> Floats:
        texts = self.fit.training.space.texts
        batches = np.array_split(rows, max(-(-len(rows) // BATCH), 1))
        return np.concatenate([self._familiarity(texts.take(some)) for some in batches])

    def _familiarity(self, texts: Texts) -> Floats:
        return (
            np.ones(len(texts)) if self.portable else self.familiarity.of(texts, self.fit.predictor)
        )

    @cached_property
    def holdout(self) -> Holdout | None:
        return best_holdout(self.fit.state, rough=False, whole=True)

    @cached_property
    def evidence(self) -> Evidence:
        if (holdout := self.holdout) is None:
            if len(self.fit.state.checks.answered):
                return replace(NO_EVIDENCE, rests_on="checks that are older than the newest class")
            return NO_EVIDENCE
        confidences, familiarity, right = self._judged
        rests_on = holdout.rests_on
        if n_passed := len(right) - len(holdout):
            rests_on += f" ({n_passed:,} more have no answer, and count as wrong)"
        # An unfamiliar text is never answered, so it takes no part in any cut.
        counted = confidences * (familiarity >= UNFAMILIAR)
        if holdout.basis != Basis.CHECKS:
            return Evidence.of(counted, right, rests_on, grows=False)
        n_left = len(self.fit.state.corpus.check_order) - len(right)
        return replace(Evidence.of(counted, right, rests_on), n_left=n_left)

    def bins(self) -> list[Bin]:
        """Return the reliability plot's points, each of equally many documents."""
        if self.holdout is None:
            return []
        (confidences, _, right), n = self._judged, len(self.holdout)
        confidences, right = confidences[:n], right[:n]
        n_bins = int(np.clip(len(right) // CHECKS_PER_BIN, 1, MOST_BINS))
        bins = []
        for rows in np.array_split(np.argsort(confidences, kind="stable"), n_bins):
            accuracy = float(right[rows].mean())
            low, high = map(float, wilson(accuracy, len(rows)))
            bins.append(Bin(float(confidences[rows].mean()), accuracy, low, high, len(rows)))
        return bins

    def automation(self, precision: float) -> Automation:
        """Return what keeping to a precision would do on the corpus."""
        corpus, cut = self.fit.state.corpus, self.evidence.cut(precision)
        answered = cut.passes(self.fit.scores.confidences) & self._is_familiar
        return Automation(cut, float(answered[corpus.rows[corpus.is_example]].mean()), self.bins())

    @cached_property
    def _is_familiar(self) -> Bools:
        return self.familiarity_of(np.arange(self.fit.state.corpus.n_rows)) >= UNFAMILIAR

    @cached_property
    def _judged(self) -> tuple[Floats, Floats, Bools]:
        """The confidence and the familiarity of each document, and whether it is wholly right.

        The holdout's come first, and then the checks that were passed over.
        """
        fit, holdout = self.fit, self.holdout or holdout_on(None, self.fit.state)
        right = holdout.judge(holdout.predicted_by(fit)).right
        if isinstance(source := holdout.source, Texts):
            return fit.score(source).confidences, self._familiarity(source), right
        rows, texts = np.r_[source, passed_over(holdout, fit.state)], fit.training.space.texts
        confidences, familiarity = np.zeros((2, len(rows)))
        for fold in check_folds(fit):
            if (held := fold.holds[rows]).any():
                own = self if fold.fit is fit else replace(self, fit=fold.fit)
                confidences[held] = fold.fit.score(texts.take(rows[held])).confidences
                familiarity[held] = own.familiarity_of(rows[held])
        return confidences, familiarity, np.r_[right, np.zeros(len(rows) - len(right), bool)]


def deployed(fit: Fit, min_documents: int | None = None, portable: bool = False) -> Deployed:
    """Return a fit made ready for work or, given `min_documents`, its shareable likeness."""
    if min_documents is not None and (not isinstance(min_documents, int) or min_documents < 2):
        raise SemisupError(f"min_documents is {min_documents!r}. Give a whole number from 2 up.")
    shrink = partial(_distilled, min_documents=min_documents or 0, portable=portable)
    key = "deployed", min_documents, portable
    return fit.memo.get(
        key, lambda: Deployed(derived(fit, shrink) if min_documents else fit, portable=portable)
    )


def untaught_rows(fit: Fit) -> Ints:
    """Return the rows that a shareable model is not taught, so that it can be judged on them."""
    unlabeled = fit.training.unlabeled
    return at_most(unlabeled, min(len(unlabeled) // 10, 500))


def _distilled(fit: Fit, min_documents: int, portable: bool) -> Fit:
    training = fit.training
    taught = np.setdiff1d(training.unlabeled, untaught_rows(fit))
    rows = np.r_[np.unique(training.labeled), taught, training.background]
    if portable:
        from semisup_core.models.portable.teaching import teach_portable  # It is slow to import.

        return replace(fit, predictor=teach_portable(fit.predictor, training, rows, min_documents))
    return replace(fit, predictor=distil(fit.predictor, training, rows, min_documents))


def _last_settled_batch(fit: Fit, before: int | None = None) -> int:
    """Return the newest batch that shows what is usual: one with labels, or the first pile.

    Next month's file must not vouch for itself.
    """
    corpus = fit.state.corpus
    first_pile = corpus.batches[corpus.roles == Role.UNLABELED][:1]
    labeled = corpus.by_row(corpus.batches)[fit.training.labeled]
    return int(np.r_[first_pile, labeled[labeled != before]].max(initial=0))
