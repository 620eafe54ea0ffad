"""A model that can be handed over: a small linear one, taught to repeat another's answers.

It knows only the words and phrases that many documents have, and holds no vector of any text.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax

from semisup_core.arrays import Floats, Ints
from semisup_core.errors import SemisupError
from semisup_core.methods.training import Predictor, Training, at_most, thresholds_of
from semisup_core.records import record
from semisup_core.space.space import Space
from semisup_core.space.text.patterns import Patterns
from semisup_core.space.text.terms import Terms
from semisup_core.space.text.weighting import Weighted
from semisup_core.space.views import Texts, View

MAX_TEXTS = 30_000
PENALTY = 0.2
"""Of the squared weights. Less follows the full model closer on the corpus, and not beyond it."""
STEPS = 60


@record
class Distilled:
    views: tuple[View[Any], ...]
    weights: tuple[Floats, ...]
    """Columns × classes for each view, in half precision."""
    intercept: Floats
    multi_label: bool
    min_documents: int
    thresholds: Floats | None = None

    def predict_proba(self, texts: Texts) -> Floats:
        pairs = zip(self.views, self.weights, strict=True)
        terms = (texts[view] @ weights.astype(np.float64) for view, weights in pairs)
        scores = sum(terms, self.intercept)
        probabilities: Floats = expit(scores) if self.multi_label else softmax(scores, axis=1)
        return probabilities


def distil(teacher: Predictor, training: Training, rows: Ints, min_documents: int) -> Distilled:
    """Return the model with the least cross-entropy to the teacher's probabilities for `rows`."""
    space, multi_label = training.space, training.multi_label
    if space.columns:
        raise SemisupError(
            "A shareable model knows only words, and this project learns from other columns. "
            "Export the full model."
        )
    probe = Texts([""])
    teacher.predict_proba(probe)
    views = _common_views(space, min_documents, space.features.meaning in probe.known)
    texts = space.texts.take(at_most(rows, MAX_TEXTS))
    blocks = [texts[view] for view in views]
    *weights, intercept = imitating_weights(blocks, teacher.predict_proba(texts), multi_label)
    halved = tuple(part.astype(np.float16) for part in weights)
    return Distilled(
        views, halved, intercept[0], multi_label, min_documents, thresholds_of(teacher)
    )


def imitating_weights(blocks: list[Any], targets: Floats, multi_label: bool) -> list[Floats]:
    """Return a logistic regression's weights for each block of columns, and then its intercept."""
    targets = targets.astype(np.float32)
    ends = np.cumsum([block.shape[1] for block in blocks])
    # A common column would otherwise need far smaller steps than a rare one.
    squares = [(block * block).sum(axis=0) for block in blocks]
    steps = (np.concatenate([*squares, [len(targets)]]) / 10 + PENALTY)[:, None] ** -0.5

    def objective(flat: Floats) -> tuple[float, Floats]:
        whole = (steps * flat.reshape(len(steps), -1)).astype(np.float32)
        *weights, intercept = np.split(whole, ends)
        scores = sum((block @ own for block, own in zip(blocks, weights, strict=True)), intercept)
        logs = log_expit(scores) if multi_label else log_softmax(scores, axis=1)
        losses = -targets * logs - multi_label * (1 - targets) * (logs - scores)
        errors = np.exp(logs) - targets
        gradient = np.vstack([*(block.T @ errors for block in blocks), errors.sum(axis=0)])
        gradient[:-1] += PENALTY * whole[:-1]
        loss = losses.sum(dtype=float) + PENALTY * np.sum(whole[:-1] ** 2, dtype=float) / 2
        return float(loss), (steps * gradient).ravel()

    start = np.zeros(len(steps) * targets.shape[1])
    options = {"maxiter": STEPS, "maxcor": 5}
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
    return np.split(steps * found.reshape(len(steps), -1), ends)


def _common_views(space: Space, min_documents: int, with_encoder: bool) -> tuple[View[Any], ...]:
    features = space.features

    def common(view: View[sparse.csr_array]) -> Ints:
        # Background is cut into passages, and several of them may be one document.
        examples = space.texts[view][: space.n_examples]
        return np.flatnonzero(np.bincount(examples.indices, minlength=1) >= min_documents)

    def patterns(view: Patterns) -> Patterns:
        kept = common(view)
        return replace(view, patterns=tuple(view.patterns[at] for at in kept), idf=view.idf[kept])

    if not len(kept := common(space.terms)):
        raise SemisupError(
            f"No word is in {min_documents:,} of the texts, so a shareable model would know "
            "none. Add more texts, or allow rarer words."
        )
    stems = tuple(space.terms.stems[at] for at in kept)
    # Stems stand in for their spellings, of which each may be rare.
    terms = Terms(space.terms.language, stems, stems, space.terms.stop_words)
    words = Weighted(terms, space.weighted.weights[kept])
    views: list[View[Any] | None] = [words, patterns(features.phrases), patterns(features.openings)]
    views += [features.tone, features.meaning if with_encoder else None]
    return tuple(view for view in views if view)
