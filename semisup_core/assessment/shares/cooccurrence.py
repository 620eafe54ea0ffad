"""Which classes occur together, where a document can have several."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import UNKNOWN, YES
from semisup_core.models.fit import Fit

MOST_PAIRS = 30


@dataclass(frozen=True)
class ClassPair:
    first: str
    second: str
    n_rows: int
    n_labeled: int
    """Of those rows, the ones whose labels give both classes."""
    lift: float
    """How many times more often the two meet than if they were independent."""


def class_pairs(fit: Fit) -> list[ClassPair]:
    """Return the commonest pairs, by the labels where they are known and else the predictions."""
    corpus = fit.state.corpus
    positions = np.flatnonzero(corpus.is_example)
    ticks = fit.state.answers.of(positions, fit.class_ids)
    has = np.where(ticks == UNKNOWN, fit.scores.answers[corpus.rows[positions]], ticks == YES)
    together, labeled = (
        rows.T @ rows for rows in (has * np.float32(1), (ticks == YES) * np.float32(1))
    )
    firsts, seconds = np.nonzero(np.triu(together, 1))
    order = np.argsort(-together[firsts, seconds], kind="stable")[:MOST_PAIRS]
    return [
        ClassPair(
            fit.classes[a].name,
            fit.classes[b].name,
            int(together[a, b]),
            int(labeled[a, b]),
            float(together[a, b] * len(has) / together[a, a] / together[b, b]),
        )
        for a, b in zip(firsts[order], seconds[order], strict=True)
    ]
