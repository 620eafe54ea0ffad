"""Two saved models compared on a file, or on the rows of their project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.comparing.diff import Diff, Names, answers_of, diff_of, spelled
from semisup_core.documents import Document
from semisup_core.errors import SemisupError
from semisup_core.files.columns.headings import added_name
from semisup_core.files.labels.names import class_key
from semisup_core.files.reading import read_table
from semisup_core.files.table import ReadOptions, Table
from semisup_core.files.writers.formats import write_rows
from semisup_core.importing.other_questions import columns_for
from semisup_core.labeling.bulk import queueable
from semisup_core.methods.training import at_most
from semisup_core.models.lineage import Lineage
from semisup_core.models.model import Model, documents_for, read_any_model
from semisup_core.models.model_file import ModelParts
from semisup_core.reporting.exports import version_path
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Role
from semisup_core.store.derived.classes import LABELING, Classes
from semisup_core.store.encoding import text_key
from semisup_core.store.events import NONE, Kind, Source
from semisup_core.store.question import kind_for
from semisup_core.store.questions import Question
from semisup_core.store.state import State
from semisup_core.store.versions import Version
from semisup_core.store.wholes import UNCUT, number_wholes
from semisup_core.wording import counted, listed

MOST_ROWS = 3_000
"""Of a project's unlabeled rows, and of its labeled ones, that the two models are run on."""
ASKED_AT_ONCE = 20


def diff_on_file(
    paths: tuple[Path, Path], file: Path, options: ReadOptions, question: str | None = None
) -> tuple[Diff, Table]:
    old, new = map(read_any_model, paths)
    new = _asking(new, question or new.question, paths[1])
    if question or old.others:
        old = _asking(old, new.question, paths[0])
    table = _read(file, options, old, new)
    documents = [row.text for row in table.rows]
    answers = [answers_of(one, _as_read_by(one, new, table)) for one in (old, new)]
    rows = [(row.text, row.id) for row in table.rows]
    is_learned = old.lineage.has_learned(rows) | new.lineage.has_learned(rows)
    keys = np.array([*map(text_key, documents)], np.int64)
    wholes = number_wholes((row.id for row in table.rows), keys.tolist())
    labels = [None if row.unknown or row.partial else row.names for row in table.rows]
    families = np.where(wholes == UNCUT, keys, wholes)
    diff = diff_of((old, new), (answers[0], answers[1]), labels, is_learned, families)
    if n_learned := int(is_learned.sum()):
        diff.notes.append(f"Judged none of the {counted(n_learned, 'row')} that a model learned.")
    for path, one in zip(paths, (old, new), strict=True):
        if one.lineage.taught is None and diff.judged.any():
            diff.notes.append(
                f"{path.name} doesn't record its texts. Check that these are new to it."
            )
    return diff, table


def _asking(model: ModelParts, question: str, path: Path) -> ModelParts:
    every = {class_key(one.question): one for one in (model, *model.others)}
    if class_key(question) not in every:
        names = listed(one.question for one in every.values())
        raise SemisupError(f"{path.name} doesn't answer {question!r}. It answers {names}.")
    return every[class_key(question)]


def _read(file: Path, options: ReadOptions, old: ModelParts, new: ModelParts) -> Table:
    """Return a file's rows with their labels, unless the guessed column has none of the classes."""
    options = new.reading(options)
    labeled = kind_for(old.multi_label or new.multi_label).reading(
        replace(options, is_labeled=True)
    )
    if options.label_column or options.label_columns:
        return read_table(file, labeled)
    unlabeled = read_table(file, replace(options, label_column=""))
    # One file may hold the labels of several questions, each headed like its own.
    own = columns_for(Question(name=new.question), unlabeled, is_chosen=False)
    column = (own.get("label") or own.get("labels")) if new.question != "label" else None
    try:
        table = read_table(file, replace(labeled, label_column=column))
    except SemisupError:
        return unlabeled
    known = {class_key(name) for one in (old, new) for name in one.classes}
    found = {class_key(name) for row in table.rows for name in row.names or ()}
    return table if found & known else unlabeled


def _as_read_by(model: ModelParts, reader: ModelParts, table: Table) -> list[Document]:
    """Return the rows of a table that was read for one model, as another takes them."""
    columns = model.text_columns[0] if model.text_columns else ()
    differs = model.text_columns != reader.text_columns and {*columns} <= {*table.columns}
    if (differs and columns) or model.inputs.names != reader.inputs.names:
        return documents_for(Model(model), [row.cells for row in table.rows])
    return [row.text for row in table.rows]


