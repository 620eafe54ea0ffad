"""The mathematics of `auto`, each part against an answer worked out another way."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.linear_model import Ridge as PrimalRidge

from semisup_core.methods.auto.fit import choose_blend
from semisup_core.methods.auto.parameters import DEFAULTS, Parameters
from semisup_core.methods.auto.ridge import (
    Ridge,
    Weights,
    choose_weights,
    held_out_loss,
    inner_products,
)
from semisup_core.methods.auto.self_training import class_sizes, clear_skew, weight_of_a_label
from semisup_core.methods.auto.training_set import TrainingSet, rows_of

WEIGHTS = Weights({"topics": 0.7, "words": 1.3}, noise=0.4)


def random_set(seed, n=36):
    """Three classes, which show in the topics and not in the words."""
    rng = np.random.default_rng(seed)
    classes = np.arange(n) % 3
    views = {
        "topics": np.eye(5)[classes] * 0.8 + rng.normal(0, 0.25, (n, 5)),
        "words": sparse.random_array((n, 20), density=0.2, format="csr", rng=rng),
    }
    return TrainingSet(views, classes, rng.choice([0.25, 1.0], n), n, 3)


def scikit_learns_scores(train, taught, asked):
    blocks = [train.views["topics"] * 0.7**0.5, train.views["words"].toarray() * 1.3**0.5]
    columns = np.hstack([*blocks, np.ones((len(train), 1))])
    model = PrimalRidge(alpha=0.4, fit_intercept=False)
    model.fit(columns[taught], train.targets[taught], sample_weight=train.sample_weights[taught])
    return model.predict(columns[asked])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("exact_up_to", "tolerance"), [(100, 1e-5), (10, 0.05)])
def test_the_ridge_is_scikit_learns(seed, exact_up_to, tolerance):
    train = random_set(seed)
    train = replace(train, params=Parameters(exact_up_to=exact_up_to))
    fitted, rows = Ridge(train, WEIGHTS), np.arange(len(train))
    expected = scikit_learns_scores(train, rows, rows)
    np.testing.assert_allclose(fitted.scorer()(train.views), expected, atol=tolerance)

    hidden, rest = rows[::4], np.delete(rows, np.s_[::4])
    found = fitted.scorer_without(hidden)(rows_of(train.views, hidden))
    np.testing.assert_allclose(found, scikit_learns_scores(train, rest, hidden), atol=tolerance)


def test_thousands_of_much_alike_rows_are_solved_in_full():
    rng, n = np.random.default_rng(0), 3_000
    topics = rng.normal(size=(n, 300)) * np.geomspace(10, 0.01, 300)
    words = sparse.random_array((n, 20), density=0.2, format="csr", rng=rng)
    views = {"topics": topics.astype(np.float32), "words": words.astype(np.float32)}
    train = TrainingSet(views, topics[:, -3:].argmax(axis=1), np.ones(n, np.float32), n, 3)
    expected = scikit_learns_scores(train, np.arange(n), np.arange(n))
    np.testing.assert_allclose(Ridge(train, WEIGHTS).scorer()(views), expected, atol=0.05)


def test_held_out_scores_are_those_of_fitting_again_without_each_row():
    train = random_set(0)
    rows = np.arange(len(train))
    expected = [scikit_learns_scores(train, np.delete(rows, row), [row])[0] for row in rows]
    np.testing.assert_allclose(Ridge(train, WEIGHTS).held_out_scores(), expected, atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_the_held_out_loss_has_the_gradient_that_it_reports(seed):
    train = random_set(seed)
    kernels = np.array([inner_products(view, view) for view in train.views.values()])
    logs = np.random.default_rng(seed).normal(0, 0.5, 4)
    expected = approx_fprime(logs, lambda at: held_out_loss(at, kernels, train)[0], 1e-6)
    np.testing.assert_allclose(held_out_loss(logs, kernels, train)[1], expected, atol=1e-3)


def test_the_view_that_predicts_the_labels_counts_for_more():
    train = random_set(0, n=150)
    topics, words = train.views.values()
    swapped = TrainingSet(
        {"topics": words, "words": topics}, train.classes, train.sample_weights, 150, 3
    )
    usual, other = choose_weights(train).views, choose_weights(swapped).views
    assert usual["topics"] > usual["words"]
    assert other["words"] > other["topics"]


def test_the_blend_recovers_the_multipliers_that_made_the_labels():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(2, 5_000, 4))
    chances = softmax(2 * scores[0] + 0.5 * scores[1], axis=1)
    classes = rng.multinomial(1, chances).argmax(axis=1)
    found = choose_blend(scores, classes, np.ones(len(classes)), prior=(1, 1))
    assert found == pytest.approx([2, 0.5], abs=0.1)


def test_class_sizes_follow_the_corpus_as_far_as_the_labels_can_be_believed():
    scores = np.eye(3)[np.repeat([0, 1, 2], [700, 200, 100])]

    def sizes(per_class):
        n = 3 * per_class
        return class_sizes(TrainingSet({}, np.arange(n) % 3, np.ones(n), n, 3), scores)

    assert sizes(20).sum() == pytest.approx(1)
    np.testing.assert_allclose(sizes(20), [0.7, 0.2, 0.1], atol=0.12)
    assert 1 / 3 < sizes(1)[0] < sizes(20)[0]


def test_many_labels_give_way_only_to_background():
    train = TrainingSet({}, np.arange(50) % 2, np.ones(50), 50, 2)
    assert weight_of_a_label(train, np.ones(300, bool)) == 8
    assert weight_of_a_label(train, np.arange(300) < 100) == 3  # Together half of the 300.
    assert weight_of_a_label(train, np.arange(300) < 299) == pytest.approx(8 - 5 / 15)


@pytest.mark.parametrize(("coverage", "left"), [(0, 1), (0.25, 1), (0.375, 0.5), (0.5, 0), (1, 0)])
def test_skew_fades_as_labels_cover_the_corpus(coverage, left):
    sizes = softmax([1.0, 0.1, -1.1])  # The error of 0.4 explains all of the second.
    assert clear_skew(sizes, coverage, DEFAULTS) == pytest.approx(left * np.array([0.6, 0, -0.7]))
