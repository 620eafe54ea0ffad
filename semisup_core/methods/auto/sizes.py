"""How common each class is. The labels alone can't say, since they are no random sample."""

import numpy as np
from scipy.special import softmax

from semisup_core.arrays import Floats
from semisup_core.methods.auto.scorer import spread
from semisup_core.methods.auto.training_set import TrainingSet

SHARPNESS = 1.5
"""Of the probabilities that are summed. Sharper ones show uneven sizes better, and errors too."""
LABEL_BIAS = 0.4
"""A class with twice the labels is taken to be predicted 2 ** this times too often. Too little
mistakes a much-labeled class for a large one, and too much does the reverse."""
NOISE = 0.4
"""The error in a log size at one label. More keeps sizes even for longer, rightly or not."""
PRIOR_UNEVENNESS = 0.1
"""The least spread of log sizes that is allowed for. More suits skewed corpora, less even ones."""
STRETCH = 1.8
"""Undoes how soft predictions understate differences in log size, and magnifies their error."""
MOST_BOOST = 0.4
"""In log odds. More finds more of a rare class, and costs accuracy where little is known of it."""
MAX_BOOSTED, HALF_BOOSTED = 3_000, 100
"""The texts that boosts are worked out on at most, and the few at which they count for half."""


def class_sizes(train: TrainingSet, scores: Floats) -> Floats:
    """Return each class's share of the corpus, from the ridge's `scores` for unlabeled texts.

    Differences between classes are believed as far as they exceed what the luck of the labels
    would give (empirical Bayes), so few labels leave the sizes nearly even.
    """
    n_labels = np.bincount(train.classes, train.sample_weights, train.n_classes)
    if len(scores) == 0:
        return np.asarray(n_labels / n_labels.sum())
    predicted = softmax(SHARPNESS * scores / spread(scores), axis=1).mean(axis=0)
    leads = np.log(predicted) - LABEL_BIAS * np.log(n_labels)
    leads -= leads.mean()
    noise = NOISE**2 / n_labels
    beyond_noise = max(leads @ leads - noise.sum() * (1 - 1 / len(leads)), 0)
    unevenness = (PRIOR_UNEVENNESS**2 + beyond_noise) / len(leads)
    sizes = softmax(STRETCH * leads * unevenness / (unevenness + noise))
    shares: Floats = (len(scores) * sizes + n_labels) / (len(scores) + n_labels.sum())
    return shares


def clear_skew(sizes: Floats, coverage: float) -> Floats:
    """Return the log sizes about their mean, less what the estimate's error could explain.

    It fades as the labels' `coverage` of the corpus goes from a quarter to a half, since the ridge
    then learns the sizes itself.
    """
    logs = np.log(sizes) - np.log(sizes).mean()
    skew: Floats = np.clip(2 - 4 * coverage, 0, 1) * (logs - logs.clip(-NOISE, NOISE))
    return skew


def rare_class_boosts(scores: Floats) -> Floats:
    """Return what to add to each class's log odds so that it wins about as often as it occurs.

    An unsure model's best guess is nearly always a common class, so it would never find a rare one.
    """
    scores = scores[:: 1 + len(scores) // MAX_BOOSTED]
    odds = softmax(4 * scores, axis=1)  # As good as picking the winner, and smooth.
    expected, boosts = softmax(scores, axis=1).mean(axis=0) + 1e-9, np.zeros(scores.shape[1])
    for _ in range(6):
        factors = np.exp(4 * boosts)
        wins = (1 / (odds @ factors)) @ odds * factors / len(odds) + 1e-9
        boosts = (boosts + 0.3 * np.log(expected / wins)).clip(-MOST_BOOST, MOST_BOOST)
    return boosts * len(scores) / (len(scores) + HALF_BOOSTED)
