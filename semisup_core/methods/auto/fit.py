"""Fitting `auto`."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.blend import choose_blend
from semisup_core.methods.auto.calibration import fit_calibration
from semisup_core.methods.auto.model import Auto, Part
from semisup_core.methods.auto.ridge import Ridge
from semisup_core.methods.auto.scorer import rows_of
from semisup_core.methods.auto.self_training import Unlabeled, self_train, weight_of_a_label
from semisup_core.methods.auto.sizes import class_sizes, clear_skew, rare_class_boosts
from semisup_core.methods.auto.training_set import TrainingSet, training_set_of
from semisup_core.methods.auto.weighting import choose_weights
from semisup_core.methods.training import Training
from semisup_core.threads import one_blas_thread

MAX_UNLABELED = 10_000
"""The rows that self-training reads. More reach rarer words, and slow every refit."""
ROUNDS = 7
"""Rounds of self-training. More carry the labels further, and give errors time to grow."""
PRIOR_BLEND = (0.25, 0.9, 0.3)
"""Log odds for each unit of spread in the ridge's scores and in the self-trained ones, before
cross-validation. The first serves classes that cut across topics, and the second topics. The third
is for the log class sizes, on which a model that has learned little should fall back."""
AMPLE_LABELS = 15_000
"""The labels from which one fold is no more than a fiftieth of them."""
NUMERIC_BLEND = (1.5, 0.2, 0.3)
"""The same for rows of numbers, whose kernels have learned from the unlabeled rows already."""
CV_FOLDS = 3
"""More folds hide fewer labels at a time, and each costs a self-training."""
CV_LABELS, CV_UNLABELED, CV_ROUNDS = 300, 1_500, 3
"""The size of one fold's fit. A larger one is more like the real fit, and slower."""


@one_blas_thread()
def fit_auto(training: Training) -> Auto:
    views = training.space.features.by_name
    train = training_set_of(training)
    weights = choose_weights(train)
    ridge = Ridge(_sparing_the_fold(train), weights)
    supervised = ridge.scorer()

    rows = _unlabeled_rows(training)
    texts = training.space.texts.take(rows)
    examples = ~np.isin(rows, training.background)
    unlabeled = Unlabeled({name: texts[view] for name, view in views.items()}, examples)
    scores = supervised(unlabeled.views)
    counted, counted_scores = train, scores
    # A lasso makes its class look too large, so sizes do without it if every class can.
    bulk = np.flatnonzero(training.bulk)
    if len(bulk) and len(set(np.delete(train.classes, bulk))) == train.n_classes:
        counted, counted_scores = train.without(bulk), ridge.scorer_without(bulk)(unlabeled.views)
    sizes = class_sizes(counted, counted_scores[np.isin(rows, training.unlabeled)])
    skew = clear_skew(sizes, training.coverage)

    weight = weight_of_a_label(train, examples)
    with ThreadPoolExecutor(1) as thread:  # Both are mostly products, which free the interpreter.
        blend = thread.submit(cross_validated_blend, train, weight, ridge, unlabeled, sizes, skew)
        self_trained, own_scores = self_train(train, weight, unlabeled, scores, sizes, ROUNDS)
    sharpness, reliance, by_size = blend.result()
    sharpness /= unlabeled.spread(scores)
    parts = [
        Part(name, views[name], sharpness * columns, weights.views[name])
        for name, columns in supervised.weights.items()
    ] + [
        Part(f"self-trained {name}", views[name], reliance * columns)
        for name, columns in self_trained.weights.items()
    ]
    ridge_intercept = sharpness * supervised.intercept
    offsets = by_size * skew
    blended = (sharpness * scores + reliance * own_scores + offsets)[unlabeled.measured]
    boosts = rare_class_boosts(blended)
    intercept = ridge_intercept + reliance * self_trained.intercept + offsets + boosts
    calibration = fit_calibration(train, blended + boosts)
    return Auto(tuple(parts), intercept, ridge_intercept, weights.noise, sharpness, calibration)


def _unlabeled_rows(training: Training) -> Ints:
    rows = np.concatenate([training.unlabeled, training.background])
    if len(rows) == 0:
        rows = training.labeled
    return np.sort(np.random.default_rng(0).permutation(rows)[:MAX_UNLABELED])


def cross_validated_blend(
    train: TrainingSet,
    label_weight: float,
    ridge: Ridge,
    unlabeled: Unlabeled,
    sizes: Floats,
    skew: Floats,
) -> list[float]:
    """Return the multipliers of the ridge's scores, the self-trained ones and the `skew`.

    Both learners are fitted again for each fold. Merely taking a label back out of the
    self-trained counts would flatter them, since the pseudo-labels around it began from it.
    """
    folds = _folds(train)
    is_numeric = "numbers" in train.views and not train.views["words"].shape[1]
    prior = NUMERIC_BLEND if is_numeric else PRIOR_BLEND
    if not folds:
        return list(prior)
    few = unlabeled.sample(CV_UNLABELED)
    predicted = []
    for fold in folds:
        supervised = ridge.scorer_without(fold)
        scores = supervised(few.views)
        self_trained, _ = self_train(
            train.without(fold), label_weight, few, scores, sizes, CV_ROUNDS
        )
        held_out = rows_of(train.views, fold)
        by_ridge = supervised(held_out) / few.spread(scores)
        by_size = np.broadcast_to(skew, by_ridge.shape)
        predicted.append([by_ridge, self_trained(held_out), by_size])
    rows = np.concatenate(folds)
    return choose_blend(
        np.hstack(predicted), train.classes[rows], train.sample_weights[rows], prior
    )


def _sparing_the_fold(train: TrainingSet) -> TrainingSet:
    """With ample labels, let the ridge all but ignore the fold, which saves solving it twice."""
    if train.n_labeled < AMPLE_LABELS:
        return train
    sample_weights = train.sample_weights.copy()
    sample_weights[np.concatenate([train.classes[:0], *_folds(train)])] *= 1e-4
    return replace(train, sample_weights=sample_weights)


def _folds(train: TrainingSet) -> list[Ints]:
    """Return stratified folds of the labels. With many labels, one fold is enough."""
    rows = np.flatnonzero(train.validation_weights)
    if train.n_labeled >= AMPLE_LABELS:
        rows = rows[:-CV_LABELS]  # The newest labels must show their effect at once.
    rows = np.random.default_rng(0).permutation(rows)
    rows = rows[np.argsort(train.classes[rows], kind="stable")]
    step = max(CV_FOLDS, len(rows) // CV_LABELS)
    n_folds = CV_FOLDS if len(rows) < CV_FOLDS * CV_LABELS else 1
    return [rows[start::step] for start in range(min(n_folds, len(rows)))]
