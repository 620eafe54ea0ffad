"""Sorting some texts into groups, each with the words that tell it from other texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy
from sklearn.cluster import AgglomerativeClustering

from semisup_core.arrays import Floats, Sparse
from semisup_core.space.matrices import truncated_svd, unit_rows
from semisup_core.space.text.languages import stop_words_of
from semisup_core.space.text.terms import fit_terms
from semisup_core.space.text.words import is_informative

MAX_TEXTS = 2_000
MOST_GROUPS, FEWEST_MEMBERS, WORDS, FACTORS = 6, 4, 4, 30
LEAST_LIFT = 10
"""How many times commoner than usual a group's first word must be. Less lets in chance groups."""
DISTANCE = 0.75
"""The mean cosine distance up to which groups are joined. More makes fewer and looser groups."""


@dataclass(frozen=True)
class Group:
    words: tuple[str, ...]
    members: tuple[int, ...]
    """Indexes of the texts, the most typical first."""


def find_groups(texts: Sequence[str], usual: Sequence[str], language: str) -> list[Group]:
    """Return the largest groups among `texts` that share words which `usual` texts seldom have."""
    texts, usual = texts[:MAX_TEXTS], usual[:MAX_TEXTS]
    if len(texts) < FEWEST_MEMBERS:
        return []
    terms, counts = fit_terms([*texts, *usual], language, drop_stop_words=True, min_texts=2)
    stop_words = stop_words_of(terms.language)
    readable = np.array([is_informative(w) and w not in stop_words for w in terms.spellings], bool)
    has = (counts > 0).astype(np.float32)
    here, elsewhere = has[: len(texts)].sum(axis=0), has[len(texts) :].sum(axis=0)
    usual_shares = (elsewhere + 1) / (len(usual) + len(texts))
    lifts = here / len(texts) / usual_shares
    weights = np.log(np.maximum(lifts, 1)) * readable * (here > 1)
    rows = unit_rows((has[: len(texts)] * weights).tocsr())
    worded = np.flatnonzero(rows.sum(axis=1))
    if len(worded) < FEWEST_MEMBERS:
        return []
    points = unit_rows(rows[worded] @ truncated_svd(rows, FACTORS)[1])
    clustering = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=DISTANCE
    )
    clusters = clustering.fit_predict((1 - points @ points.T).clip(0))
    wordings = unit_rows((has[: len(texts)] * readable).tocsr())
    sizes, groups = np.bincount(clusters), []
    for cluster in np.argsort(-sizes, kind="stable")[:MOST_GROUPS].tolist():
        members = worded[clusters == cluster]
        members = members[np.argsort(-_typicality(wordings[members]), kind="stable")]
        n_using = has[members].sum(axis=0)
        shares = n_using / len(members)
        scores = xlogy(shares, shares / usual_shares) * readable * (n_using > 1)
        best = [at for at in np.argsort(-scores, kind="stable")[:WORDS] if scores[at] > 0]
        if best and n_using[best[0]] >= FEWEST_MEMBERS and lifts[best[0]] >= LEAST_LIFT:
            groups.append(Group(tuple(terms.spellings[at] for at in best), (*members.tolist(),)))
    return groups


def _typicality(rows: Sparse) -> Floats:
    """Return each text's likeness to the others, by all its words.

    By the telling words alone, a stray text with just the commonest of them would come first.
    """
    likeness: Floats = rows @ rows.sum(axis=0) - (rows * rows).sum(axis=1)
    return likeness
