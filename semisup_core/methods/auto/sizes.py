"""How common each class is. The labels alone can't say, since they are no random sample."""

import numpy as np
from scipy.special import softmax

from semisup_core.arrays import Floats
from semisup_core.methods.auto.lessons import Lessons
from semisup_core.methods.auto.scorer import spread

SHARPNESS = 1.5
LABEL_PULL = 0.4
"""A class with twice the labels is guessed 2 ** this times as often, whatever its true size."""
NOISE = 0.4
"""The error in a class's log size when it has one label. More labels average it away."""
USUAL_UNEVENNESS = 0.1
STRETCH = 1.8
"""Soft guesses understate differences in log size by about this factor."""


def class_sizes(lessons: Lessons, scores: Floats) -> Floats:
    """Each class's share of the corpus, from the ridge's `scores` for unlabeled texts.

    Differences between classes are believed as far as they exceed what the luck of the labels
    would give (empirical Bayes), so few labels leave the sizes nearly even.
    """
    n_labels = np.bincount(lessons.classes, lessons.trust, lessons.n_classes)
    if len(scores) == 0:
        return np.asarray(n_labels / n_labels.sum())
    guessed = softmax(SHARPNESS * scores / spread(scores), axis=1).mean(axis=0)
    leads = np.log(guessed) - LABEL_PULL * np.log(n_labels)
    leads -= leads.mean()
    noise = NOISE**2 / n_labels
    beyond_noise = max(leads @ leads - noise.sum() * (1 - 1 / len(leads)), 0)
    unevenness = (USUAL_UNEVENNESS**2 + beyond_noise) / len(leads)
    sizes = softmax(STRETCH * leads * unevenness / (unevenness + noise))
    shares: Floats = (len(scores) * sizes + n_labels) / (len(scores) + n_labels.sum())
    return shares
