"""Where each class begins to apply, judged by the scores of the corpus and not by the labels.

The labels' shares would mislead: they are few, the queue chose them, and a lasso has one class.
"""

import numpy as np
from scipy.special import expit, logit

from semisup_core.arrays import Floats

SHARPNESS = 10.0
"""Log odds for each unit of score. Less lowers the cuts of the classes that score low."""
EVEN_ODDS = 0.4
"""The score at which a class is as likely as not. It is under a half because a ridge shrinks its
scores. Less finds more of each class, with more false alarms."""
LEAST_PROBABILITY = 0.15
"""No cut is lower. Less finds more of a class that is hardly learned, and may flood the corpus."""


def choose_cuts(scores: Floats) -> Floats:
    """Return the score from which each class has the best expected F1 on these texts.

    Taking one more text raises F1 as long as its probability is over half that F1. So a class that
    is rare or hard is cut lower than one that the model is sure of.
    """
    likeliest = expit(SHARPNESS * (np.sort(scores.T, axis=1)[:, ::-1] - EVEN_ODDS))
    hits = likeliest.cumsum(axis=1)
    f1 = 2 * hits / (np.arange(1, len(scores) + 1) + hits[:, -1:])
    probabilities = np.maximum(f1.max(axis=1) / 2, LEAST_PROBABILITY)
    cuts: Floats = EVEN_ODDS + logit(probabilities) / SHARPNESS
    return cuts
