"""Other libraries' learners, on TF-IDF rows fitted to the pool or on the encoder's vectors."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import NearestNeighbors
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier

from benchmarks.accuracy.task import CHOSEN, GIVEN, SEEDS, Score, Task, choosing
from benchmarks.datasets import draw_labels
from semisup_core.arrays import Ints


def logistic() -> LogisticRegression:
    return LogisticRegression(C=10, max_iter=1000)


def rivals(task: Task) -> Iterator[Score]:
    warnings.simplefilter("ignore")  # They remark on one label a class, and on unreached rows.
    vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2, dtype=np.float32)
    pool, test = (
        vectorizer.fit_transform(task.pool["text"]),
        vectorizer.transform(task.test["text"]),
    )

    def score(learner: str, budget: str, predicted: Ints) -> Score:
        return Score("Accuracy", learner, budget, task.accuracy(predicted))

    def baseline(budget: str, rows: Ints) -> Score:
        predicted = logistic().fit(pool[rows], task.classes[rows]).predict(test)
        return score("TF-IDF (chosen: at random)", budget, predicted)

    # LabelSpreading's own "knn" kernel, worked out once for all draws of labels.
    index = NearestNeighbors(n_neighbors=10, metric="cosine").fit(pool)
    graphs = {rows.shape[0]: index.kneighbors_graph(rows) for rows in (pool, test)}
    spreading = LabelSpreading(kernel=lambda _, rows: graphs[rows.shape[0]].T, alpha=0.8)
    learners = {
        "SelfTrainingClassifier": SelfTrainingClassifier(logistic()),
        "LabelSpreading": spreading,
    }

    for seed in SEEDS:
        for per_class in GIVEN:
            rows = draw_labels(task.classes, per_class, seed)
            yield baseline(f"given {per_class}", rows)
            partial = np.full(len(task.classes), -1)
            partial[rows] = task.classes[rows]
            for name, learner in learners.items():
                yield score(name, f"given {per_class}", learner.fit(pool, partial).predict(test))

        shuffled = np.random.default_rng(seed).permutation(len(task.classes))
        for per_class in CHOSEN:
            yield baseline(f"chosen {per_class}", shuffled[: per_class * len(task.names)])
        for budget, rows in _small_text(task, pool, shuffled, seed).items():
            predicted = logistic().fit(pool[rows], task.classes[rows]).predict(test)
            yield score("small-text, breaking ties", budget, predicted)


def frozen_encoder(task: Task) -> Iterator[Score]:
    """Logistic regression on the encoder's vectors. It chooses by margin, from a random start."""
    warnings.simplefilter("ignore")
    pool, test = task.vectors("pool"), task.vectors("test")

    def fit(rows: Ints) -> LogisticRegression:
        return logistic().fit(pool[rows], task.classes[rows])

    for seed in SEEDS:
        shuffled = np.random.default_rng(seed).permutation(len(pool))

        def choose(rows: Ints, shuffled: Ints = shuffled) -> Ints:
            rest = shuffled[~np.isin(shuffled, rows)]
            if len(set(task.classes[rows])) > 1:
                second, first = np.sort(fit(rows).predict_proba(pool[rest]))[:, -2:].T
                rest = rest[np.argsort(first - second, kind="stable")]
            return rest[: len(task.names)]

        given = {f"given {k}": draw_labels(task.classes, k, seed) for k in GIVEN}
        for budget, rows in (given | choosing(task, choose)).items():
            yield Score(
                "Accuracy", "frozen encoder", budget, task.accuracy(fit(rows).predict(test))
            )


def _small_text(task: Task, pool: Any, shuffled: Ints, seed: int) -> dict[str, Ints]:
    """small-text chooses, from a random start. It is told only of the classes met so far."""
    from small_text import BreakingTies, SklearnClassifier, SklearnDataset

    np.random.seed(seed)
    batch = len(task.names)

    def choose(rows: Ints) -> Ints:
        present, classes = np.unique(task.classes[rows], return_inverse=True)
        if len(present) < 2:
            return shuffled[len(rows) : len(rows) + batch]
        known = np.arange(len(present))
        classifier = SklearnClassifier(logistic(), len(present))
        classifier.fit(SklearnDataset(pool[rows], classes, target_labels=known))
        everything = SklearnDataset(pool, np.full(pool.shape[0], -1), target_labels=known)
        open_rows = np.setdiff1d(shuffled, rows)
        return BreakingTies().query(classifier, everything, open_rows, rows, classes, n=batch)

    return choosing(task, choose)
