"""Joining the two sets of scores into log odds that held-out labels bear out."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from semisup_core.arrays import Floats, Ints

SPREAD = 0.8


def choose_blend(
    scores: Floats, classes: Ints, counted: Floats, usual: tuple[float, ...]
) -> list[float]:
    """A multiplier for each of `scores` (sets × texts × classes), near the `usual` ones.

    `counted` is each text's weight in the log loss.
    """
    rows = np.arange(len(classes))

    def objective(logs: Floats) -> tuple[float, Floats]:
        log_probabilities = log_softmax(np.tensordot(np.exp(logs), scores, 1), axis=1)
        errors = np.exp(log_probabilities)
        errors[rows, classes] -= 1
        gradient = np.exp(logs) * np.tensordot(scores, counted[:, None] * errors)
        moved = (logs - np.log(usual)) / SPREAD
        loss = -counted @ log_probabilities[rows, classes]
        return loss + moved @ moved / 2, gradient + moved / SPREAD

    bounds = np.log(usual)[:, None] + [-6, 3]
    found = minimize(objective, np.log(usual), jac=True, bounds=bounds).x
    multipliers: list[float] = np.exp(found).tolist()
    return multipliers
