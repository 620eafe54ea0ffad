"""Laying vectors out in a plane, so that similar ones lie close.

Both layouts arrange a few anchors and place everything else by them, so that their cost is
linear in the corpus. Both depend only on the vectors and the seed.
"""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.extmath import randomized_svd

from semisup_core.arrays import Floats, Ints
from semisup_core.map.compiling import sole_use_of_umap
from semisup_core.progress import Progress, silent
from semisup_core.space.lsi import Projection
from semisup_core.space.matrices import unit_rows
from semisup_core.space.views import Texts

QUICK_ANCHORS = 80
QUICK_SAMPLE = 3_000
UMAP_ANCHORS = 10_000
UMAP_NEIGHBOURS = 15
UMAP_NEEDS = 50
"""Distinct vectors, below which the quick layout has an anchor for each and UMAP adds nothing."""
VOTERS = 5
"""The nearest anchors that decide where a vector goes."""
BATCH = 20_000
HALF_SIDES = (1.5, 1.0)
"""Of the box that a layout is stretched to fill: screens are wider than they are tall."""
ISLAND = (1.8, -0.75)
"""Where vectors of zeros go, outside that box."""
BROAD_FACTORS = 5


def map_vectors(texts: Texts, projection: Projection) -> Floats:
    """Return texts in an LSI space, with more weight on its broad factors and less on stop words.

    A plane has no room for fine distinctions, and unweighted, they scatter each subject over it.
    """
    by_term = projection.weighted.terms.damping()
    by_factor = (np.arange(projection.term_vectors.shape[1]) + BROAD_FACTORS) ** -0.5
    term_vectors = (by_term[:, None] * projection.term_vectors * by_factor).astype(np.float32)
    vectors: Floats = texts[projection.weighted] @ term_vectors
    if projection.columns:
        vectors += texts[projection.columns] @ projection.column_vectors * by_factor
    return vectors


def quick_places(vectors: Floats, n_examples: int, seed: int = 0) -> Floats:
    """Return rough places: t-SNE of k-means centres, with each vector near its own centre."""

    def arrange(units: Floats, distinct: Ints) -> Floats:
        return _around_centres(units, units[distinct[:QUICK_SAMPLE]], seed)

    return _lay_out(vectors, n_examples, seed, arrange)


def umap_places(
    vectors: Floats, n_examples: int, seed: int = 0, progress: Progress = silent
) -> Floats:
    """Return UMAP's places. It starts from the quick ones, and so keeps roughly their bearings."""

    def arrange(units: Floats, distinct: Ints) -> Floats:
        start = _around_centres(units, units[distinct[:QUICK_SAMPLE]], seed)
        if len(distinct) < UMAP_NEEDS:
            return start
        anchors = distinct[:UMAP_ANCHORS]
        progress("Starting UMAP (minutes, the first time)", 0.1)
        with sole_use_of_umap():
            anchor_places = _umap(units[anchors], start[anchors], seed, progress)
        places = np.empty_like(start)
        places[anchors] = anchor_places
        rest = np.setdiff1d(np.arange(len(units)), anchors)
        for at in range(0, len(rest), BATCH):
            progress("Placing the other texts on the map", at / len(rest))
            batch = rest[at : at + BATCH]
            places[batch] = _among_anchors(units[batch], units[anchors], anchor_places)
        # Texts with the same nearest anchors would hide each other.
        spacing = anchor_places.std() / np.sqrt(len(anchors))
        places[rest] += np.random.default_rng(seed).normal(0, 0.6 * spacing, (len(rest), 2))
        return places

    return _lay_out(vectors, n_examples, seed, arrange)


def _lay_out(
    vectors: Floats, n_examples: int, seed: int, arrange: Callable[[Floats, Ints], Floats]
) -> Floats:
    """Return each vector's place. `arrange` gets unit vectors, and the possible anchors shuffled.

    Only the first `n_examples` may, so hiding the others leaves no holes in the map.
    """
    rng = np.random.default_rng(seed)
    known = np.asarray(vectors.any(axis=1))
    units = unit_rows(vectors[known].astype(np.float32, copy=False))
    n_known_examples = int(known[:n_examples].sum())
    places = np.zeros((len(vectors), 2), np.float32)
    if n_known_examples:
        # Repeats would fill each other's neighbourhoods, and drift off as specks.
        directions = rng.normal(size=(2, units.shape[1]))
        # A matrix product would first copy all the vectors into double precision.
        fingerprints = np.einsum("td,kd->tk", units[:n_known_examples], directions)
        distinct = np.unique(fingerprints.round(4) @ [1, 1j], return_index=True)[1]
        places[known] = _stretched(arrange(units, rng.permutation(np.sort(distinct))))
    else:
        known[:] = False
    places[~known] = ISLAND + _disc(int((~known).sum())) * (0.03 + 0.2 * np.sqrt((~known).mean()))
    return places


