"""Fitting `auto`."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import ThreadpoolController

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.methods.auto.blend import choose_blend
from semisup_core.methods.auto.lessons import Lessons, lessons_of
from semisup_core.methods.auto.model import Auto, Part
from semisup_core.methods.auto.ridge import Ridge
from semisup_core.methods.auto.scorer import rows_of
from semisup_core.methods.auto.self_training import Unlabeled, self_train
from semisup_core.methods.auto.sizes import class_sizes
from semisup_core.methods.auto.weighting import choose_weights, foretellable
from semisup_core.methods.training import Training

MAX_GUESSED = 10_000
ROUNDS = 7
USUAL_BLEND = (0.25, 0.9)
"""Log odds for each unit of spread, in the ridge's scores and in the self-trained ones."""
REHEARSALS = 3
REHEARSAL_LABELS = 300
REHEARSAL_TEXTS = 1_500
REHEARSAL_ROUNDS = 3


# NumPy and SciPy each have threads for matrices, which get in each other's way on small ones.
@ThreadpoolController().wrap(limits=1, user_api="blas")  # type: ignore[untyped-decorator]
def fit_auto(training: Training) -> Auto:
    views = training.space.features.by_name
    lessons = lessons_of(training)
    weights = choose_weights(lessons)
    ridge = Ridge(lessons, weights)
    taught = ridge.scorer()

    rows = _guessed_rows(training)
    texts = training.space.texts.take(rows)
    examples = ~np.isin(rows, training.background)
    unlabeled = Unlabeled({name: texts[view] for name, view in views.items()}, examples)
    scores = taught(unlabeled.views)
    sizing, guesses = lessons, scores
    if rest := _without_bulk(lessons, training.bulk):  # A lasso makes its class look too large.
        sizing, guesses = rest, ridge.scorer_without(np.flatnonzero(training.bulk))(unlabeled.views)
    sizes = class_sizes(sizing, guesses[np.isin(rows, training.unlabeled)])

    with ThreadPoolExecutor(1) as thread:  # Both are mostly products, which free the interpreter.
        blend = thread.submit(_rehearsed_blend, lessons, ridge, unlabeled, sizes)
        guessed = self_train(lessons, unlabeled, scores, sizes, ROUNDS)
    sharpness, reliance = blend.result()
    sharpness /= unlabeled.spread(scores)
    parts = [
        Part(name, views[name], sharpness * columns, weights.views[name])
        for name, columns in taught.weights.items()
    ] + [
        Part(f"guessed {name}", views[name], reliance * columns)
        for name, columns in guessed.weights.items()
    ]
    ridge_intercept = sharpness * taught.intercept
    intercept = ridge_intercept + reliance * guessed.intercept
    return Auto(tuple(parts), intercept, ridge_intercept, weights.noise, sharpness)


def _guessed_rows(training: Training) -> Ints:
    rows = np.concatenate([training.unlabeled, training.background])
    if len(rows) == 0:
        rows = training.labeled
    return np.sort(np.random.default_rng(0).permutation(rows)[:MAX_GUESSED])


def _without_bulk(lessons: Lessons, bulk: Bools) -> Lessons | None:
    """The other lessons, if some are bulk and every class has others."""
    rest = np.setdiff1d(np.arange(len(lessons)), np.flatnonzero(bulk))
    if bulk.any() and len(set(lessons.classes[rest])) == lessons.n_classes:
        return lessons.take(rest)
    return None


def _rehearsed_blend(
    lessons: Lessons, ridge: Ridge, unlabeled: Unlabeled, sizes: Floats
) -> list[float]:
    """How far to rely on each learner: both are fitted again, in small, with some labels hidden.

    Merely taking a label back out of the self-trained counts would flatter them a great deal,
    since the guesses around it began from that label.
    """
    folds = _folds(lessons)
    if not folds:
        return list(USUAL_BLEND)
    few = unlabeled.sample(REHEARSAL_TEXTS)
    foretold = []
    for fold in folds:
        taught = ridge.scorer_without(fold)
        scores = taught(few.views)
        rest = lessons.take(np.setdiff1d(np.arange(len(lessons)), fold))
        guessed = self_train(rest, few, scores, sizes, REHEARSAL_ROUNDS)
        hidden = rows_of(lessons.views, fold)
        foretold.append([taught(hidden) / few.spread(scores), guessed(hidden)])
    rows = np.concatenate(folds)
    return choose_blend(
        np.hstack(foretold), lessons.classes[rows], lessons.trust[rows], USUAL_BLEND
    )


def _folds(lessons: Lessons) -> list[Ints]:
    """Rows to hide in turn, dealt out class by class. With many labels one fold is enough."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(foretellable(lessons)))
    rows = rows[np.argsort(lessons.classes[rows], kind="stable")]
    step = max(REHEARSALS, len(rows) // REHEARSAL_LABELS)
    n_folds = REHEARSALS if len(rows) < REHEARSALS * REHEARSAL_LABELS else 1
    return [rows[start::step] for start in range(min(n_folds, len(rows)))]
