"""The small live figure above the desk."""

from semisup_core.assessment.holdout import ENOUGH_CHECKS
from semisup_core.assessment.statistics.estimate import Basis, Estimate, checks_needed
from semisup_core.assessment.trials import best_estimate, estimate_on
from semisup_core.labeling.queue import Mode, Plan
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.store.state import State
from semisup_core.wording import counted


def score_line(project: Live, plan: Status[Plan], mode: Mode) -> str:
    if mode == Mode.DISPUTES:
        return f"{counted(int(project.state().labels.disputed.sum()), 'dispute')} to settle"
    fit = plan.value.fit if plan.value else None

    def measure(*_: object) -> Estimate | None:
        if fit and mode == Mode.CHECKS:
            return estimate_on(fit, Basis.CHECKS) if len(fit.state.checks.answered) else None
        return best_estimate(fit) if fit else None

    # It scores the queue's own model, so that a label costs one fit and not two.
    status = project.derive(("score", mode), measure, settings=fit)
    if mode == Mode.CHECKS:
        return _checks_line(status.value, project.workspace.state())
    if status.value:
        return _accuracy(status.value)
    if plan.value is None:
        return "No model, so documents come at random" if plan.error else "Getting the model ready…"
    if fit is None:
        return "Label two classes to start the model"
    return "" if status.behind else "Accuracy shows once there are checks"


def _accuracy(estimate: Estimate) -> str:
    if estimate.rough:
        until = f"until there are {ENOUGH_CHECKS} checks"
        return f"{estimate.title} roughly {estimate.accuracy:.0%}, {until}"
    interval = f"{100 * estimate.low:.0f}–{100 * estimate.high:.0f}"
    return f"{estimate.title} {estimate.accuracy:.0%} ({interval}) on {estimate.rests_on}"


def _checks_line(estimate: Estimate | None, state: State) -> str:
    needed = checks_needed(estimate)
    if estimate is None:
        needed = max(needed - len(state.checks.answered), 0)
    parts = [
        _accuracy(estimate) if estimate else "",
        f"about {needed:,} more for ±5 points" if needed else "enough for ±5 points",
        f"{state.checks.n_skipped:,} skipped" if state.checks.n_skipped else "",
    ]
    line = " · ".join(filter(None, parts))
    return line[0].upper() + line[1:]
