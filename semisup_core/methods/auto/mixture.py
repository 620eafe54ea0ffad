"""The `em` method as a third learner of `auto`, for rows without words.

The other two go by distances between rows. EM's shared covariance also finds the classes where
most of that distance is beside the point, as a heartbeat's shift in time is.
"""

from dataclasses import replace

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.methods.auto.parameters import Parameters
from semisup_core.methods.auto.training_set import spread
from semisup_core.methods.em import fit_em
from semisup_core.methods.linear import Linear
from semisup_core.methods.training import Training
from semisup_core.space.space import Space


def takes_mixture(space: Space, params: Parameters) -> bool:
    if space.has_words or not space.columns:
        return False
    return sum(space.columns.numbers.widths) <= params.max_mixture_numbers


def scaled_mixture(training: Training, rows: Ints, multiplier: float = 1.0) -> Linear:
    """Return EM's fit to the labels and `rows`, with scores whose spread is `multiplier`."""
    model = fit_em(replace(training, unlabeled=np.setdiff1d(rows, training.labeled)))
    scale = multiplier / spread(model.scores(training.space.texts.take(rows)))
    intercepts = model.intercepts - model.intercepts.mean()
    return Linear(model.view, scale * model.coefficients, scale * intercepts)


def held_out_mixture_scores(training: Training, rows: Ints, fold: Ints) -> Floats:
    """Return the scores of the labels at `fold`, from a fit without them."""
    labeled, classes = np.delete(training.labeled, fold), np.delete(training.classes, fold)
    model = scaled_mixture(replace(training, labeled=labeled, classes=classes), rows)
    return model.scores(training.space.texts.take(training.labeled[fold]))
