"""The five public estimators, as someone who knows scikit-learn would use them."""

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from semisup_core import LSI, SULU, EMNaiveBayes, LogEntropy, NoisyOrNeighbors

PIPELINES = [
    make_pipeline(CountVectorizer(), LogEntropy(), LSI(3), NoisyOrNeighbors()),
    make_pipeline(CountVectorizer(), EMNaiveBayes()),
    make_pipeline(CountVectorizer(), LogEntropy(), SULU(min_epochs=5)),
]
each_pipeline = pytest.mark.parametrize("pipeline", PIPELINES, ids=["lsi", "em", "sulu"])


def expected_failures(estimator):
    if is_classifier(estimator):
        return {"check_classifiers_classes": "It uses -1 as a class, which here means unlabeled."}
    return {}


@parametrize_with_checks(
    [LogEntropy(), LSI(), NoisyOrNeighbors(), EMNaiveBayes(), SULU(min_epochs=3, max_epochs=10)],
    expected_failed_checks=expected_failures,
    xfail_strict=True,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@each_pipeline
@pytest.mark.parametrize("container", [list, np.array, lambda y: np.array(y, dtype=object)])
@pytest.mark.parametrize("numbered", [False, True])
def test_any_classes_stand_beside_minus_one(tickets, pipeline, container, numbered):
    texts, labels = tickets(60)
    labels = [len(label) for label in labels] if numbered else labels
    model = clone(pipeline).fit(texts, container([-1] * 54 + labels[54:]))
    assert model.classes_.tolist() == sorted(set(labels))
    assert model.score(texts, labels) > 0.9


@each_pipeline
@pytest.mark.parametrize(("unlabeled", "folds"), [(-1, KFold(3)), ("-1", 3)])
def test_a_grid_search_scores_only_the_labeled_rows(tickets, pipeline, unlabeled, folds):
    texts, labels = tickets(72)
    y = np.array([label if at % 4 == 0 else unlabeled for at, label in enumerate(labels)], object)
    search = GridSearchCV(pipeline, {"countvectorizer__binary": [False, True]}, cv=folds)
    assert search.fit(texts, y).best_score_ > 0.9


@pytest.mark.parametrize("estimator", [NoisyOrNeighbors(), EMNaiveBayes(), SULU()])
def test_no_label_at_all_is_named(estimator):
    with pytest.raises(ValueError, match="Every row's label is -1"):
        estimator.fit(np.eye(3), [-1, -1, -1])


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (LogEntropy, "norm", "l3"),
        (LSI, "n_components", 0),
        (NoisyOrNeighbors, "n_neighbors", 0),
        (EMNaiveBayes, "unlabeled_weight", 2),
        (EMNaiveBayes, "document_length", 0),
        (SULU, "metric", "euclidean"),
        (SULU, "synthesis_rate", 50),
    ],
)
def test_a_bad_parameter_is_named(kind, name, value):
    with pytest.raises(ValueError, match=name):
        kind(**{name: value}).fit(np.eye(3), [0, 1, -1])
