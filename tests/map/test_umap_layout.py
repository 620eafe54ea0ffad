from inspect import isfunction

import numpy as np
import pytest
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier

from semisup_core.map import umap_layout as layout
from semisup_core.map.umap_layout import quick_places, umap_places


def clusters(n, n_clusters=6, seed=0):
    rng = np.random.default_rng(seed)
    members = rng.integers(n_clusters, size=n)
    centres = rng.normal(size=(n_clusters, 30))
    return (centres[members] + 0.5 * rng.normal(size=(n, 30))).astype(np.float32), members


def agreement(places, members, n_first):
    """How often the later places lie nearest to an earlier place of their own cluster."""
    nearest = KNeighborsClassifier(1).fit(places[:n_first], members[:n_first])
    return nearest.score(places[n_first:], members[n_first:])


@pytest.fixture
def lazily_compiled_umap(monkeypatch):
    """Importing UMAP compiles each function that has a signature, for minutes. Few are called."""
    import numba

    def without_signature(function=None, njit=numba.njit, **options):
        return njit(function, **options) if isfunction(function) else njit(**options)

    monkeypatch.setattr(numba, "njit", without_signature)


@pytest.mark.usefixtures("lazily_compiled_umap")
def test_umap_repeats_under_a_seed_and_keeps_neighbours_together(monkeypatch):
    monkeypatch.setattr(layout, "UMAP_ANCHORS", 250)
    vectors, members = clusters(500)
    steps = []
    places = umap_places(vectors, 400, progress=lambda step, done: steps.append(step))

    assert np.array_equal(places, umap_places(vectors, 400))
    assert not np.allclose(places, umap_places(vectors, 400, seed=1), atol=0.01)
    assert agreement(places, members, 400) == 1
    kept, roughly_kept = (
        trustworthiness(vectors, each, metric="cosine")
        for each in (places, quick_places(vectors, 400))
    )
    assert kept > max(0.93, roughly_kept)
    assert "Placing the other texts on the map" in steps


def test_the_quick_layout_repeats_and_keeps_clusters_apart():
    vectors, members = clusters(600)
    places = quick_places(vectors, 500)
    assert np.array_equal(places, quick_places(vectors, 500))
    assert agreement(places, members, 500) > 0.95
    assert np.abs(places).max(axis=0) == pytest.approx(layout.HALF_SIDES)


def test_only_direction_counts():
    vectors, _ = clusters(40)
    lengths = 2.0 ** np.arange(-20, 20, dtype=np.float32)[:, None]
    assert np.array_equal(quick_places(vectors, 40), quick_places(vectors * lengths, 40))


def test_vectors_of_zeros_lie_apart_from_the_rest_and_from_each_other():
    vectors, _ = clusters(40)
    vectors[::2] = 0
    places = quick_places(vectors, 40)
    assert places[::2, 0].min() > places[1::2, 0].max()
    assert len(np.unique(places, axis=0)) == 40


@pytest.mark.parametrize("lay_out", [quick_places, umap_places])
@pytest.mark.parametrize(
    "vectors",
    [
        *(np.eye(n, 5) + 0.1 for n in range(1, 6)),
        np.ones((200, 3)),
        np.zeros((4, 2)),
        np.array([[0.0, 0.0], [0.0, 0.0], [1.0, 0.0]]),
        np.arange(1.0, 9.0)[:, None],
    ],
)
def test_tiny_and_repetitive_corpora_get_a_place_for_each_text(lay_out, vectors):
    places = lay_out(vectors, max(len(vectors) - 1, 1))
    assert np.isfinite(places).all()
    assert np.unique(places, axis=0).shape == (len(vectors), 2)
