"""What is measured of Semisup's own methods."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from benchmarks.accuracy.task import GIVEN, SEEDS, Score, Task, choosing
from benchmarks.datasets import draw_labels
from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.labeling.suggest import suggest
from semisup_core.methods.auto.fit import fit_auto
from semisup_core.methods.table import METHODS
from semisup_core.methods.training import Training

WRONG_IN_BULK = 0.1


def extras(task: Task) -> Iterator[Score]:
    for measure in (_hints, _bulk, _growth):
        yield from measure(task)


def headline(task: Task, encoder: str | None = None) -> Iterator[Score]:
    task = replace(task, encoder=encoder)
    for measure in (_given, _chosen):
        yield from measure(task)


def skewed(task: Task, encoder: str | None = None) -> Iterator[Score]:
    """Macro-F1 with random labels, beside a balanced regression on TF-IDF or on the vectors."""
    task = replace(task, encoder=encoder)
    view = task.space.features.meaning.encoder if encoder else task.space.tfidf
    pool = task.vectors("pool") if encoder else task.space.texts[view]
    for n_labels in (50, 200):
        for seed in SEEDS:
            rows = np.random.default_rng(seed).choice(len(task.pool), n_labels, replace=False)
            rival = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
            answers = {
                f"balanced regression, {encoder or 'TF-IDF'}": rival.fit(
                    pool[rows], task.classes[rows]
                ).predict(task.test_texts[view]),
                _name(task): task.predict("auto", rows),
            }
            for name, predicted in answers.items():
                f1 = f1_score(task.answers, predicted, average="macro")
                yield Score("Tone and skew: macro-F1", name, f"random {n_labels}", f1)


def languages(task: Task) -> Iterator[Score]:
    for each in (task, replace(task, encoder="multilingual")):
        for seed in SEEDS:
            predicted = each.predict("auto", draw_labels(task.classes, 5, seed))
            yield Score("Languages", _name(each), "given 5", task.accuracy(predicted))


def em(task: Task) -> Iterator[Score]:
    for per_class in GIVEN:
        for seed in SEEDS:
            predicted = task.predict("em", draw_labels(task.classes, per_class, seed))
            yield Score("Accuracy", "em", f"given {per_class}", task.accuracy(predicted))


def tail(task: Task) -> Iterator[Score]:
    """Labels drawn as many of each class as it has, at random, and the whole thinned pool."""
    task = task.thinned()
    for seed in SEEDS:
        shuffled = np.random.default_rng(seed).permutation(len(task.pool))
        by_class = [shuffled[task.classes[shuffled] == c][:20] for c in range(len(task.names))]
        budgets = {
            "given 20": np.concatenate(by_class),
            "random 20": shuffled[: 20 * len(by_class)],
        }
        for budget, rows in (budgets | ({"all": shuffled} if seed == 0 else {})).items():
            for method in ("baseline", "auto"):
                predicted = task.predict(method, rows)
                f1 = f1_score(
                    task.answers, predicted, labels=np.unique(task.answers), average="macro"
                )
                yield Score("Long tail: accuracy", method, budget, task.accuracy(predicted))
                yield Score("Long tail: macro-F1", method, budget, f1)


def others(task: Task) -> Iterator[Score]:
    """Every method, on a set that has background or is in another language."""
    for per_class in (5, 20):
        for seed in SEEDS:
            rows = draw_labels(task.classes, per_class, seed)
            for method in METHODS:
                accuracy = task.accuracy(task.predict(method, rows))
                yield Score("Every method", method, f"given {per_class}", accuracy)


def calibration_error(confidences: Floats, right: Bools) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    bins = np.minimum(confidences * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / len(right))


def _name(task: Task) -> str:
    return f"auto, {task.encoder}" if task.encoder else "auto, no download"


def _accuracy(task: Task, training: Training) -> float:
    return task.accuracy(fit_auto(training).predict_proba(task.test_texts).argmax(axis=1))


def _given(task: Task) -> Iterator[Score]:
    for per_class in GIVEN:
        for seed in SEEDS:
            model = fit_auto(task.training(draw_labels(task.classes, per_class, seed)))
            probabilities = model.predict_proba(task.test_texts)
            right = probabilities.argmax(axis=1) == task.answers
            error = calibration_error(probabilities.max(axis=1), right)
            yield Score("Accuracy", _name(task), f"given {per_class}", right.mean())
            yield Score("Expected calibration error", _name(task), f"given {per_class}", error)


def _chosen(task: Task) -> Iterator[Score]:
    everything = np.arange(len(task.pool))
    for seed in SEEDS:

        def choose(rows: Ints, seed: int = seed) -> Ints:
            probabilities = None
            if len(set(task.classes[rows])) > 1:
                probabilities = fit_auto(task.training(rows)).predict_proba(task.space.texts)
            return suggest(task.space, everything, rows, probabilities, len(task.names), seed)

        for budget, rows in choosing(task, choose).items():
            yield Score("Accuracy", _name(task), budget, task.accuracy(task.predict("auto", rows)))
            found = len(set(task.classes[rows])) / len(task.names)
            yield Score("Classes found", _name(task), budget, found)


def hints(task: Task, encoder: str | None = None) -> Iterator[Score]:
    yield from _hints(replace(task, encoder=encoder))


def _hints(task: Task) -> Iterator[Score]:
    """The hints are the class names as the data set spells them, with no keywords."""
    table, hints = "Accuracy with class names as hints", tuple(task.names)
    unlabeled = replace(task.training(np.arange(0)), n_classes=len(hints), hints=hints)
    yield Score(table, _name(task), "no labels", _accuracy(task, unlabeled))
    for per_class in (1, 5):
        for seed in SEEDS:
            training = replace(
                task.training(draw_labels(task.classes, per_class, seed)), hints=hints
            )
            yield Score(table, _name(task), f"given {per_class}", _accuracy(task, training))


def _bulk(task: Task) -> Iterator[Score]:
    """To 5 typed labels a class, add up to 200 of one class, and its neighbours by mistake."""
    topics = task.space.texts[task.space.features.topics]
    for seed in SEEDS:
        typed = draw_labels(task.classes, 5, seed)
        seed_row = np.random.default_rng(seed).choice(typed)
        label = task.classes[seed_row]
        near = np.argsort(-topics @ topics[seed_row])
        near = near[~np.isin(near, typed)]
        right = near[task.classes[near] == label][:180]
        wrong = near[task.classes[near] != label][
            : round(len(right) * WRONG_IN_BULK / (1 - WRONG_IN_BULK))
        ]
        rows = np.r_[typed, right, wrong]
        bulk = np.arange(len(rows)) >= len(typed)
        lasso = replace(task.training(rows), classes=np.where(bulk, label, task.classes[rows]))
        for name, training in {
            "no lasso": task.training(typed),
            "a lasso, as bulk": replace(lasso, bulk=bulk),
            "a lasso, as if typed": lasso,
        }.items():
            yield Score("A lasso that is 10% wrong", name, "given 5", _accuracy(task, training))


def _growth(task: Task) -> Iterator[Score]:
    shuffled = np.random.default_rng(0).permutation(len(task.pool))
    for budget, rows in {"a quarter": shuffled[: len(shuffled) // 4], "all": shuffled}.items():
        for method in ("baseline", "auto"):
            yield Score("Many labels", method, budget, task.accuracy(task.predict(method, rows)))
