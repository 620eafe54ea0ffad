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
