"""Named regions of a map, and the words that tell a set of texts from the rest."""

from textwrap import wrap

import numpy as np
from scipy.special import xlogy
from sklearn.cluster import KMeans

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.records import record
from semisup_core.space.space import Space
from semisup_core.space.text.languages import stop_words_of
from semisup_core.space.text.words import is_informative
from semisup_core.themes.naming import namer_of

REGIONS_BY_ZOOM = (24, 90, 320)
TEXTS_PER_REGION = 8
SAMPLE = 20_000
LINE = 20


@record
class Region:
    x: float
    y: float
    words: tuple[str, ...]
    """Its name, in a line or two."""
    level: int
    """0 for the broad regions, and more for the finer ones that zooming in reveals."""


def distinctive_words(space: Space, rows: Ints, n: int) -> list[str]:
    """Return the `n` words that are most over-represented in these rows, the highest first.

    A word scores p log(p / q), where p is the share of the rows that use it and q is that share
    among all examples. So it must be both common here and rare elsewhere.
    """
    overall, readable = _usage(space)
    here = np.bincount(space.texts[space.terms][rows].indices, minlength=len(overall))
    columns = np.flatnonzero(readable & (here >= (2 if len(rows) != 1 else 1)))
    shares = here[columns] / len(rows)
    # One example more than there are, so that the whole corpus still has its commonest words.
    scores = xlogy(shares, shares * (space.n_examples + 1) / np.maximum(overall[columns], 1))
    best = np.argsort(-scores, kind="stable")[:n]
    return [space.terms.spellings[column] for column in columns[best[scores[best] > 0]].tolist()]


def find_regions(space: Space, places: Floats, rows: Ints, seed: int = 0) -> tuple[Region, ...]:
    """Return the named k-means clusters of the places of `rows` at each zoom, largest first."""
    rows = np.random.default_rng(seed).permutation(rows)[:SAMPLE]
    at_most = min(len(rows) // TEXTS_PER_REGION, len(np.unique(places[rows], axis=0)))
    if not (at_most and space.has_words):
        return ()
    namer, regions = namer_of(space, rows), []
    for level, k in enumerate(sorted({min(k, at_most) for k in REGIONS_BY_ZOOM})):
        means = KMeans(k, n_init=1, max_iter=15, random_state=seed).fit(places[rows[: 100 * k]])
        parts = means.predict(places[rows])
        groups = sorted((np.flatnonzero(parts == at) for at in range(k)), key=len, reverse=True)
        groups = [group for group in groups if len(group) > 1]
        for group, name in zip(groups, namer.names(groups, broad=True), strict=True):
            x, y = np.median(places[rows[group]], axis=0).tolist()
            regions += (
                [Region(x, y, (*wrap(name, LINE, max_lines=2, placeholder="…"),), level)]
                if name
                else []
            )
    return tuple(regions)


def readable_terms(space: Space) -> Bools:
    """Return which terms say something alone: not stop words, numbers or single letters."""
    return _usage(space)[1]


def _usage(space: Space) -> tuple[Ints, Bools]:
    """Return how many examples use each term, and whether it is readable."""

    def count() -> tuple[Ints, Bools]:
        counts, terms = space.texts[space.terms], space.terms
        in_examples = counts.indices[: counts.indptr[space.n_examples]]
        stop_words = stop_words_of(terms.language)
        readable = [word not in stop_words and is_informative(word) for word in terms.spellings]
        return np.bincount(in_examples, minlength=len(readable)), np.array(readable, bool)

    return space.memo.get("usage", count)
