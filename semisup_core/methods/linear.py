"""The predictor of every method whose class scores are linear in a view of the text."""

from typing import Any

import numpy as np
from scipy.special import softmax

from semisup_core.arrays import Floats
from semisup_core.records import record
from semisup_core.space.views import Texts, View


def linear_probabilities(rows: Any, coefficients: Floats, intercepts: Floats) -> Floats:
    # In single precision, a dense product's rounding would depend on the size of the batch.
    scores = rows @ coefficients.astype(np.float64, copy=False) + intercepts
    probabilities: Floats = softmax(scores, axis=1)
    return probabilities


@record
class Linear:
    view: View[Any]
    coefficients: Floats
    """The view's columns × classes."""
    intercepts: Floats

    def predict_proba(self, texts: Texts) -> Floats:
        return linear_probabilities(texts[self.view], self.coefficients, self.intercepts)
