"""A method fitted to some of the labels, and remembered by its predictions alone."""

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.assessment.folds import folds_of
from semisup_core.assessment.holdout import Holdout
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.methods.table import Method
from semisup_core.models.fit import Fit, make_training, training_key
from semisup_core.space.space import Space
from semisup_core.store.state import State


def predicted_after(
    method: Method, state: State, space: Space, positions: Ints, holdout: Holdout
) -> Ints:
    """Return the class ids that a holdout gets from a fit to the labels at `positions`."""
    training, classes = make_training(method, state, space, positions)
    key = method.name, training_key(training), tuple(classes), tuple(holdout.strings)
    return state.corpus.memo.get(
        key,
        lambda: holdout.predicted_by(Fit(method, state, training, classes, method.fit(training))),
    )


def cross_validated(method: Method, state: State, space: Space) -> Ints:
    """Return the class ids that the folds get, each from a fit to the other imported labels."""
    parts = []
    for rest, held in folds_of(state).splits():
        holdout = Holdout.at(held, Basis.CROSS_VALIDATION, state)
        parts.append(predicted_after(method, state, space, rest, holdout))
    return np.concatenate(parts)


def predicted_now(fit: Fit, holdout: Holdout) -> Ints:
    """Return the class ids that a holdout gets from a fit, or from its folds if it trained it."""
    if holdout.basis == Basis.CROSS_VALIDATION:
        return cross_validated(fit.method, fit.state, fit.training.space)
    return holdout.predicted_by(fit)
