import numpy as np
import pytest
from scipy import sparse

from semisup_core import NoisyOrNeighbors


def at_cosines(*cosines):
    """Rows with these cosines to (1, 0)."""
    return np.array([[cosine, np.sqrt(1 - cosine**2)] for cosine in cosines])


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_the_vote_worked_by_hand(container):
    X, y = container(3 * at_cosines(0.7, 0.6, 0.5, -0.9, 1.0)), [0, 1, 1, 0, -1]
    query = container([[2.0, 0]])
    model = NoisyOrNeighbors().fit(X, y)
    np.testing.assert_allclose(model.noisy_or(query), [[0.7, 1 - 0.4 * 0.5]], rtol=1e-6)
    assert model.predict(query) == [1]
    np.testing.assert_allclose(NoisyOrNeighbors(2).fit(X, y).noisy_or(query), [[0.7, 0.6]], 1e-6)


def test_scores_that_round_to_one_are_still_told_apart():
    model = NoisyOrNeighbors().fit(at_cosines(*[0.999] * 29), [0] * 14 + [1] * 15)
    assert model.noisy_or([[1, 0]]).tolist() == [[1, 1]]
    np.testing.assert_allclose(model.predict_proba([[1, 0]]), [[14 / 29, 15 / 29]])


def test_ties_for_the_last_place_all_vote():
    model = NoisyOrNeighbors(1).fit(at_cosines(0.5, 0.5, 0.5, 0.4), [0, 1, 1, 0])
    np.testing.assert_allclose(model.noisy_or([[1, 0]]), [[0.5, 0.75]], rtol=1e-6)


def test_a_row_like_no_other_leaves_the_classes_level():
    model = NoisyOrNeighbors().fit(np.eye(3)[:2], [0, 1])
    assert model.predict_proba([[0, 0, 1], [0, 0, 0]]).tolist() == [[0.5, 0.5]] * 2
