"""Keeping bulk labels from inflating their class, where a document can have several.

A lasso shows what its class looks like, and not how common it is. So the class's share is estimated
without bulk labels, and both the ridge and the cut are held to it.
"""

import numpy as np

from semisup_core.arrays import NO, UNKNOWN, YES, Floats
from semisup_core.methods.auto.multi.training_set import Cells
from semisup_core.methods.auto.parameters import Parameters
from semisup_core.methods.auto.ridge import CellRidge, Weights
from semisup_core.methods.auto.scorer import Views
from semisup_core.methods.training import Training


class BulkShares:
    """The share of the corpus that each class with bulk labels is held to."""

    def __init__(
        self,
        training: Training,
        cells: Cells,
        examples: Views,
        weights: Weights,
        params: Parameters,
    ) -> None:
        self._params = params
        known = training.ticks != UNKNOWN
        self._has_bulk = known[training.bulk].any(axis=0)
        # The ridge is linear, so its score for the average text is its estimate of the share.
        self._average = {name: matrix.mean(axis=0)[None] for name, matrix in examples.items()}
        typed = cells.take(np.delete(np.arange(len(cells.targets)), np.flatnonzero(training.bulk)))
        is_typed = typed.weights.any()
        estimated = CellRidge(typed, weights, params).scorer()(self._average)[0] if is_typed else 0
        n_typed = known[~training.bulk].sum(axis=0)
        shares = (n_typed * estimated + params.bulk_prior_labels * params.bulk_prior_share) / (
            n_typed + params.bulk_prior_labels
        )
        # The labeled texts are part of the corpus, which bounds the share on both sides.
        n_examples = len(training.labeled) + len(training.unlabeled)
        yes, no = (np.sum(training.ticks == tick, axis=0) / n_examples for tick in (YES, NO))
        self._shares: Floats = shares.clip(yes, 1 - no)

    def added_to(self, cells: Cells) -> Cells:
        """Return the cells and a row for the average text, whose targets are the shares."""
        return cells.with_row(
            self._average, self._shares, self._params.average_text_weight * self._has_bulk
        )

    def least_cuts(self, scores: Floats) -> Floats:
        """Return the cuts under which classes would be predicted far beyond their shares."""
        below = (
            (len(scores) * (1 - self._params.bulk_slack * self._shares))
            .clip(0, len(scores) - 1)
            .astype(int)
        )
        # Just under a text's score, or rounding would decide that text's answer.
        quantiles = np.sort(scores, axis=0)[below, np.arange(len(below))] - 1e-4
        return np.where(self._has_bulk & (below > 0), quantiles, -np.inf)
