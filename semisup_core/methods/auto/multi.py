"""`auto` where a document can have several classes: one ridge, and a cut for each class.

The cuts are judged by the scores of the corpus. The labels' shares would mislead: they are few, the
queue chose them, and a lasso has one class.

A lasso shows what its class looks like, and not how common it is. So the class's share is estimated
without bulk labels, and both the ridge and the cut are held to it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from semisup_core.arrays import NO, UNKNOWN, YES, Floats
from semisup_core.methods.auto.model import Part
from semisup_core.methods.auto.multi_calibration import MAX_HELD_OUT, fit_multi_calibration
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters
from semisup_core.methods.auto.ridge import CellRidge, Weights, similarity
from semisup_core.methods.auto.training_set import Cells, Views, cells_of, label_weights
from semisup_core.methods.training import Training, at_most
from semisup_core.records import record
from semisup_core.space.priors import prior_weights
from semisup_core.space.views import Texts
from semisup_core.threads import one_blas_thread


@record
class MultiAuto:
    parts: tuple[Part, ...]
    intercept: Floats
    cuts: Floats
    """The score from which each class applies."""
    noise: float
    constant: float
    sharpness: float
    """The multiplier that turned the ridge's scores into log odds."""
    slopes: Floats | None = None
    offsets: Floats | None = None
    """From a score to calibrated log odds. None in format 2, whose log odds are 0 at the cut."""

    @property
    def thresholds(self) -> Floats | None:
        return None if self.slopes is None else self._probabilities(self.cuts)

    def predict_proba(self, texts: Texts) -> Floats:
        return self._probabilities(self.scores(texts))

    def _probabilities(self, scores: Floats) -> Floats:
        if self.slopes is None or self.offsets is None:
            log_odds = scores - self.cuts
        else:
            log_odds = self.slopes * scores + self.offsets
        probabilities: Floats = expit(log_odds)
        return probabilities

    def scores(self, texts: Texts) -> Floats:
        """Return each row's score for each class."""
        terms = (texts[part.view] @ part.weights for part in self.parts)
        scores: Floats = sum(terms, self.intercept.astype(np.float64))
        return scores

    def one_against_rest(self, column: int) -> "OneOfAuto":
        return OneOfAuto(self, column)


@dataclass(frozen=True, eq=False)
class OneOfAuto:
    """Whether one class applies, with a column for no and one for yes."""

    whole: MultiAuto
    column: int

    @property
    def thresholds(self) -> Floats | None:
        if (thresholds := self.whole.thresholds) is None:
            return None
        return np.array([1 - thresholds[self.column], thresholds[self.column]])

    def predict_proba(self, texts: Texts) -> Floats:
        yes = self.whole.predict_proba(texts)[:, self.column]
        return np.column_stack([1 - yes, yes])

    def influence(self, training: Training, texts: Texts, column: int) -> Floats:
        """Return what each of `training.labeled` adds to each text's score for no or for yes.

        No has a score of zero. `training` is this class against the rest, as the fit had it.
        """
        if column == 0:
            return np.zeros((len(texts), len(training.labeled)))
        whole, labeled = self.whole, training.space.texts.take(training.labeled)
        # At the ridge's optimum, a label's coefficient is its residual over its noise.
        residuals = whole.sharpness * training.classes - whole.scores(labeled)[:, self.column]
        coefficients = residuals * label_weights(training) / whole.noise
        shares = {part.name: part.share for part in whole.parts}
        asked, taught = (
            {part.name: some[part.view] for part in whole.parts} for some in (texts, labeled)
        )
        weights = Weights(shares, whole.noise, whole.constant)
        terms: Floats = similarity(asked, taught, weights) * coefficients
        return terms