def write_changes(path: Path, diff: Diff, table: Table) -> None:
    """Write the rows that changed. Those that lack a label are shuffled, so the first are fair."""
    columns = [*table.columns]
    blank = [] if table.layout.label_column else [added_name("label", columns)]
    added = [added_name(name, columns) for name in ("old_prediction", "new_prediction", "change")]
    changed = np.random.default_rng(0).permutation(np.flatnonzero(diff.changed)).tolist()
    rows = (
        [
            *(table.rows[at].cells.get(column, "") for column in (*columns, *blank)),
            *(spelled(diff.old[at]), spelled(diff.new[at]), diff.outcome(at)),
        ]
        for at in sorted(changed, key=diff.outcome)
    )
    write_rows(path, [*columns, *blank, *added], rows)


@dataclass(frozen=True, eq=False)
class VersionDiff:
    diff: Diff
    documents: Sequence[Document]
    to_ask: list[int]
    """The ids of the next few documents, in random order, on which the two disagree."""


def diff_of_versions(workspace: Workspace, state: State, old: Version, new: Version) -> VersionDiff:
    """Compare two versions on the rows that had no label when the later one was made."""
    corpus, labels, log = state.corpus, state.labels, state.log
    since = max(old.last_step, new.last_step)
    is_test = corpus.roles == Role.TEST
    is_taught = np.isin(log["kind"], LABELING) & (log["step"] <= since)
    is_taught &= ~np.isin(log["document"], corpus.ids[is_test])
    taught = np.isin(corpus.text_keys, log["text_key"][is_taught])
    is_fresh = (corpus.is_example | is_test) & ~labels.ruled_out
    is_fresh &= ~np.isin(corpus.families, corpus.families[taught])
    # A text's key is a hash: a shuffle that stays put when labels come.
    order = np.flatnonzero(is_fresh)[np.argsort(corpus.text_keys[is_fresh], kind="stable")]
    order = order[np.unique(corpus.text_keys[order], return_index=True)[1]]
    is_known = _is_known(state)
    # The queue chooses rows that one model finds hard, so its labels would favour the other.
    is_fair = is_known & (is_test | labels.held_out | (labels.sources == Source.IMPORTED))
    sample = order[~is_test[order]][:MOST_ROWS]
    positions = order[np.isin(order, np.r_[sample, at_most(order[is_fair[order]], MOST_ROWS)])]
    documents = [corpus.texts[at] for at in positions.tolist()]

    def run(version: Version) -> tuple[ModelParts, list[Names]]:
        path = version_path(workspace, version)
        parts = _asking(
            read_any_model(path), version.figures[str(workspace.question)]["name"], path
        )
        return parts, answers_of(parts, documents)

    key = workspace.question, positions.tobytes()
    runs = (corpus.memo.get((one.id, *key), partial(run, one)) for one in (old, new))
    (a, was), (b, now) = (_in_present_terms(state, *each) for each in runs)
    known = {*a.classes, *b.classes}
    given = [_names(state, at, known) if is_known[at] else None for at in positions.tolist()]
    none = np.zeros(len(positions), bool)
    diff = diff_of((a, b), (was, now), given, none, corpus.families[positions])
    asked = log["text_key"][(log["kind"] == Kind.QUEUE) & (log["step"] > since)]
    is_answered = diff.changed & is_known[positions] & np.isin(corpus.text_keys[positions], asked)
    has_had_turn = np.arange(len(positions)) <= np.flatnonzero(is_answered).max(initial=-1)
    counts = is_fair[positions] | (has_had_turn & diff.changed)
    truth = [
        names if is_counted else None for names, is_counted in zip(diff.truth, counts, strict=True)
    ]
    diff = replace(diff, truth=truth, is_sampled=bool(is_answered.any()))
    is_open = (queueable(labels) & ~labels.skipped & ~is_test)[positions]
    to_ask: Ints = corpus.ids[positions[diff.changed & is_open]][:ASKED_AT_ONCE]
    return VersionDiff(diff, documents, to_ask.tolist())


def _is_known(state: State) -> Bools:
    is_test = state.corpus.roles == Role.TEST
    is_known: Bools = state.labels.present & (state.labels.protected | is_test)
    return is_known


def _in_present_terms(
    state: State, model: ModelParts, answers: list[Names]
) -> tuple[ModelParts, list[Names]]:
    """Return a model and its answers with the renames and merges that have been made since."""
    classes = state.classes
    paths = {name: _path(classes, classes.id_in_file(name)) or [name] for name in model.classes}
    present = {path[0]: [*map(class_key, path[1:])] for path in paths.values()}
    model = model._replace(classes=[*present], lineage=Lineage([*present.values()]))
    return model, [frozenset(paths[name][0] for name in names) for names in answers]


def _names(state: State, position: int, known: set[str]) -> list[str] | None:
    """Return a document's classes. One that is newer than the models counts as its parent."""
    if state.answer_names(position)[1]:
        return None
    paths = (_path(state.classes, class_id) for class_id in state.class_ids_of(position))
    return [next(filter(known.__contains__, path), path[0]) for path in paths]


def _path(classes: Classes, class_id: int) -> list[str]:
    """Return the name of a class, and then those of its parents."""
    return [] if class_id == NONE else [*map(classes.name, reversed(classes.path(class_id)))]
