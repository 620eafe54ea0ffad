"""Fitting `auto` where a document can have several classes."""

import numpy as np
from scipy import sparse

from semisup_core.arrays import YES
from semisup_core.methods.auto.model import MultiAuto, Part
from semisup_core.methods.auto.ridge import Weights, _primal, invert, similarity
from semisup_core.methods.auto.training_set import TrainingSet
from semisup_core.methods.multi_label import MultiTraining
from semisup_core.methods.sampling import at_most
from semisup_core.space.hints import informative_hints

SHARES = {"words": 1.0, "phrases": 1.0, "topics": 0.5, "smoothed": 0.2, "meaning": 1.5}
NOISE = 0.3
SHARPNESS = 10.0


def fit_multi_auto(training: MultiTraining) -> MultiAuto:
    features = training.space.features.by_name
    weights = Weights({name: SHARES[name] for name in SHARES if name in features}, NOISE)
    hinted, hints = informative_hints(training.hints)
    labeled = training.space.texts.take(training.labeled)
    views = {name: labeled[features[name]] for name in weights.views}
    if len(hints):
        for name, matrix in views.items():
            stack = sparse.vstack if sparse.issparse(matrix) else np.vstack
            views[name] = stack([matrix, hints[features[name]]])
    targets = np.vstack([training.ticks == YES, np.eye(training.n_classes)[hinted]])
    counts = np.r_[np.where(training.bulk, 0.1, 1), np.full(len(hints), 0.5)]
    train = TrainingSet(views, np.zeros(len(targets), np.int64), counts, len(labeled), 1)
    inverse = invert(similarity(views, views, weights), train, NOISE)
    scorer = _primal(train, weights, (inverse @ targets).astype(np.float32))

    pool = training.space.texts.take(at_most(np.r_[training.labeled, training.unlabeled], 10_000))
    scores = scorer({name: pool[features[name]] for name in views})
    typed = training.ticks[~training.bulk]
    shares = ((typed == YES).sum(0) + 0.5) / (len(typed) + 1)
    cuts = np.array([np.quantile(s, 1 - p) for s, p in zip(scores.T, shares, strict=True)])
    parts = tuple(
        Part(name, features[name], SHARPNESS * columns, weights.views[name])
        for name, columns in scorer.weights.items()
    )
    return MultiAuto(parts, SHARPNESS * (scorer.intercept - cuts))
