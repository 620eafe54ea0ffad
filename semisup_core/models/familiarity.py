"""How like the known classes a text is, from 0 to 1.

Three signs are added up: how far its best class leads the rest, how near it lies to that class's
typical texts, and how much of its wording the corpus has. The sum is scaled so that half of the
project's own texts score over 0.5, and one in twenty under `UNFAMILIAR`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from semisup_core.arrays import Bools, Floats, Ints, Matrix
from semisup_core.methods.auto.model import Auto
from semisup_core.methods.auto.training_set import centred
from semisup_core.methods.training import Predictor
from semisup_core.records import record
from semisup_core.space.matrices import unit_rows
from semisup_core.space.text.weighting import Weighted
from semisup_core.space.views import Texts, View

UNFAMILIAR = 0.05
DOUBTFUL = 0.25
"""New topics are sought under this. Few of a topic's texts are lower than the oddest usual ones."""
LEAD_WEIGHT, WORDING_WEIGHT = 1.5, 0.6
"""Beside 1 for the likeness in each view. Each sign is first scaled to a spread of 1."""
LEAST_SPREAD = 0.05
MAX_REFERENCE = 3_000
ENOUGH_UNLABELED = 50
"""With fewer, the labeled texts set the scale, and their lead says nothing of a new text's."""


@record
class Familiarity:
    views: tuple[View[Any], ...]
    prototypes: tuple[Matrix, ...]
    """For each view, a unit row for each class: the mean of its typical texts."""
    words: Weighted | None
    weights: Floats
    intercept: float

    def of(self, texts: Texts, predictor: Predictor) -> Floats:
        pairs = zip(self.views, self.prototypes, strict=True)
        likeness = [_products(texts[view], rows) for view, rows in pairs]
        signs = _signs(_log_odds(predictor, texts), likeness, self.views, self.words, texts)
        familiarity: Floats = expit(signs @ self.weights + self.intercept)
        # The scale is the project's own, and in a tiny one a text of nothing known could pass.
        return np.where(np.hstack(likeness).any(axis=1), familiarity, 0)


def fit_familiarity(
    views: Sequence[View[Any]],
    texts: Texts,
    predictor: Predictor,
    given: Floats,
    is_labeled: Bools,
    min_texts: int = 1,
) -> Familiarity:
    """Return the familiarity that some of a corpus's `texts` define.

    `given` has a 1 for each class that a text is labeled with. A class with fewer than `min_texts`
    typical texts gets no prototype.
    """
    scores = _log_odds(predictor, texts)
    members = np.where(is_labeled[:, None], given, _surer_half(scores)).astype(np.float32)
    members *= members.sum(axis=0) >= min_texts
    sums = [sparse.csr_array(members.T) @ texts[view] for view in views]
    words = next((view for view in views if isinstance(view, Weighted)), None)

    has_unlabeled = np.count_nonzero(~is_labeled) >= ENOUGH_UNLABELED
    rows = np.flatnonzero(~is_labeled if has_unlabeled else np.ones_like(is_labeled))
    rows = np.random.default_rng(0).permutation(rows)[:MAX_REFERENCE]
    sample = texts.take(rows)
    likeness = [
        _left_out_cosines(sample[view], total, members[rows])
        for view, total in zip(views, sums, strict=True)
    ]
    common = words and _without_rarest(words, texts, 2)
    signs = _signs(scores[rows], likeness, views, common, sample)

    weights = np.array([LEAD_WEIGHT * has_unlabeled, WORDING_WEIGHT, *[1] * len(views)])
    weights /= np.maximum(signs.std(axis=0), LEAST_SPREAD)
    low, middle = np.quantile(signs @ weights, [UNFAMILIAR, 0.5])
    scale = -logit(UNFAMILIAR) / max(middle - low, 1.0)
    prototypes = tuple(map(unit_rows, sums))
    words = words and _without_rarest(words, texts, 0)
    return Familiarity(tuple(views), prototypes, words, scale * weights, float(-scale * middle))


def _log_odds(predictor: Predictor, texts: Texts) -> Floats:
    """Return the scores less their mean. Those of `auto` say more before they are calibrated."""
    if isinstance(predictor, Auto):
        return centred(predictor.scores(texts))
    return centred(np.log(predictor.predict_proba(texts).astype(np.float64).clip(1e-30)))


def _signs(
    logs: Floats,
    likeness: list[Floats],
    views: Sequence[View[Any]],
    words: Weighted | None,
    texts: Texts,
) -> Floats:
    best = np.arange(len(logs)), logs.argmax(axis=1)
    known, near = _known_share(words, texts), []
    for view, cosines in zip(views, likeness, strict=True):
        lengths = 1.0
        if words and isinstance(view, Weighted):  # An unknown word must not count against it twice.
            lengths = np.sqrt(texts[view] ** 2 @ (words.weights >= 0)).clip(0.1)
        near.append(np.sqrt(cosines[best].clip(0) * known / lengths))
    return np.column_stack([logs[best], known, *near])


def _surer_half(scores: Floats) -> Floats:
    """Return a 1 for each text that is among the surer half of those predicted to be of a class."""
    members = np.zeros_like(scores)
    answers: Ints = scores.argmax(axis=1)
    for column in np.unique(answers).tolist():
        own = scores[answers == column, column]
        members[answers == column, column] = own >= np.median(own)
    return members


def _products(rows: Any, others: Any) -> Floats:
    products: Floats = rows @ (others.T.toarray() if sparse.issparse(others) else others.T)
    return products


def _left_out_cosines(rows: Any, sums: Any, members: Floats) -> Floats:
    """Return each unit row's cosine with each class's sum, as if the row were no part of it."""
    products = _products(rows, sums)
    own = members * (rows * rows).sum(axis=1)[:, None]
    squares = (sums * sums).sum(axis=1) - 2 * members * products + own
    cosines: Floats = (products - own) / np.sqrt(squares.clip(1e-3))
    return cosines


def _known_share(words: Weighted | None, texts: Texts) -> Floats:
    """Return the length of each text's weighted row over what it would be with every word known."""
    if words is None:
        return np.ones(len(texts))
    counts, unknown = texts[words.terms].copy(), words.terms.count_unknown(texts)
    counts.data = np.log1p(counts.data) ** 2
    unknown.data = np.log1p(unknown.data) ** 2
    known = counts @ words.weights.clip(0) ** 2
    shares: Floats = np.sqrt(
        known / (known + counts @ (words.weights < 0) + unknown.sum(axis=1) + 1e-9)
    )
    return shares


def _without_rarest(words: Weighted, texts: Texts, at_most: int) -> Weighted:
    """Return the view with -1 for the terms that the fewest texts have, up to `at_most` of them.

    Those that none has came with a newer file. A text that has one of the others made it known.
    """
    n_texts = np.bincount(texts[words.terms].indices, minlength=len(words.weights))
    rarest = n_texts[n_texts > 0].min(initial=len(texts))
    return replace(words, weights=np.where(n_texts <= min(rarest, at_most), -1, words.weights))
