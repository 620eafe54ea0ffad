"""Fitting `auto` where a document can have several classes: one ridge, and a cut for each class.

The cuts are judged by the scores of the corpus. The labels' shares would mislead: they are few, the
queue chose them, and a lasso has one class.
"""

import numpy as np
from scipy.special import expit, logit

from semisup_core.arrays import Floats
from semisup_core.methods.auto.model import Part
from semisup_core.methods.auto.multi.bulk import BulkShares
from semisup_core.methods.auto.multi.calibration import MAX_HELD_OUT, fit_multi_calibration
from semisup_core.methods.auto.multi.model import MultiAuto
from semisup_core.methods.auto.multi.training_set import cells_of
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters
from semisup_core.methods.auto.ridge import CellRidge, Weights
from semisup_core.methods.sampling import at_most
from semisup_core.methods.training import Training
from semisup_core.space.priors import prior_weights
from semisup_core.threads import one_blas_thread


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
