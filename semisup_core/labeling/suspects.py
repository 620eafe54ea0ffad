"""Labels that the other labels speak against."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.blend import choose_blend
from semisup_core.methods.auto.ridge import Ridge
from semisup_core.methods.auto.training_set import training_set_of
from semisup_core.methods.auto.weighting import choose_weights
from semisup_core.methods.training import Training


class Suspects(NamedTuple):
    indices: Ints
    """Into `training.labeled`, most doubted first."""
    likelier: Ints
    doubt: Floats
    """By how much the likelier class's probability exceeds the label's: above 0, up to 1."""


def suspects(training: Training) -> Suspects:
    """Return the labels that cross-validation gets wrong, but never a class's only label."""
    train = training_set_of(training)
    scores = Ridge(train, choose_weights(train)).held_out_scores()
    given, counted = train.classes, train.validation_weights
    (sharpness,) = choose_blend(scores[None], given, counted, prior=(train.params.prior_sharpness,))
    probabilities = softmax(sharpness * scores, axis=1)
    doubt = (probabilities.max(axis=1) - probabilities[np.arange(len(given)), given]) * (
        counted > 0
    )
    order = np.argsort(-doubt, kind="stable")[: np.count_nonzero(doubt)]
    return Suspects(order, probabilities[order].argmax(axis=1), doubt[order])
