"""How a fitted method does on a holdout, and how it would with fewer labels."""

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.assessment.holdout import Holdout, Predicted, best_holdout, folds_of, holdout_on
from semisup_core.assessment.statistics.estimate import Basis, Estimate, Outcome
from semisup_core.methods.table import Method
from semisup_core.models.fit import (
    Fit,
    fit_training,
    teaching_positions,
    training_for,
    training_key,
)
from semisup_core.space.space import Space
from semisup_core.store.state import State


def predicted_after(
    method: Method,
    state: State,
    space: Space,
    positions: Ints,
    holdout: Holdout,
    level: int | None = None,
) -> Predicted:
    """Return what a holdout gets from a fit to the labels at `positions`."""
    training, classes = training_for(method, state, space, positions)
    key = (
        method.name,
        level,
        training_key(training),
        *map(tuple, (classes, holdout.names, holdout.documents)),
    )
    return space.memo.get(
        key,
        lambda: holdout.predicted_by(
            fit_training(method, state, training, classes).at_level(level)
        ),
    )


def outcome_of(fit: Fit, holdout: Holdout) -> Outcome:
    """Return how a fit does on a holdout or, if it learned from it, how its folds do."""
    if holdout.basis != Basis.CROSS_VALIDATION:
        return holdout.judge(holdout.predicted_by(fit))
    state, parts = fit.leaves.state, []
    space, level = fit.training.space, fit.state.level
    for rest, held in folds_of(fit.state).splits():
        fold = Holdout.at(held, holdout.basis, fit.state)
        rest = rest[np.isin(rest, teaching_positions(state))] if level else rest
        parts.append(predicted_after(fit.method, state, space, rest, fold, level))
    return holdout.judge(np.concatenate(parts))


def estimate_on(fit: Fit, basis: Basis | None) -> Estimate:
    """Return a fit's accuracy on one basis. A rough one takes a few fits the first time."""
    return outcome_of(fit, holdout_on(basis, fit.state)).estimate


def best_estimate(fit: Fit) -> Estimate | None:
    """Return the accuracy to show now, if there is anything to measure it on."""
    holdout = best_holdout(fit.state)
    return outcome_of(fit, holdout).estimate if holdout else None
