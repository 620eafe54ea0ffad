"""How common each class is. The labels alone can't say, since they are no random sample."""

import numpy as np
from scipy.special import softmax

from semisup_core.arrays import Floats
from semisup_core.methods.auto.parameters import Parameters
from semisup_core.methods.auto.scorer import spread
from semisup_core.methods.auto.training_set import TrainingSet


def class_sizes(train: TrainingSet, scores: Floats) -> Floats:
    """Return each class's share of the corpus, from the ridge's `scores` for unlabeled texts.

    Differences between classes are believed as far as they exceed what the luck of the labels
    would give (empirical Bayes), so few labels leave the sizes nearly even.
    """
    params = train.params
    n_labels = np.bincount(train.classes, train.sample_weights, train.n_classes)
    if len(scores) == 0:
        return np.asarray(n_labels / n_labels.sum())
    predicted = softmax(params.size_sharpness * scores / spread(scores), axis=1).mean(axis=0)
    leads = np.log(predicted) - params.label_bias * np.log(n_labels)
    leads -= leads.mean()
    noise = params.size_noise**2 / n_labels
    beyond_noise = max(leads @ leads - noise.sum() * (1 - 1 / len(leads)), 0)
    unevenness = (params.prior_unevenness**2 + beyond_noise) / len(leads)
    sizes = softmax(params.size_stretch * leads * unevenness / (unevenness + noise))
    shares: Floats = (len(scores) * sizes + n_labels) / (len(scores) + n_labels.sum())
    return shares


def clear_skew(sizes: Floats, coverage: float, params: Parameters) -> Floats:
    """Return the log sizes about their mean, less what the estimate's error could explain.

    It fades as the labels' `coverage` of the corpus goes from a quarter to a half, since the ridge
    then learns the sizes itself.
    """
    logs = np.log(sizes) - np.log(sizes).mean()
    skew: Floats = np.clip(2 - 4 * coverage, 0, 1) * (
        logs - logs.clip(-params.size_noise, params.size_noise)
    )
    return skew


def rare_class_boosts(scores: Floats, params: Parameters) -> Floats:
    """Return what to add to each class's log odds so that it wins about as often as it occurs.

    An unsure model's best guess is nearly always a common class, so it would never find a rare one.
    """
    scores = scores[:: 1 + len(scores) // params.max_boosted]
    odds = softmax(4 * scores, axis=1)  # As good as picking the winner, and smooth.
    expected, boosts = softmax(scores, axis=1).mean(axis=0) + 1e-9, np.zeros(scores.shape[1])
    for _ in range(6):
        factors = np.exp(4 * boosts)
        wins = (1 / (odds @ factors)) @ odds * factors / len(odds) + 1e-9
        boosts = (boosts + 0.3 * np.log(expected / wins)).clip(
            -params.most_boost, params.most_boost
        )
    return boosts * len(scores) / (len(scores) + params.half_boosted)
