"""How accurate a fitted method is, by the best evidence that its project has."""

from semisup_core.assessment.holdout import best_basis, holdout_on
from semisup_core.assessment.statistics.estimate import Basis, Estimate
from semisup_core.assessment.trials import outcome_of
from semisup_core.models.fit import Fit


def estimate_on(fit: Fit, basis: Basis | None) -> Estimate:
    """Return a fit's accuracy on one basis. A rough one takes a few fits the first time."""
    return outcome_of(fit, holdout_on(basis, fit.state)).estimate


def best_estimate(fit: Fit) -> Estimate | None:
    """Return the accuracy to show now, if there is anything to measure it on."""
    basis = best_basis(fit.state)
    return estimate_on(fit, basis) if basis else None
