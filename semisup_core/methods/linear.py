"""The predictor of every linear method, and the one to beat: logistic regression on TF-IDF."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from semisup_core.arrays import Floats, Sparse
from semisup_core.methods.training import OneAgainstRest, Training, fit_each
from semisup_core.records import record
from semisup_core.space.tables.columns import Joined
from semisup_core.space.views import Texts, View


def linear_probabilities(rows: Any, coefficients: Floats, intercepts: Floats) -> Floats:
    # In single precision, a dense product's rounding would depend on the size of the batch.
    scores = rows @ coefficients.astype(np.float64, copy=False) + intercepts
    probabilities: Floats = softmax(scores, axis=1)
    return probabilities


@record
class Linear:
    view: View[Any]
    coefficients: Floats
    """The view's columns × classes."""
    intercepts: Floats

    def predict_proba(self, texts: Texts) -> Floats:
        return linear_probabilities(texts[self.view], self.coefficients, self.intercepts)

    def scores(self, texts: Texts) -> Floats:
        scores: Floats = texts[self.view] @ self.coefficients + self.intercepts
        return scores


def fit_multi_baseline(training: Training) -> OneAgainstRest:
    # Unbalanced, a regression hardly ever says yes to a rare class.
    return fit_each(partial(fit_baseline, class_weight="balanced"), training)


def fit_baseline(training: Training, class_weight: str | None = None) -> Linear:
    space = training.space
    view: View[Sparse] = Joined((space.tfidf, space.columns)) if space.columns else space.tfidf
    rows = space.texts.take(training.labeled)[view]
    coefficients = np.zeros((rows.shape[1], training.n_classes), np.float32)
    # Other words' coefficients would come out as 0, and with few labels they are most words.
    used = np.unique(rows.indices)
    if len(used) == 0:
        return Linear(view, coefficients, np.log(np.bincount(training.classes)))

    with warnings.catch_warnings():
        # With one label a class, scikit-learn suspects a regression target.
        warnings.filterwarnings("ignore", "The number of unique classes")
        model = LogisticRegression(C=10, class_weight=class_weight, max_iter=1000)
        model.fit(rows[:, used], training.classes)
    # Of two classes, scikit-learn scores only the second.
    scored = slice(-len(model.intercept_), None)
    intercepts = np.zeros(training.n_classes)
    coefficients[used, scored], intercepts[scored] = model.coef_.T, model.intercept_
    return Linear(view, coefficients, intercepts)
