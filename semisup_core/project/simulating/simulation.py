"""A labeled file plays the annotator, or a finished review is read again in the ranking's order."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.holdout import holdout_of
from semisup_core.assessment.statistics.estimate import Estimate
from semisup_core.errors import SemisupError, TooFewLabelsError
from semisup_core.files.labels.names import class_key
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.table import Table
from semisup_core.importing.suitability import check_test_labels
from semisup_core.labeling.finding.screening import TARGET, Screening
from semisup_core.labeling.finishing import Completion
from semisup_core.labeling.target import Target, audit_of, next_batch
from semisup_core.project.commands import Commands
from semisup_core.project.samples import answer_key_of
from semisup_core.project.simulating.play import SimulatedAnnotator
from semisup_core.reporting.exports import AnswerColumns
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.encoding import text_key
from semisup_core.wording import listed

LABELS_PER_CLASS = 20
REPORTED_PER_CLASS = (1, 2, 5, 10)
"""The budgets that get a figure, each again at ten times the size."""

MOST_READ_AT_ONCE = 50
BATCH = 10
FOUND, OTHER = "found", "other"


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


@dataclass(frozen=True)
class Finished:
    completions: list[Completion]
    """How the table stood before each batch, and at the end."""
    accuracy: float
    """The finished table's, by the file's labels."""


def finish_table(workspace: Workspace, pool: Table, target: Target) -> Finished:
    """Import the labeled rows of `pool` without their labels, and read until the table is done."""
    rows = [row for row in pool.rows if row.names is not None]
    if not rows:
        raise SemisupError(f"No row of {pool.name} has a label. Check its label column.")
    key = _import_hidden(workspace, replace(pool, rows=rows, textless={})).key
    commands, corpus, completions = Commands(workspace), workspace.state().corpus, []
    answers = dict(zip(corpus.ids.tolist(), map(key.get, corpus.text_keys.tolist()), strict=True))
    while True:
        audit = audit_of(workspace, workspace.state(), workspace.space(corpus))
        completions.append(now := audit.completion(target.share))
        if now.reached:
            break
        workspace.progress("Reading", now.n_read / (now.n_read + now.n_to_read))
        n = max(min(MOST_READ_AT_ONCE, len(rows) // 20), len(rows) // 80, 1)
        batch = commands.serve(next_batch(workspace, workspace.state(), target, n))
        commands.label_each({id_: answers[id_] for id_ in batch})
    final = AnswerColumns(audit.state, audit.fit, LabelShape.list).final_names
    right = (
        {*map(class_key, final(position) or ())} == {*map(class_key, row.names or ())}
        for position, row in enumerate(rows)
    )
    return Finished(completions, sum(right) / len(rows))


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


@dataclass(frozen=True)
class Replay:
    n_records: int
    n_relevant: int
    reads_to_target: int
    work_saved: float
    """The target less the share of the records that were read to reach it: WSS@95."""
    reads_to_stop: int
    recall_at_stop: float
    finds: list[int]
    """How many records had been read at each find."""


def replay_review(
    workspace: Workspace, pool: Table, name: str, seed: int = 0, keywords: str | None = None
) -> Replay:
    """Read until the target is reached and the rule says stop, whichever comes later.

    The start is one random record of the class and one other or, given `keywords`, those alone.
    """
    commands = Commands(workspace)
    is_relevant = _import_review(workspace, pool, name)
    commands.add_class(FOUND, keywords or "")
    state = workspace.state()
    corpus, class_id = state.corpus, state.classes.id_of(FOUND)
    space, screening = workspace.space(corpus), Screening.of(workspace, state, class_id)
    relevant = np.unique(screening.originals[is_relevant])
    others = np.setdiff1d(screening.originals, relevant)
    if not len(others):
        raise SemisupError(f"Every row of {pool.name} has the class {name!r}. Choose a rarer one.")

    def read(rows: Ints) -> Screening:
        answers = np.where(np.isin(rows, relevant), FOUND, OTHER).tolist()
        by_id = dict(zip(corpus.ids_of_rows(rows), answers, strict=True))
        commands.simulate(workspace.state(), by_id)
        return Screening.of(workspace, workspace.state(), class_id)

    if keywords is None:
        rng = np.random.default_rng(seed)
        screening = read(np.array([rng.choice(relevant), rng.choice(others)]))
    n_records, needed = len(relevant) + len(others), ceil(TARGET * len(relevant))
    stop = None
    while True:
        n_read, n_found = int(screening.is_read.sum()), int(screening.is_found.sum())
        if stop is None and screening.is_reached():
            stop = n_read, n_found / len(relevant)
        if stop and n_found >= needed:
            break
        workspace.progress("Reading", n_read / n_records)
        rows = screening.ranked(space)[:BATCH]
        commands.offer(corpus.ids_of_rows(rows), class_id)
        screening = read(rows)
    finds = screening.finds.tolist()
    saved = TARGET - finds[needed - 1] / n_records
    return Replay(n_records, len(relevant), finds[needed - 1], saved, *stop, finds)


def _import_review(workspace: Workspace, pool: Table, name: str) -> Bools:
    """Import the labeled rows without their labels. Return whether each text has the class."""
    rows = [row for row in pool.rows if row.names is not None]
    relevant = [row for row in rows if class_key(name) in map(class_key, row.names or ())]
    if not relevant:
        names = sorted({each for row in rows for each in row.names or ()})
        remedy = f"Its classes are {listed(names)}." if names else "Check its label column."
        raise SemisupError(f"No row of {pool.name} has the class {name!r}. {remedy}")
    hidden = [replace(row, label=None, labels=None, votes=()) for row in rows]
    Commands(workspace).add(replace(pool, rows=hidden, textless={}), "unlabeled")
    corpus = workspace.state().corpus
    return np.isin(corpus.by_row(corpus.text_keys), [text_key(row.text) for row in relevant])
