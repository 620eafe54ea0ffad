"""Where each class begins to apply, judged by the scores of the corpus and not by the labels.

The labels' shares would mislead: they are few, the queue chose them, and a lasso has one class.
"""

import numpy as np
from scipy.special import expit, logit

from semisup_core.arrays import Floats
from semisup_core.methods.auto.parameters import Parameters


def choose_cuts(scores: Floats, params: Parameters) -> Floats:
    """Return the score from which each class has the best expected F1 on these texts.

    Taking one more text raises F1 as long as its probability is over half that F1. So a class that
    is rare or hard is cut lower than one that the model is sure of.
    """
    likeliest = expit(
        params.multi_sharpness * (np.sort(scores.T, axis=1)[:, ::-1] - params.even_odds)
    )
    hits = likeliest.cumsum(axis=1)
    f1 = 2 * hits / (np.arange(1, len(scores) + 1) + hits[:, -1:])
    probabilities = np.maximum(f1.max(axis=1) / 2, params.least_cut_probability)
    cuts: Floats = params.even_odds + logit(probabilities) / params.multi_sharpness
    return cuts