@one_blas_thread()
def fit_multi_auto(training: Training, params: Parameters = DEFAULTS) -> MultiAuto:
    sharpness = params.multi_sharpness
    views = training.space.features.by_name
    shares = prior_weights(views, has_words=training.space.has_words, several=True)
    features = {name: view for name, view in views.items() if name in shares}
    weights = Weights(
        {name: shares[name] for name in features},
        params.multi_noise,
        params.multi_intercept_variance,
    )
    rows = at_most(np.union1d(training.unlabeled, training.labeled), params.max_scored)
    texts = training.space.texts.take(rows)
    examples = {name: texts[view] for name, view in features.items()}
    cells = cells_of(training, features, params)
    bulk = BulkShares(training, cells, examples, weights, params) if training.bulk.any() else None
    ridge = CellRidge(bulk.added_to(cells) if bulk else cells, weights, params)
    scorer = ridge.scorer()
    scores = scorer(examples)
    cuts = choose_cuts(scores, params)
    if bulk:
        cuts = np.maximum(cuts, bulk.least_cuts(scores))
    parts = tuple(
        Part(name, features[name], sharpness * columns, shares[name])
        for name, columns in scorer.weights.items()
    )
    typed = np.flatnonzero(~training.bulk)
    held = at_most(typed, MAX_HELD_OUT)
    calibration = fit_multi_calibration(
        sharpness * scores,
        training.ticks[typed],
        sharpness * ridge.held_out_scores(held),
        training.ticks[held],
        sharpness * params.even_odds,
    )
    intercept = sharpness * scorer.intercept
    return MultiAuto(
        parts, intercept, sharpness * cuts, weights.noise, weights.constant, sharpness, *calibration
    )


def choose_cuts(scores: Floats, params: Parameters) -> Floats:
    """Return the score from which each class has the best expected F1 on these texts.

    Taking one more text raises F1 as long as its probability is over half that F1. So a class that
    is rare or hard is cut lower than one that the model is sure of.
    """
    likeliest = expit(
        params.multi_sharpness * (np.sort(scores.T, axis=1)[:, ::-1] - params.even_odds)
    )
    hits = likeliest.cumsum(axis=1)
    f1 = 2 * hits / (np.arange(1, len(scores) + 1) + hits[:, -1:])
    probabilities = np.maximum(f1.max(axis=1) / 2, params.least_cut_probability)
    cuts: Floats = params.even_odds + logit(probabilities) / params.multi_sharpness
    return cuts


class BulkShares:
    """The share of the corpus that each class with bulk labels is held to."""

    def __init__(
        self,
        training: Training,
        cells: Cells,
        examples: Views,
        weights: Weights,
        params: Parameters,
    ) -> None:
        self._params = params
        known = training.ticks != UNKNOWN
        self._has_bulk = known[training.bulk].any(axis=0)
        # The ridge is linear, so its score for the average text is its estimate of the share.
        self._average = {name: matrix.mean(axis=0)[None] for name, matrix in examples.items()}
        typed = cells.take(np.delete(np.arange(len(cells.targets)), np.flatnonzero(training.bulk)))
        is_typed = typed.weights.any()
        estimated = CellRidge(typed, weights, params).scorer()(self._average)[0] if is_typed else 0
        n_typed = known[~training.bulk].sum(axis=0)
        shares = (n_typed * estimated + params.bulk_prior_labels * params.bulk_prior_share) / (
            n_typed + params.bulk_prior_labels
        )
        # The labeled texts are part of the corpus, which bounds the share on both sides.
        n_examples = len(training.labeled) + len(training.unlabeled)
        yes, no = (np.sum(training.ticks == tick, axis=0) / n_examples for tick in (YES, NO))
        self._shares: Floats = shares.clip(yes, 1 - no)

    def added_to(self, cells: Cells) -> Cells:
        """Return the cells and a row for the average text, whose targets are the shares."""
        return cells.with_row(
            self._average, self._shares, self._params.average_text_weight * self._has_bulk
        )

    def least_cuts(self, scores: Floats) -> Floats:
        """Return the cuts under which classes would be predicted far beyond their shares."""
        below = (
            (len(scores) * (1 - self._params.bulk_slack * self._shares))
            .clip(0, len(scores) - 1)
            .astype(int)
        )
        # Just under a text's score, or rounding would decide that text's answer.
        quantiles = np.sort(scores, axis=0)[below, np.arange(len(below))] - 1e-4
        return np.where(self._has_bulk & (below > 0), quantiles, -np.inf)
