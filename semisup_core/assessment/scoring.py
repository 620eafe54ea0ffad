"""How accurate a fitted method is, by the best evidence that its project has."""

from dataclasses import dataclass

from semisup_core.assessment.holdout import Basis, answers_on, available_bases, best_basis
from semisup_core.assessment.statistics.estimate import Estimate, estimate_of
from semisup_core.assessment.trials import predicted_now
from semisup_core.errors import SemisupError
from semisup_core.models.fit import Fit


@dataclass(frozen=True)
class Figure:
    """An accuracy, and what it rests on."""

    estimate: Estimate
    basis: Basis

    @property
    def rough(self) -> bool:
        return self.basis == Basis.CROSS_VALIDATION

    @property
    def rests_on(self) -> str:
        """As in "measured on ..."."""
        return self.basis.counted(self.estimate.n)

    def __str__(self) -> str:
        estimate = self.estimate
        if self.rough:
            return f"roughly {estimate.accuracy:.0%}, on {self.rests_on}"
        return (
            f"{estimate.accuracy:.1%} (95% interval {estimate.low:.1%} to {estimate.high:.1%}), "
            f"on {self.rests_on}"
        )


def estimate_accuracy(fit: Fit) -> Estimate:
    """On the checks or, where there are none, on the test documents."""
    for basis in available_bases(fit.state):
        if basis != Basis.CROSS_VALIDATION:
            return figure_on(fit, basis).estimate
    raise SemisupError(
        "There is nothing to measure accuracy on. Label some random checks (from "
        "`suggest_checks`, or on the Label screen), or add labeled texts with the role 'test'."
    )


def best_figure(fit: Fit) -> Figure | None:
    """The figure to show now, if there is any. A rough one takes a few fits the first time."""
    basis = best_basis(fit.state)
    return None if basis is None else figure_on(fit, basis)


def figure_on(fit: Fit, basis: Basis) -> Figure:
    answers = answers_on(basis, fit.state)
    return Figure(estimate_of(predicted_now(fit, answers) == answers.truth), basis)
