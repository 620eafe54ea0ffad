"""Class shares from a model's predictions, corrected by a random sample of true classes.

For each class the rows fall into two strata: those predicted to be of it, and the rest. Their
sizes are known, and the sample tells how much of each truly is of the class (post-stratification).
The better the model, the purer the strata and the narrower the interval. A bad model costs
width, and no bias.
"""

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.evaluation.intervals import jeffreys


def corrected_shares(
    n_predicted: Ints, predicted: Ints, truth: Ints, weights: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """Each class's share of some unread rows, with the ends of its 95% interval.

    `n_predicted` counts those rows by predicted class. `predicted` and `truth` are the classes
    of a random sample of other rows like them, and `weights` is how many each stands for.
    """
    weights = np.ones(len(truth)) if weights is None else weights
    # Scaled to add up to Kish's effective sample size.
    weights = weights * weights.sum() / (weights**2).sum()

    def count(classes: Ints, among: Floats) -> Floats:
        return np.bincount(classes, among, len(n_predicted)).astype(float)

    right = predicted == truth
    sizes = np.array([n_predicted, n_predicted.sum() - n_predicted])
    sampled = np.array([count(predicted, weights), weights.sum() - count(predicted, weights)])
    found = np.array([count(truth, weights * right), count(truth, weights * ~right)])

    # A stratum that the sample missed is taken to be as pure as the others.
    accuracy = np.average(right, weights=weights)
    usual = np.array([[accuracy], [(1 - accuracy) / len(n_predicted)]])
    seen = sampled > 1e-9
    rates = np.where(seen, found / np.where(seen, sampled, 1), usual).clip(0, 1)
    # The unread rows are themselves a finite draw, which adds 1 / size to the sample's 1 / n.
    lows, highs = jeffreys(rates, seen * sampled * sizes / np.maximum(sampled + sizes, 1))

    # The strata's margins add in quadrature, each side by itself (the MOVER rule).
    parts = sizes / n_predicted.sum()
    shares = (parts * rates).sum(axis=0)
    low = shares - np.linalg.norm(parts * (rates - lows), axis=0)
    high = shares + np.linalg.norm(parts * (highs - rates), axis=0)
    shares = shares / shares.sum() if shares.any() else parts[0]
    return shares, low.clip(0, shares), high.clip(shares, 1)
