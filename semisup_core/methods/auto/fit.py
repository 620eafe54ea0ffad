"""Fitting `auto`."""

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.methods.auto.blend import choose_blend
from semisup_core.methods.auto.lessons import lessons_of
from semisup_core.methods.auto.model import Auto, Part
from semisup_core.methods.auto.ridge import CONSTANT, fit_ridge, primal
from semisup_core.methods.auto.self_training import self_train, spread
from semisup_core.methods.auto.weighting import choose_weights, foretellable
from semisup_core.methods.training import Training

MAX_GUESSED = 10_000
USUAL_BLEND = (0.5, 1.0)


def fit_auto(training: Training) -> Auto:
    views = training.space.features.by_name
    lessons = lessons_of(training)
    weights = choose_weights(lessons)
    ridge = fit_ridge(lessons, weights)
    by_view = primal(lessons, weights, ridge.coefficients)
    constant = CONSTANT * ridge.coefficients.sum(axis=0)

    guessed = training.space.texts.take(_guessed_rows(training))
    unlabeled = {name: guessed[view] for name, view in views.items()}
    scores = sum((unlabeled[name] @ by_view[name] for name in by_view), constant)
    counted = self_train(lessons, unlabeled, scores)

    rows = ridge.held_out
    sharpness, reliance = choose_blend(
        np.array([ridge.held_out_scores, counted.lesson_scores[rows]]),
        lessons.classes[rows],
        foretellable(lessons)[rows],
        usual=np.divide(USUAL_BLEND, [spread(scores), 1]),
    ).tolist()
    parts = [
        Part(name, views[name], sharpness * by_view[name], weights.views[name]) for name in by_view
    ] + [Part(f"guessed {name}", views[name], reliance * w) for name, w in counted.weights.items()]
    intercept = sharpness * constant + reliance * counted.intercept
    return Auto(tuple(parts), intercept, sharpness * constant, weights.noise, sharpness)


def _guessed_rows(training: Training) -> Ints:
    rows = np.concatenate([training.unlabeled, training.background])
    if len(rows) == 0:
        return training.labeled[:MAX_GUESSED]
    return np.sort(np.random.default_rng(0).permutation(rows)[:MAX_GUESSED])