def _around_centres(units: Floats, sample: Floats, seed: int) -> Floats:
    centres = sample
    if len(sample) > QUICK_ANCHORS:
        means = KMeans(QUICK_ANCHORS, n_init=1, max_iter=10, random_state=seed).fit(sample)
        centres = unit_rows(means.cluster_centers_)
    centre_places = _arrange_centres(centres, seed)
    closest, distances = _nearest(units, centres, min(3, len(centres)))
    weights = np.exp(-8 * distances)
    weights /= weights.sum(axis=1, keepdims=True)
    places: Floats = np.einsum("nk,nkd->nd", weights, centre_places[closest])
    # Spread by a projection of each vector, and not by chance, so that alike stay together.
    directions = np.random.default_rng(seed).normal(size=(units.shape[1], 2)).astype(np.float32)
    offsets = units @ directions - (centres @ directions)[closest[:, 0]]
    scale = 0.6 / np.sqrt(len(centres))
    places += scale * (offsets + 0.15 * _disc(len(units), shuffle=seed))
    return places


def _arrange_centres(centres: Floats, seed: int) -> Floats:
    if len(centres) <= 3:
        return _disc(len(centres))
    centred = centres - centres.mean(axis=0)
    start = np.zeros((len(centres), 2), np.float32)
    leading = randomized_svd(centred, 2, random_state=seed)[0]
    start[:, : leading.shape[1]] = 1e-4 * leading
    distances = np.maximum(1 - centres @ centres.T, 0)
    perplexity = min(8, (len(centres) - 1) / 2)
    tsne = TSNE(perplexity=perplexity, metric="precomputed", init=start, method="exact")
    places: Floats = tsne.set_params(max_iter=400, learning_rate=5).fit_transform(distances)
    return places / (places.std() or 1)


def _umap(units: Floats, start: Floats, seed: int, progress: Progress) -> Floats:
    # Importing umap compiles code for seconds or minutes, so only the worker may do it.
    from umap import UMAP

    progress("Drawing the finer map", 0.4)
    umap = UMAP(
        UMAP_NEIGHBOURS,
        metric="cosine",
        precomputed_knn=_nearest(units, units, UMAP_NEIGHBOURS),
        init=start,
        min_dist=0.5,
        n_epochs=200,
        random_state=seed,
        compatibility_layout=False,
    )
    with warnings.catch_warnings():
        # It warns that it cannot place new points without a search index, which it needn't.
        warnings.simplefilter("ignore", UserWarning)
        places: Floats = umap.fit_transform(units)
    return places


def _among_anchors(units: Floats, anchors: Floats, anchor_places: Floats) -> Floats:
    """Return places amid the nearest anchors that lie together, and so not between clusters."""
    closest, _ = _nearest(units, anchors, VOTERS)
    around = anchor_places[closest]
    gaps = np.linalg.norm(around[:, :, None] - around[:, None], axis=3)
    # The most central of them, and the two that lie nearest to it.
    central = gaps[np.arange(len(units)), gaps.sum(axis=2).argmin(axis=1)]
    agreeing = np.take_along_axis(around, central.argsort(axis=1)[:, :3, None], axis=1)
    places: Floats = agreeing.mean(axis=1)
    return places


def _nearest(units: Floats, anchors: Floats, k: int) -> tuple[Ints, Floats]:
    """Return each unit vector's nearest anchors in order, and their cosine distances."""
    chords, rows = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(anchors).kneighbors(units)
    return rows.astype(np.int32), (chords**2 / 2).astype(np.float32)


def _stretched(places: Floats) -> Floats:
    low, high = places.min(axis=0), places.max(axis=0)
    stretched: Floats = (2 * places - low - high) / np.where(high > low, high - low, 1) * HALF_SIDES
    return stretched


def _disc(n: int, shuffle: int | None = None) -> Floats:
    """Return `n` places spread evenly over the unit disc, as a sunflower's seeds are."""
    steps = np.arange(n) if shuffle is None else np.random.default_rng(shuffle).permutation(n)
    radii, angles = np.sqrt((steps + 0.5) / max(n, 1)), steps * np.pi * (3 - np.sqrt(5))
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]).astype(np.float32)
