"""Ranking the rows by how likely each is to have a rare class.

`auto` is no use here: it takes the classes to be topics of like size, and spreads the rare one
over half the corpus. This is continuous active learning (Cormack and Grossman, 2014) instead: a
linear model for which unread texts stand in as examples of the rest.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.feature_extraction.text import TfidfTransformer

from semisup_core.arrays import Bools, Floats, Ints, Matrix, Sparse
from semisup_core.space.priors import PRIORS, prior_weights
from semisup_core.space.space import Space
from semisup_core.space.text.languages import stems_of
from semisup_core.space.text.words import tally, words_of
from semisup_core.space.views import Texts

LONG_PARTS = {"words": 2.0, "phrases": 1.0, "pairs": 3.0, "topics": 0.15, "meaning": 0.15}
"""Each view's part in the likeness of two texts. Topics and meaning blur what a review's rules
tell apart, since all its abstracts are on one subject."""
SHORT_PARTS = {"words": 2.0, "phrases": 1.5, "pairs": 1.0, "topics": 1.0, "meaning": 1.0}
"""Short texts share few words and fewer pairs, so topics must link them."""
SHORT_TEXT = 50
"""Words in the median text."""
UNTIL_A_FIND = {"topics": 1.0, "meaning": 1.0}
PENALTY = 1.5
RELEVANT_WEIGHT = 10
"""The relevant rows together weigh so many times as much as all the others."""
PRESUMED = 100
"""Unread rows that are presumed irrelevant in one fit. More drown the rows that were read."""
NEAREST_WEIGHT = 0.1
"""What likeness to the nearest find adds. It reaches the small kinds that an average hides."""
MOST_NEAREST, BATCH = 500, 20
MOST_CHARACTERS = 5_000


@dataclass(frozen=True)
class _Block:
    """One view of the rows and of the keywords, with its weight."""

    weight: float
    rows: Matrix
    keywords: Matrix

    def of(self, rows: Ints, with_keywords: bool) -> Any:
        parts = [self.rows[rows], *[self.keywords] * with_keywords]
        return sparse.vstack(parts, "csr") if sparse.issparse(self.rows) else np.vstack(parts)


def relevance(space: Space, read: Ints, is_relevant: Bools, unread: Ints, keywords: str) -> Floats:
    """Return a score for each `unread` row. With no find and no known keyword, all are zero."""
    blocks = _blocks(space, keywords, widened=not is_relevant.any())
    has_keywords = any(abs(block.keywords).sum() > 0 for block in blocks)
    if not len(unread) or not (has_keywords or is_relevant.any()):
        return np.zeros(len(unread))
    # Drawn afresh for each fit, so that no relevant row is held down for long.
    presumed = np.random.default_rng(len(read)).permutation(unread)[
        : min(PRESUMED, len(unread) // 4)
    ]
    examples = [block.of(np.r_[read, presumed], has_keywords) for block in blocks]
    targets = np.r_[is_relevant, np.zeros(len(presumed), bool), np.ones(int(has_keywords), bool)]
    weights = np.array([block.weight for block in blocks], np.float32)
    weights /= weights.sum()

    duals = _ridge_duals(examples, weights, targets)
    linear = np.zeros(len(space.texts))
    for weight, block, rows in zip(weights, blocks, examples, strict=True):
        linear += weight * (block.rows @ (rows.T @ duals))
    scores = _standard(linear[unread])
    if is_relevant.any():
        nearest = _likeness_to_nearest(space, blocks, read[is_relevant][:MOST_NEAREST])
        scores += NEAREST_WEIGHT * _standard(nearest[unread])
    return scores


def _likeness_to_nearest(space: Space, blocks: list[_Block], finds: Ints) -> Floats:
    """Return each row's greatest likeness to a find. The last result spares all but the new."""
    last: list[tuple[Ints, Floats]] = space.memo.get("nearest find", list)
    known, nearest = finds[:0], np.full(len(space.texts), -np.inf)
    for earlier, result in last[:]:
        if np.isin(earlier, finds).all():
            known, nearest = earlier, result
    new = np.setdiff1d(finds, known)
    for start in range(0, len(new), BATCH):
        parts = (b.weight * (b.rows @ b.rows[new[start : start + BATCH]].T) for b in blocks)
        likeness = np.sum([p.toarray() if sparse.issparse(p) else p for p in parts], axis=0)
        nearest = np.maximum(nearest, likeness.max(axis=1))
    last[:] = [(finds, nearest)]
    return nearest


