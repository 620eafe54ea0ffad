"""How a fitted method does on a holdout, and how it would with fewer labels."""

from semisup_core.arrays import Ints
from semisup_core.assessment.holdout import Holdout, Predicted, best_holdout, holdout_on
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
    """Return what a holdout gets from fits to the labels at `positions`, which lack its own."""

    def predict(rest: Ints, part: Holdout) -> Predicted:
        training, classes = training_for(method, state, space, rest)
        key = method.name, level, training_key(training)

        def answers() -> Predicted:
            fit = fit_training(method, state, training, classes).at_level(level)
            return fit.score(part.texts_for(fit)).answers_among(part.class_ids)

        return space.memo.get((*key, *map(tuple, (classes, part.names, part.documents))), answers)

    return holdout.cross_predicted(state.at_level(level), positions, predict)


def outcome_of(fit: Fit, holdout: Holdout) -> Outcome:
    """Return how a fit does on a holdout or, if it learned from it, how its folds do."""
    if holdout.basis != Basis.CROSS_VALIDATION:
        return holdout.judge(holdout.predicted_by(fit))
    state, space, level = fit.leaves.state, fit.training.space, fit.state.level
    taught = teaching_positions(state)
    return holdout.judge(predicted_after(fit.method, state, space, taught, holdout, level))


def estimate_on(fit: Fit, basis: Basis | None) -> Estimate:
    """Return a fit's accuracy on one basis. A rough one takes a few fits the first time."""
    return outcome_of(fit, holdout_on(basis, fit.state)).estimate


def best_estimate(fit: Fit) -> Estimate | None:
    """Return the accuracy to show now, if there is anything to measure it on."""
    holdout = best_holdout(fit.state)
    return outcome_of(fit, holdout).estimate if holdout else None
