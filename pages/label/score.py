"""The small live figure above the desk."""

from semisup_core.evaluation.estimate import checks_needed
from semisup_core.project.answers import Basis
from semisup_core.project.live import Live
from semisup_core.project.queue import Mode
from semisup_core.project.scoring import Figure, best_figure, figure_on
from semisup_core.space.space import Space
from semisup_core.store.state import State


def score_line(project: Live, mode: Mode) -> str:
    def measure(state: State, space: Space) -> Figure | None:
        fit = project.workspace.fit("auto", state, space)
        if mode != Mode.CHECKS:
            return best_figure(fit)
        return figure_on(fit, Basis.CHECKS) if len(state.checks.answered) else None

    status = project.derive(("score", mode), measure)
    figure = status.value
    if mode == Mode.CHECKS:
        return _checks_line(figure, project.workspace.state())
    if figure:
        return _accuracy(figure)
    if status.behind and not status.error:
        return f"{status.step}…"
    return "Label two classes to start the model" if status.error else "Accuracy comes with checks"


def _accuracy(figure: Figure) -> str:
    estimate = figure.estimate
    if figure.rough:
        return f"Accuracy roughly {estimate.accuracy:.0%}, until there are checks"
    interval = f"{100 * estimate.low:.0f}–{100 * estimate.high:.0f}"
    return f"Accuracy {estimate.accuracy:.0%} ({interval}) on {figure.rests_on}"


def _checks_line(figure: Figure | None, state: State) -> str:
    needed = checks_needed(figure.estimate if figure else None)
    if figure is None:
        needed = max(needed - len(state.checks.answered), 0)
    parts = [
        _accuracy(figure) if figure else "",
        f"about {needed:,} more for ±5 points" if needed else "enough for ±5 points",
        f"{state.checks.n_skipped:,} skipped" if state.checks.n_skipped else "",
    ]
    line = " · ".join(filter(None, parts))
    return line[0].upper() + line[1:]
