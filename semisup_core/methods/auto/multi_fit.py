"""Fitting `auto` where a document can have several classes: one ridge, and a cut for each class."""

import numpy as np

from semisup_core.methods.auto.bulk import BulkShares
from semisup_core.methods.auto.cuts import SHARPNESS, choose_cuts
from semisup_core.methods.auto.model import Part
from semisup_core.methods.auto.multi_calibration import MAX_HELD_OUT, fit_multi_calibration
from semisup_core.methods.auto.multi_model import MultiAuto
from semisup_core.methods.auto.multi_training_set import cells_of
from semisup_core.methods.auto.ridge import CellRidge, Weights
from semisup_core.methods.auto.weighting import prior_shares
from semisup_core.methods.multi_label import MultiTraining
from semisup_core.methods.sampling import at_most
from semisup_core.threads import one_blas_thread

SHARES = {
    "words": 1.0,
    "phrases": 0.7,
    "topics": 0.7,
    "neighbours": 0.2,
    "smoothed": 0.3,
    "meaning": 1.3,
}
"""The views' weights. Dense views need few labels, and words find a class that one clause has."""
NOISE = 0.3
"""The ridge penalty. More forgives wrong labels, and blurs right ones."""
CONSTANT = 0.2
"""The intercept's prior variance. More learns a common class sooner, and spreads a new one, which
few texts are known to lack, over the whole corpus."""
MAX_SCORED = 10_000
"""The examples that the cuts are chosen on. More see more of a rare class, and slow each refit."""


@one_blas_thread()
def fit_multi_auto(training: MultiTraining) -> MultiAuto:
    views = training.space.features.by_name
    shares = prior_shares(SHARES, views, has_words=training.space.has_words)
    features = {name: view for name, view in views.items() if name in shares}
    weights = Weights({name: shares[name] for name in features}, NOISE, CONSTANT)
    rows = at_most(np.union1d(training.unlabeled, training.labeled), MAX_SCORED)
    texts = training.space.texts.take(rows)
    examples = {name: texts[view] for name, view in features.items()}
    cells = cells_of(training, features)
    bulk = BulkShares(training, cells, examples, weights) if training.bulk.any() else None
    ridge = CellRidge(bulk.added_to(cells) if bulk else cells, weights)
    scorer = ridge.scorer()
    scores = scorer(examples)
    cuts = choose_cuts(scores)
    if bulk:
        cuts = np.maximum(cuts, bulk.least_cuts(scores))
    parts = tuple(
        Part(name, features[name], SHARPNESS * columns, shares[name])
        for name, columns in scorer.weights.items()
    )
    typed = np.flatnonzero(~training.bulk)
    held = at_most(typed, MAX_HELD_OUT)
    calibration = fit_multi_calibration(
        SHARPNESS * scores,
        training.ticks[typed],
        SHARPNESS * ridge.held_out_scores(held),
        training.ticks[held],
    )
    intercept = SHARPNESS * scorer.intercept
    return MultiAuto(parts, intercept, SHARPNESS * cuts, NOISE, CONSTANT, SHARPNESS, *calibration)
