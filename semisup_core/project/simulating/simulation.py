"""A labeled file plays the annotator, answering whatever the project suggests."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from semisup_core.assessment.holdout import holdout_of
from semisup_core.assessment.statistics.estimate import Estimate
from semisup_core.errors import SemisupError, TooFewLabelsError
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Table
from semisup_core.importing.testing import check_test_labels
from semisup_core.project.commands import Commands
from semisup_core.project.simulating.annotator import SimulatedAnnotator, answer_key_of
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.encoding import text_key

LABELS_PER_CLASS = 20
REPORTED_PER_CLASS = (1, 2, 5, 10)
"""The budgets that get a figure, each again at ten times the size."""


@dataclass(frozen=True)
class Milestone:
    """Where a simulation stands. There is no accuracy until two classes have labels."""

    n_labels: int
    n_classes_found: int
    estimates: dict[str, Estimate]


def play_annotator(
    workspace: Workspace,
    pool: Table,
    test: Table,
    methods: tuple[str, ...],
    budget: int | None = None,
) -> Iterator[Milestone]:
    """Import `pool` without its labels, and give them as they are asked for, one a class at a time.

    The project is not told the classes, and spends no labels on checks.
    """
    names = {class_key(name): name for row in pool.rows for name in row.names or ()}
    n_classes = len(names)
    if n_classes < 2:
        raise SemisupError(
            f"A simulation needs labels of at least two classes, and {pool.name} has "
            f"{n_classes}. Check its label column."
        )
    check_test_labels(test, names)
    annotator = _import_hidden(workspace, pool)
    budget = min(budget or LABELS_PER_CLASS * n_classes, len(workspace.state().open_rows))
    spent = 0
    for stop in _reported_counts(n_classes, budget):
        while spent < stop:
            workspace.progress("Labeling", spent / budget)
            state = workspace.state()
            turn = annotator.plan(
                state, workspace.space(state.corpus), min(n_classes, stop - spent)
            )
            annotator.play(turn)
            spent += len(turn.answers)
        yield Milestone(spent, len(workspace.state().classes), _estimates(workspace, test, methods))


def _import_hidden(workspace: Workspace, pool: Table) -> SimulatedAnnotator:
    """Import the texts alone, and skip those that the file has no label for."""
    commands = Commands(workspace)
    hidden = replace(pool, rows=[replace(row, label=None, labels=None) for row in pool.rows])
    ids, _ = commands.add(hidden, "unlabeled")
    if pool.layout.multi_label:
        commands.allow_several_classes()
    key = answer_key_of(pool)
    commands.skip(
        at for at, row in zip(ids, pool.rows, strict=True) if text_key(row.text) not in key
    )
    return SimulatedAnnotator(workspace, key)


def _reported_counts(n_classes: int, budget: int) -> list[int]:
    scales = (10**power for power in range(len(str(budget))))
    counts = {n_classes * each * scale for scale in scales for each in REPORTED_PER_CLASS}
    return [*sorted(count for count in counts if count < budget), budget]


def _estimates(workspace: Workspace, test: Table, methods: tuple[str, ...]) -> dict[str, Estimate]:
    holdout = holdout_of(test, workspace.state())
    try:
        fits = {method: workspace.fit(method) for method in methods}
    except TooFewLabelsError:
        return {}
    return {
        method: holdout.judge(holdout.predicted_by(fit)).estimate for method, fit in fits.items()
    }
