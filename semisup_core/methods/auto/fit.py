"""Fitting `auto`, whose learners are blended into log odds that held-out labels bear out."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from operator import mul

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.calibration import fit_calibration
from semisup_core.methods.auto.mixture import held_out_mixture_scores, scaled_mixture, takes_mixture
from semisup_core.methods.auto.model import Auto, Part
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters
from semisup_core.methods.auto.ridge import Ridge, choose_weights
from semisup_core.methods.auto.self_training import (
    Unlabeled,
    class_sizes,
    clear_skew,
    rare_class_boosts,
    self_train,
    weight_of_a_label,
)
from semisup_core.methods.auto.training_set import TrainingSet, rows_of, training_set_of
from semisup_core.methods.training import Training, at_most
from semisup_core.space.space import Space
from semisup_core.space.text.terms import SMALL_CORPUS
from semisup_core.threads import one_blas_thread


@one_blas_thread()
def fit_auto(training: Training, params: Parameters = DEFAULTS) -> Auto:
    views, params = training.space.features.by_name, _suited_to(training.space, params)
    train = training_set_of(training, params)
    weights = choose_weights(train)
    ridge = Ridge(_sparing_the_fold(train), weights)
    supervised = ridge.scorer()

    rows = _unlabeled_rows(training, params.max_unlabeled)
    texts = training.space.texts.take(rows)
    examples = ~np.isin(rows, training.background)
    unlabeled = Unlabeled({name: texts[view] for name, view in views.items()}, examples, params)
    scores = supervised(unlabeled.views)
    counted, counted_scores = train, scores
    # A lasso makes its class look too large, so sizes do without it if every class can.
    bulk = np.flatnonzero(training.bulk)
    if len(bulk) and len(set(np.delete(train.classes, bulk))) == train.n_classes:
        counted, counted_scores = train.without(bulk), ridge.scorer_without(bulk)(unlabeled.views)
    sizes = class_sizes(counted, counted_scores[np.isin(rows, training.unlabeled)])
    skew = clear_skew(sizes, training.coverage, params)

    weight = weight_of_a_label(train, examples)
    mixed = None
    if takes_mixture(training.space, params):
        mixed = partial(held_out_mixture_scores, training, at_most(rows, params.cv_unlabeled))
    with ThreadPoolExecutor(1) as thread:  # Both are mostly products, which free the interpreter.
        blend = thread.submit(
            cross_validated_blend, train, weight, ridge, unlabeled, sizes, skew, mixed
        )
        self_trained, own_scores = self_train(
            train, weight, unlabeled, scores, sizes, params.rounds
        )
    sharpness, reliance, by_size = map(mul, blend.result(), params.blend_scales)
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
    blended = sharpness * scores + reliance * own_scores + offsets
    intercept = ridge_intercept + reliance * self_trained.intercept + offsets
    if mixed:
        mixture = scaled_mixture(training, rows, blend.result()[3])
        parts.append(Part("mixture", mixture.view, mixture.coefficients))
        blended += mixture.scores(texts)
        intercept += mixture.intercepts
    blended = blended[unlabeled.measured]
    boosts = rare_class_boosts(blended, params)
    calibration = fit_calibration(train, blended + boosts)
    return Auto(
        tuple(parts), intercept + boosts, ridge_intercept, weights.noise, sharpness, calibration
    )


def _suited_to(space: Space, params: Parameters) -> Parameters:
    """Return the settings for rows without words, for a small corpus, or else `params`."""
    if not space.has_words:
        is_numeric = "numbers" in space.features.by_name
        return replace(
            params,
            label_weight=params.wordless_label_weight,
            blend_prior_width=params.wordless_prior_width,
            prior_blend=params.numeric_blend if is_numeric else params.prior_blend,
        )
    if len(space.texts) >= SMALL_CORPUS:
        return params
    params = replace(params, label_weight=params.small_label_weight)
    if space.features.meaning:
        return params
    params = replace(params, without_views=(*params.without_views, *params.small_without_views))
    if len(space.texts) > space.n_examples:  # Softer, it would let uneven background tilt it.
        return params
    return replace(params, pseudo_label_sharpness=params.small_sharpness)


def _unlabeled_rows(training: Training, most: int) -> Ints:
    rows = np.concatenate([training.unlabeled, training.background])
    if len(rows) == 0:
        rows = training.labeled
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])


def cross_validated_blend(
    train: TrainingSet,
    label_weight: float,
    ridge: Ridge,
    unlabeled: Unlabeled,
    sizes: Floats,
    skew: Floats,
    mixed: Callable[[Ints], Floats] | None,
) -> list[float]:
    """Return the multipliers of the ridge's scores, the self-trained ones and the `skew`.

    If `mixed` gives the mixture's scores for a fold, a fourth multiplier is theirs.
    The learners are fitted again for each fold. Merely taking a label back out of the
    self-trained counts would flatter them, since the pseudo-labels around it began from it.
    """
    params = train.params
    folds = _folds(train)
    prior = (*params.prior_blend, params.mixture_blend) if mixed else params.prior_blend
    if not folds:
        return list(prior)
    few = unlabeled.sample(params.cv_unlabeled)
    predicted = []
    for fold in folds:
        supervised = ridge.scorer_without(fold)
        scores = supervised(few.views)
        self_trained, _ = self_train(
            train.without(fold), label_weight, few, scores, sizes, params.cv_rounds
        )
        held_out = rows_of(train.views, fold)
        by_ridge = supervised(held_out) / few.spread(scores)
        by_size = np.broadcast_to(skew, by_ridge.shape)
        terms = [by_ridge, self_trained(held_out), by_size]
        predicted.append([*terms, mixed(fold)] if mixed else terms)
    rows = np.concatenate(folds)
    worth = 1 - (1 - params.chosen_label_worth) * train.trust_in_checks
    weights = train.sample_weights[rows] * np.where(np.isin(rows, train.checks), 1, worth)
    return choose_blend(np.hstack(predicted), train.classes[rows], weights, prior, params)


def _sparing_the_fold(train: TrainingSet) -> TrainingSet:
    """With ample labels, let the ridge all but ignore the fold, which saves solving it twice."""
    if train.n_labeled < train.params.ample_labels:
        return train
    sample_weights = train.sample_weights.copy()
    sample_weights[np.concatenate([train.classes[:0], *_folds(train)])] *= 1e-4
    return replace(train, sample_weights=sample_weights)


def _folds(train: TrainingSet) -> list[Ints]:
    """Return stratified folds of the labels. With many labels, one fold is enough."""
    params = train.params
    rows = np.flatnonzero(train.validation_weights)
    if train.n_labeled >= params.ample_labels:
        rows = rows[: -params.cv_labels]  # The newest labels must show their effect at once.
    rows = np.random.default_rng(0).permutation(rows)
    if len(train.checks) and len(rows) >= params.cv_folds * params.cv_labels > 0:
        rows = rows[np.argsort(~np.isin(rows, train.checks), kind="stable")]
        return [rows[: params.cv_labels]]
    rows = rows[np.argsort(train.classes[rows], kind="stable")]
    step = max(params.cv_folds, 1, len(rows) // params.cv_labels)
    n_folds = (
        params.cv_folds
        if len(rows) < params.cv_folds * params.cv_labels
        else min(params.cv_folds, 1)
    )
    return [rows[start::step] for start in range(min(n_folds, len(rows)))]


def choose_blend(
    scores: Floats,
    classes: Ints,
    weights: Floats,
    prior: tuple[float, ...],
    params: Parameters = DEFAULTS,
) -> list[float]:
    """Return the multiplier of each of `scores` (sets × rows × classes) with least log loss."""
    rows, width = np.arange(len(classes)), params.blend_prior_width

    def objective(logs: Floats) -> tuple[float, Floats]:
        log_probabilities = log_softmax(np.tensordot(np.exp(logs), scores, 1), axis=1)
        errors = np.exp(log_probabilities)
        errors[rows, classes] -= 1
        gradient = np.exp(logs) * np.tensordot(scores, weights[:, None] * errors)
        moved = (logs - np.log(prior)) / width
        loss = -weights @ log_probabilities[rows, classes]
        return loss + moved @ moved / 2, gradient + moved / width

    bounds = np.log(prior)[:, None] + [-6, 3]
    found = minimize(objective, np.log(prior), jac=True, bounds=bounds).x
    multipliers: list[float] = np.exp(found).tolist()
    return multipliers
