import numpy as np
import pytest
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

from semisup_core import EMNaiveBayes
from semisup_core.methods.em import _Corpus


def documents(n, seed, n_labeled):
    rng = np.random.default_rng(seed)
    topics = rng.dirichlet(np.ones(40), 3)
    classes = np.arange(n) % 3
    counts = rng.multinomial(15, topics[classes])
    return counts, classes, np.where(np.arange(n) < n_labeled, classes, -1)


def test_no_weight_on_the_unlabeled_rows_is_scikit_learns_naive_bayes():
    X, _, y = documents(50, 0, n_labeled=10)
    ours = EMNaiveBayes(unlabeled_weight=0, document_length=None).fit(X, y)
    theirs = MultinomialNB(class_prior=np.array([5, 4, 4]) / 13).fit(X[:10], y[:10])
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


@pytest.mark.parametrize("weight", [1, 0.5])
def test_one_round_worked_by_hand(weight):
    model = EMNaiveBayes(unlabeled_weight=weight, document_length=None, max_iter=1)
    model.fit([[1, 0], [0, 1], [2, 0]], [0, 1, -1])
    # The labeled rows give word shares of 2:1 and 1:2, so the third row's odds are 4:1.
    guess = weight * np.array([0.8, 0.2])
    words = np.array([[2, 1], [1, 2]]) + np.outer(guess, [2, 0])
    np.testing.assert_allclose(np.exp(model.feature_log_prob_), words / words.sum(1, keepdims=True))
    np.testing.assert_allclose(np.exp(model.class_log_prior_), (2 + guess) / (4 + weight))


@pytest.mark.parametrize("seed", range(4))
def test_each_round_raises_the_probability_until_the_gain_is_small(seed):
    X, classes, y = documents(300, seed, n_labeled=6)
    model = EMNaiveBayes(max_iter=100).fit(X, y)
    *gains, last = np.diff(model.log_probabilities_)
    assert model.converged_ and min(gains) > 0.05 >= last >= -1e-9
    assert model.score(X, classes) > EMNaiveBayes(max_iter=0).fit(X, y).score(X, classes)
    assert not EMNaiveBayes(max_iter=1).fit(X, y).converged_


def test_a_documents_length_does_not_matter():
    X, _, y = documents(60, 0, n_labeled=6)
    longer = X * np.random.default_rng(0).integers(1, 50, (60, 1))
    first, second = (EMNaiveBayes(document_length=20).fit(rows, y) for rows in (X, longer))
    np.testing.assert_allclose(first.predict_proba(longer), second.predict_proba(X))


@pytest.mark.parametrize("seed", range(3))
def test_leaving_one_out_is_refitting_without_it(seed):
    X, y, _ = documents(24, seed, n_labeled=24)
    X = X[:, :8]
    corpus = _Corpus(sparse.csr_array(X.astype(float)), y, alpha=1)
    model, _ = next(corpus.rounds(0))
    refits = [
        EMNaiveBayes(document_length=None).fit(np.delete(X, at, 0), np.delete(y, at))
        for at in range(24)
    ]
    expected = np.mean([refit.predict(X[[at]]) == y[at] for at, refit in enumerate(refits)])
    assert corpus.left_out_accuracy(model) == pytest.approx(expected)


def test_lambda_falls_when_the_unlabeled_rows_cluster_by_something_else():
    rng = np.random.default_rng(0)
    classes, topics = rng.integers(2, size=(2, 2000))
    of_class, of_topic = np.eye(2)[classes], np.repeat(np.eye(2)[topics], 5, axis=1)
    X = rng.poisson(np.hstack([0.5 + 2 * of_class, of_topic]))
    y = np.where(np.arange(2000) < 100, classes, -1)
    chosen = EMNaiveBayes(unlabeled_weight="auto").fit(X, y)
    assert chosen.unlabeled_weight_ < 1
    assert chosen.score(X, classes) > EMNaiveBayes().fit(X, y).score(X, classes) + 0.2
