"""A labeled file plays the annotator, answering whatever the project suggests."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from semisup_core.assessment.holdout import answers_in
from semisup_core.assessment.statistics.estimate import Estimate, estimate_of
from semisup_core.errors import SemisupError
from semisup_core.files.table import Table
from semisup_core.labeling.candidates import suggested_rows
from semisup_core.models.fit import TooFewLabelsError
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.log import Kind, Source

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
    n_classes = len({row.label for row in pool.rows} - {None})
    if n_classes < 2:
        raise SemisupError(
            f"A simulation needs labels of at least two classes, and {pool.name} has "
            f"{n_classes}. Check its label column."
        )
    answers_in(test, workspace.state())  # Refuses a bad test file before any slow work.
    answers = _import_hidden(workspace, pool)
    budget = min(budget or LABELS_PER_CLASS * n_classes, len(workspace.state().open_rows))
    spent = 0
    for stop in _reported_counts(n_classes, budget):
        while spent < stop:
            workspace.progress("Labeling", spent / budget)
            spent += _label_next(workspace, answers, min(n_classes, stop - spent))
        state = workspace.state()
        yield Milestone(spent, len(state.classes), _estimates(workspace, test, methods))


def _import_hidden(workspace: Workspace, pool: Table) -> dict[int, str]:
    """Returns the label of each row of the corpus. Those that have none are skipped."""
    hidden = replace(pool, rows=[replace(row, label=None) for row in pool.rows])
    ids, _ = workspace.add(hidden, "unlabeled")
    with workspace.store.editing() as editor:
        corpus = editor.state.corpus
        rows = corpus.rows[[corpus.example_position(one) for one in ids]].tolist()
        answers = {at: row.label for at, row in zip(rows, pool.rows, strict=True) if row.label}
        editor.mark(
            (one for one, at in zip(ids, rows, strict=True) if at not in answers), Kind.SKIP
        )
    return answers


def _reported_counts(n_classes: int, budget: int) -> list[int]:
    scales = (10**power for power in range(len(str(budget))))
    counts = {n_classes * each * scale for scale in scales for each in REPORTED_PER_CLASS}
    return [*sorted(count for count in counts if count < budget), budget]


def _label_next(workspace: Workspace, answers: dict[int, str], n: int) -> int:
    state = workspace.state()
    rows = suggested_rows(workspace, n, state, workspace.space(state.corpus))
    ids = state.corpus.ids[state.corpus.first_copies[rows]]
    with workspace.store.editing() as editor:
        for row, document_id in zip(rows.tolist(), ids.tolist(), strict=True):
            editor.label([document_id], answers[row], Source.SIMULATED)
    return len(rows)


def _estimates(workspace: Workspace, test: Table, methods: tuple[str, ...]) -> dict[str, Estimate]:
    answers = answers_in(test, workspace.state())
    try:
        fits = {method: workspace.fit(method) for method in methods}
    except TooFewLabelsError:
        return {}
    return {
        method: estimate_of(np.equal(answers.predicted_by(fit), answers.truth))
        for method, fit in fits.items()
    }
