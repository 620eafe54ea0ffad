"""`auto` where a document can have several classes: one ridge, and a cut for each class.

The cuts are judged by the scores of the corpus. The labels' shares would mislead: they are few, the
queue chose them, and a lasso has one class.

A lasso shows what its class looks like, and not how common it is. So the class's share is estimated
without bulk labels, and both the ridge and the cut are held to it.

A score's probability is first guessed by a logistic regression on signs that hold across corpora,
which `benchmarks/accuracy/multi_calibration.py` fits. The held-out labels then stretch and shift
it, as in Platt's scaling.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from semisup_core.arrays import NO, UNKNOWN, YES, Floats, Ticks
from semisup_core.methods.auto.model import Part
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters
from semisup_core.methods.auto.ridge import CellRidge, Weights, similarity
from semisup_core.methods.auto.training_set import Cells, Views, cells_of, label_weights
from semisup_core.methods.training import Training, at_most
from semisup_core.records import record
from semisup_core.space.priors import prior_weights
from semisup_core.space.views import Texts
from semisup_core.threads import one_blas_thread

INTERCEPT, BY_LABELS, SLOPE, SLOPE_BY_SPREAD = 0.3, -0.2, 0.72, -0.39
LEAST_SLOPE = 0.2
PRIOR_WIDTH = 0.4
"""Of the shift and of the log stretch. A wider prior follows the labels sooner, and their luck."""
MAX_HELD_OUT = 500
MAX_MEASURED = 1_000
"""The labels and the texts that are read at most. More are steadier, and slow every refit."""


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
        return sum(terms, self.intercept.astype(np.float64))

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
        return similarity(asked, taught, weights) * coefficients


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
        priors = np.full(training.n_classes, params.bulk_prior_share)
        if training.exemplars is not None:  # Unlike a lasso, a theme says how common it is.
            priors[training.exemplars[1]] = training.exemplars[2] / training.space.n_examples
        shares = (n_typed * estimated + params.bulk_prior_labels * priors) / (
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


def circumstances(scores: Floats, ticks: Ticks) -> tuple[Floats, Floats]:
    """Return the logs of each class's labels, and of how widely its `scores` are spread.

    Most texts lack a class, so the spread is mostly noise.
    """
    scores = scores[:: 1 + len(scores) // MAX_MEASURED]
    spread = np.median(np.abs(scores - np.median(scores, axis=0)), axis=0)
    return np.log1p(np.sum(ticks == YES, axis=0)), np.log(spread + 0.05)


def fit_multi_calibration(
    scores: Floats, ticks: Ticks, held_out: Floats, truth: Ticks, even_odds: float
) -> tuple[Floats, Floats]:
    """Return each class's slope and intercept from a score to its log odds.

    `scores` are those of some texts, and `ticks` are the typed labels. `held_out` has the scores
    of some of those labels from fits without them, and `truth` their ticks. The regression is
    centred on the score `even_odds`.
    """
    labels, spread = circumstances(scores, ticks)
    slopes = np.maximum(SLOPE + SLOPE_BY_SPREAD * spread, LEAST_SLOPE)
    intercepts = INTERCEPT + BY_LABELS * labels - slopes * even_odds
    known = truth != UNKNOWN
    guesses, signs = (slopes * held_out + intercepts)[known], np.where(truth[known] == YES, 1, -1)

    def objective(moves: Floats) -> tuple[float, Floats]:
        stretched = np.exp(moves[0]) * guesses
        margins = signs * (stretched + moves[1])
        errors = -signs * expit(-margins)
        loss = -log_expit(margins).sum() + moves @ moves / (2 * PRIOR_WIDTH**2)
        return loss, np.array([errors @ stretched, errors.sum()]) + moves / PRIOR_WIDTH**2

    log_stretch, shift = minimize(objective, np.zeros(2), jac=True, bounds=[(-3, 3)] * 2).x
    return np.exp(log_stretch) * slopes, np.exp(log_stretch) * intercepts + shift
