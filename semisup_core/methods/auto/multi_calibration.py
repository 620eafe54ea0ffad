"""From the scores of `auto` for several classes to probabilities that mean what they say.

The first guess is a logistic regression on signs that hold across corpora, which
`benchmarks/multi_calibration.py` fits. The held-out labels then stretch and shift it, as in
Platt's scaling.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from semisup_core.arrays import UNKNOWN, YES, Floats, Ticks

INTERCEPT, BY_LABELS, SLOPE, SLOPE_BY_SPREAD = 0.3, -0.2, 0.72, -0.39
LEAST_SLOPE = 0.2
PRIOR_WIDTH = 0.4
"""Of the shift and of the log stretch. A wider prior follows the labels sooner, and their luck."""
MAX_HELD_OUT = 500
MAX_MEASURED = 1_000
"""The labels and the texts that are read at most. More are steadier, and slow every refit."""


def circumstances(scores: Floats, ticks: Ticks) -> tuple[Floats, Floats]:
    """Return the logs of each class's labels, and of how widely its `scores` are spread.

    Most texts lack a class, so the spread is mostly noise.
    """
    scores = scores[:: 1 + len(scores) // MAX_MEASURED]
    spread = np.median(np.abs(scores - np.median(scores, axis=0)), axis=0)
    return np.log1p(np.sum(ticks == YES, axis=0)), np.log(spread + 0.05)


def fit_multi_calibration(
    scores: Floats, ticks: Ticks, held_out: Floats, truth: Ticks, even_odds: float
) -> tuple[Floats, Floats]:
    """Return each class's slope and intercept from a score to its log odds.

    `scores` are those of some texts, and `ticks` are the typed labels. `held_out` has the scores
    of some of those labels from fits without them, and `truth` their ticks. The regression is
    centred on the score `even_odds`.
    """
    labels, spread = circumstances(scores, ticks)
    slopes = np.maximum(SLOPE + SLOPE_BY_SPREAD * spread, LEAST_SLOPE)
    intercepts = INTERCEPT + BY_LABELS * labels - slopes * even_odds
    known = truth != UNKNOWN
    guesses, signs = (slopes * held_out + intercepts)[known], np.where(truth[known] == YES, 1, -1)

    def objective(moves: Floats) -> tuple[float, Floats]:
        stretched = np.exp(moves[0]) * guesses
        margins = signs * (stretched + moves[1])
        errors = -signs * expit(-margins)
        loss = -log_expit(margins).sum() + moves @ moves / (2 * PRIOR_WIDTH**2)
        return loss, np.array([errors @ stretched, errors.sum()]) + moves / PRIOR_WIDTH**2

    log_stretch, shift = minimize(objective, np.zeros(2), jac=True, bounds=[(-3, 3)] * 2).x
    return np.exp(log_stretch) * slopes, np.exp(log_stretch) * intercepts + shift
