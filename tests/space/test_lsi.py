from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from semisup_core import LSI, LogEntropy
from semisup_core.space.lsi import fit_projection
from semisup_core.space.matrices import truncated_svd
from semisup_core.space.text.patterns import fit_patterns
from semisup_core.space.text.terms import fit_terms
from semisup_core.space.views import Texts


def test_log_entropy_of_a_case_worked_by_hand():
    # Spread evenly, in one document, split 3 to 1, and never seen.
    counts = np.array([[2, 5, 3, 0], [2, 0, 1, 0]])
    weights = [0, 1, 1 + 0.75 * np.log2(0.75) + 0.25 * np.log2(0.25), 0]
    model = LogEntropy(norm=None).fit(counts)
    np.testing.assert_allclose(model.weights_, weights)
    np.testing.assert_allclose(model.transform(counts), np.log1p(counts) * weights)


def test_a_row_of_weightless_terms_stays_zero_when_rows_are_scaled():
    counts = sparse.csr_array([[3, 1], [3, 0], [3, 0]])
    assert LogEntropy().fit_transform(counts).toarray().tolist() == [[0, 1], [0, 0], [0, 0]]


@pytest.mark.parametrize("shape", [(30, 12), (12, 30)])
@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_lsi_is_the_dense_svd_and_folds_rows_in(shape, container):
    rng = np.random.default_rng(0)
    X, new = rng.random(shape), rng.random((4, shape[1]))
    _, values, vectors = np.linalg.svd(X)
    model = LSI(5).fit(container(X))
    np.testing.assert_allclose(model.singular_values_, values[:5])
    np.testing.assert_allclose(abs(model.transform(container(new))), abs(new @ vectors[:5].T))


@pytest.mark.parametrize("shape", [(900, 650), (650, 900)])
def test_the_randomized_svd_keeps_the_energy_and_repeats(shape):
    rng = np.random.default_rng(0)
    X = sparse.random_array(shape, density=0.02, rng=rng, dtype=np.float32, format="csr")
    X = X @ sparse.diags_array(np.arange(1, shape[1] + 1, dtype=np.float32) ** -0.3)
    values, vectors = truncated_svd(X, 40)
    exact = np.linalg.svd(X.toarray(), compute_uv=False)[:40]
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(40), atol=1e-3)
    assert np.square(X @ vectors).sum() > 0.97 * np.square(exact).sum()
    np.testing.assert_allclose(values[:3], exact[:3], rtol=0.01)
    assert np.array_equal(vectors, truncated_svd(X, 40)[1])


@pytest.mark.parametrize("shape", [(9, 8), (700, 800), (800, 700)])
@pytest.mark.parametrize("rank", [0, 3])
def test_factors_beyond_the_rank_are_zero(shape, rank):
    rng = np.random.default_rng(0)
    X = (rng.random((shape[0], rank)) @ rng.random((rank, shape[1]))).astype(np.float32).round(9)
    values, vectors = truncated_svd(X[np.arange(shape[0]) % 3], 10)
    assert np.count_nonzero(values) == rank
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=0), np.arange(10) < rank, atol=1e-3)


def test_the_default_factors_shrink_with_the_corpus():
    rng = np.random.default_rng(0)
    assert LSI().fit_transform(rng.random((14, 60))).shape == (14, 7)
    assert LSI().fit_transform(rng.random((300, 250))).shape == (300, 100)


def test_the_views_are_the_estimators(tickets):
    texts, _ = tickets(40)
    terms, counts = fit_terms(texts)
    projection, _ = fit_projection(terms, counts, 8)
    expected = LSI(3).fit_transform(LogEntropy().fit_transform(counts))
    np.testing.assert_allclose(
        Texts(texts)[replace(projection, term_vectors=projection.term_vectors[:, :3])],
        expected,
        atol=1e-5,
    )


def test_spellings_kept_by_word_are_the_tfidf_of_each_texts_runs():
    strings = ["banana bandana", "band band stand", "", "a bandstand", "banana", "zzz"]
    texts = Texts(strings)
    view = fit_patterns("spellings", texts, "english")
    padded = [[f" {word} " for word in text.split()] for text in strings]
    runs = [
        [w[at : at + n] for w in words for n in (3, 4, 5) for at in range(len(w) - n + 1)]
        for words in padded
    ]
    tfidf = TfidfVectorizer(analyzer=list, sublinear_tf=True, smooth_idf=False)
    expected = tfidf.fit_transform(runs).toarray()
    assert view.patterns == tuple(tfidf.get_feature_names_out())
    for rows in (texts[view], Texts(strings)[view]):
        np.testing.assert_allclose(rows @ np.eye(rows.shape[1]), expected, atol=1e-6)
        np.testing.assert_allclose(rows.T @ np.eye(len(strings)), expected.T, atol=1e-6)
