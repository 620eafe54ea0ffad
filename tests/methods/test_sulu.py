import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from semisup_core import SULU
from semisup_core.methods.sulu import Network
from semisup_core.methods.synthesis import Neighbourhoods


def table_1(distances, y, seed, size):
    """The paper's SYNTHESIZE, line by line."""
    members, labeled = [], np.flatnonzero(y != -1)
    for c in np.argsort(distances[seed])[:size]:
        if y[c] != -1 and y[c] != y[seed]:
            return members, "other-class", c, c
        if y[c] == -1:
            cc = labeled[distances[c, labeled].argmin()]
            if y[cc] != y[seed]:
                return members, "border", c, cc
        members.append(c)
    return members, "size", None, None


def scattered(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(80, 3)), rng.permutation(np.r_[np.arange(20) % 2, np.full(60, -1)])


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
@pytest.mark.parametrize("seed", range(3))
def test_synthesis_is_table_1(container, seed):
    X, y = scattered(seed)
    neighbourhoods = Neighbourhoods(container(X), y, 8, "cosine")
    sizes = neighbourhoods.draw_sizes(1, np.random.default_rng(seed))
    examples, centroids = neighbourhoods.describe(sizes), neighbourhoods.averaging(sizes) @ X
    for found, centroid, size in zip(examples, centroids, sizes, strict=True):
        expected = table_1(cdist(X, X, "cosine"), y, found.seed, size)
        assert (list(found.members), found.rule, found.stopped_by, found.rival) == expected
        np.testing.assert_allclose(centroid, X[expected[0]].mean(axis=0))
    assert {example.rule for example in examples} == {"size", "other-class", "border"}


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_mismatch_counts_the_features_that_differ(container):
    X = np.random.default_rng(0).choice([0, 0, 1, -7, 2.5], (40, 12))
    rows = Neighbourhoods(container(X), np.zeros(40, int), 10, "mismatch").rows
    mismatches = cdist(X, X, "hamming")
    assert np.array_equal(np.take_along_axis(mismatches, rows, 1), np.sort(mismatches)[:, :10])


def test_a_seed_comes_first_among_its_copies():
    rows = Neighbourhoods(np.ones((6, 2)), np.zeros(6, int), 3, "cosine").rows
    assert rows[:, 0].tolist() == list(range(6))
    assert all(len(set(row)) == 3 for row in rows)


def test_examples_are_synthesized_at_the_rate_with_fresh_sizes():
    X, _ = scattered(0)
    model = SULU(max_neighbors=5, synthesis_rate=0.25, min_epochs=20).fit(X, np.zeros(80))
    examples = [example for epoch in range(20) for example in model.synthetic_examples(epoch)]
    assert len(examples) / (20 * 80) == pytest.approx(0.25, abs=0.04)
    assert {len(example.members) for example in examples} == {2, 3, 4, 5}
    assert len({(example.seed, example.members) for example in examples}) > 2 * 80
    assert SULU(synthesis_rate=0, max_epochs=1).fit(X, np.zeros(80)).synthetic_examples() == []


def test_a_word_seen_only_in_unlabeled_rows_takes_its_neighbours_class():
    X = [[1, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1]]
    queries, y = np.eye(4)[2:], [0, 1, -1, -1]
    assert SULU().fit(X, y).predict_proba(queries).diagonal().min() > 0.65
    assert SULU(synthesis_rate=0).fit(X, y).predict_proba(queries).max() < 0.6


@pytest.mark.parametrize("accuracy", [0.8, 0.995])
def test_the_papers_rule_stops_at_the_first_epoch_that_is_accurate_enough(accuracy):
    X, y = np.random.default_rng(0).normal(size=(40, 60)), np.arange(40) % 4
    model = SULU(stop_accuracy=accuracy, min_epochs=1, learning_rate=0.3).fit(X, y)
    *earlier, last = model.accuracy_curve_
    assert max(earlier) < accuracy <= last


def test_only_a_hidden_layer_learns_exclusive_or():
    X, y = np.array([[-1, -1], [1, 1], [-1, 1], [1, -1]]), [0, 0, 1, 1]
    settings = {"synthesis_rate": 0, "stop_accuracy": 1, "learning_rate": 0.3, "max_epochs": 500}
    assert SULU(n_hidden=8, **settings).fit(X, y).score(X, y) == 1
    assert SULU(**settings).fit(X, y).score(X, y) < 1


@pytest.mark.parametrize("n_hidden", [0, 3])
def test_a_step_follows_the_numerical_gradient(n_hidden):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(5, 4)), np.arange(5) % 3
    network = Network(X, n_hidden, 3, rng)
    gradients = [np.zeros_like(weights) for weights in network.weights]
    for weights, gradient in zip(network.weights, gradients, strict=True):
        for cell in np.ndindex(weights.shape):
            for sign in (1, -1):
                weights[cell] += sign * 1e-6
                gradient[cell] -= sign * np.log(network.predict_proba(X)[range(5), y]).sum()
                weights[cell] -= sign * 1e-6
    before = [weights.copy() for weights in network.weights]
    network.train(X, y, learning_rate=1, batch_size=5)
    for old, new, gradient in zip(before, network.weights, gradients, strict=True):
        step = old - new
        expected = gradient / np.linalg.norm(gradient)
        np.testing.assert_allclose(step / np.linalg.norm(step), expected, atol=1e-6)


@pytest.mark.parametrize("settings", [{}, {"batch_size": 6}, {"n_hidden": 4}])
def test_a_seed_fixes_the_result_whatever_the_container_or_unit(settings):
    X, y = scattered(0)
    X = np.hstack([X, np.eye(80)[:, :10]])

    def probabilities(rows, seed=1):
        return SULU(max_epochs=4, random_state=seed, **settings).fit(rows, y).predict_proba(rows)

    assert np.array_equal(probabilities(X), probabilities(X))
    np.testing.assert_allclose(probabilities(sparse.csr_array(1000 * X)), probabilities(X))
    assert not np.allclose(probabilities(X, seed=2), probabilities(X))