def _ridge_duals(examples: list[Any], weights: Floats, targets: Bools) -> Floats:
    """Solve (K + 1 + penalty / sample weights) a = ±1 without forming the kernel K."""
    n, n_relevant = len(targets), int(targets.sum())
    sample_weights = np.where(targets, RELEVANT_WEIGHT * max(n - n_relevant, 1) / n_relevant, 1)
    diagonal = (PENALTY * sample_weights.mean() / sample_weights).astype(np.float32)
    terms = [(weight, rows, rows.T) for weight, rows in zip(weights, examples, strict=True)]

    def times(duals: Floats) -> Any:
        kernel = sum(weight * (rows @ (columns @ duals)) for weight, rows, columns in terms)
        return kernel + duals.sum() + diagonal * duals

    duals: Floats = cg(
        LinearOperator((n, n), times, dtype=np.float32),
        np.where(targets, 1, -1).astype(np.float32),
        M=sparse.diags_array(1 / (diagonal + 1)),
        rtol=1e-3,
        maxiter=100,
    )[0]
    return duals


def _standard(scores: Floats) -> Floats:
    standard: Floats = (scores - scores.mean()) / (scores.std() or 1)
    return standard


def _blocks(space: Space, keywords: str, *, widened: bool) -> list[_Block]:
    features = space.features
    parts = space.memo.get("parts in finding", lambda: _parts(space))
    parts = parts | UNTIL_A_FIND if widened else parts
    parts = parts if space.has_words else parts | {"topics": 0.0}
    views = {view: parts[name] for name, view in features.by_name.items() if parts.get(name)}
    described = space.memo.get(("keywords", keywords), lambda: Texts([keywords]))
    pairs = space.memo.get("word pairs", lambda: _word_pairs(space))
    blocks = [
        _Block(parts["pairs"], pairs, sparse.csr_array((1, pairs.shape[1]), dtype=np.float32))
    ]
    for view, weight in views.items():
        rows = space.texts[view]
        blocks.append(_Block(weight, rows, described[view] if keywords.strip() else 0 * rows[:1]))
    return blocks


def _parts(space: Space) -> dict[str, float]:
    lengths = [len(words_of(text)) for text in space.texts.prose[: min(space.n_examples, 2_000)]]
    parts = SHORT_PARTS if np.median(lengths) <= SHORT_TEXT else LONG_PARTS
    return parts | prior_weights(PRIORS, has_words=False)


def _word_pairs(space: Space) -> Sparse:
    """Return TF-IDF rows of neighbouring stems. The space's phrases cover only a text's start."""
    words, spellings = tally(words_of(text[:MOST_CHARACTERS]) for text in space.texts.prose)
    stems, names = tally([stems_of(spellings, space.terms.language)])
    tokens = stems.indices[words.indices]
    rows = np.repeat(np.arange(words.shape[0], dtype=np.int32), np.diff(words.indptr))
    within = rows[1:] == rows[:-1]
    codes = tokens[:-1].astype(np.int64) * len(names) + tokens[1:]
    distinct, columns = np.unique(codes[within], return_inverse=True)
    cells = np.ones(len(columns), np.float32), (rows[1:][within], columns.astype(np.int32))
    counts = sparse.csr_array(cells, (words.shape[0], len(distinct)))
    counts = counts[:, np.bincount(counts.indices, minlength=len(distinct)) > 1]
    if not counts.shape[1]:
        return counts
    return sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
