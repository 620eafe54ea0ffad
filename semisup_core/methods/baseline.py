"""The method to beat: logistic regression on the TF-IDF rows of the labeled texts."""

import warnings

import numpy as np
from sklearn.linear_model import LogisticRegression

from semisup_core.methods.linear import Linear
from semisup_core.methods.training import Training


def fit_baseline(training: Training) -> Linear:
    tfidf = training.space.tfidf
    rows = training.space.texts[tfidf][training.labeled]
    coefficients = np.zeros((rows.shape[1], training.n_classes), np.float32)
    # Other words' coefficients would come out as 0, and with few labels they are most words.
    used = np.unique(rows.indices)
    if len(used) == 0:
        return Linear(tfidf, coefficients, np.log(np.bincount(training.classes)))

    with warnings.catch_warnings():
        # With one label a class, scikit-learn suspects a regression target.
        warnings.filterwarnings("ignore", "The number of unique classes")
        model = LogisticRegression(C=10, max_iter=1000).fit(rows[:, used], training.classes)
    # Of two classes, scikit-learn scores only the second.
    scored = slice(-len(model.intercept_), None)
    intercepts = np.zeros(training.n_classes)
    coefficients[used, scored], intercepts[scored] = model.coef_.T, model.intercept_
    return Linear(tfidf, coefficients, intercepts)
