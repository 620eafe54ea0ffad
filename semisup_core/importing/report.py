"""What a file's rows are to a project, in counts and notes."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from semisup_core.files.columns.feature_columns import giveaways
from semisup_core.files.labels.names import class_key, near_twins
from semisup_core.files.table import Row, Table
from semisup_core.importing.effects import Arrival, Effect
from semisup_core.importing.matching import own_columns
from semisup_core.importing.returning import is_our_votes_or_ris
from semisup_core.store.corpus import Role
from semisup_core.store.events import NONE, SET
from semisup_core.store.imported import Import, Report, newest_cells
from semisup_core.store.state import State
from semisup_core.wording import counted, listed


def report_on(
    connection: sqlite3.Connection,
    state: State,
    table: Table,
    role: Role,
    arrivals: list[Arrival],
    earlier: list[Import],
    unrelated: list[str],
) -> Report:
    corpus, labels = state.corpus, state.labels
    arrivals = [arrival for arrival in arrivals if arrival.has_text]
    added = [arrival for arrival in arrivals if arrival.position == NONE]
    known = [arrival for arrival in arrivals if arrival.position != NONE]
    compared = () if is_our_votes_or_ris(table) else known
    edits = [*_differences(connection, table, {old.document or NONE: old.row for old in compared})]
    edited = {document for document, column in edits if column != table.layout.id_column}
    n_changed = sum(
        old.effect in (Effect.GIVES, Effect.MARKS, Effect.VOTES)
        or old.key != int(corpus.text_keys[old.position])
        or old.document in edited
        for old in known
    )
    is_kin = np.isin(corpus.roles, role.kin)
    copies = Counter(corpus.text_keys[is_kin].tolist()) + Counter(new.key for new in added)
    opposite = corpus.is_example if role == Role.TEST else corpus.roles == Role.TEST
    across = set() if role == Role.BACKGROUND else set(corpus.text_keys[opposite].tolist())
    counts = {
        "copies": sum(copies[new.key] > 1 for new in added),
        "conflicts": _n_conflicts(state, role, arrivals),
        "in_test_and_training": sum(new.key in across for new in added),
    }
    others = {
        "reworded": sum(old.key != int(corpus.text_keys[old.position]) for old in known),
        "corrected": sum(a.effect == Effect.GIVES and labels.protected[a.position] for a in known),
        "overruled": sum(a.effect in (Effect.REPEATS, Effect.OUTDATED) for a in known),
    }
    notes = [f"{_NOTES[name]}: {count:,}." for name, count in (others | counts).items() if count]
    notes += _warnings(connection, state, table, earlier, added, edits)
    if role in (Role.LABELED, Role.TEST):
        theirs = [entry.name for entry in state.classes.by_name]
        names = {name for row in table.rows for name in row.names or ()}
        said = {*table.notes, *near_twins(theirs)}
        notes += [note for note in near_twins([*sorted(names), *theirs]) if note not in said]
    if unrelated:
        notes.append(
            f"Its ids stand for other texts in {listed(unrelated)}, so rows were compared by "
            "their text and their other columns."
        )
    if role == Role.UNLABELED and any(row.names is not None for row in table.rows):
        notes.append("Its labels are not used, since it is added as unlabeled text.")
    return Report(
        read=len(arrivals),
        added=len(added),
        labeled=sum(
            a.effect in (Effect.GIVES, Effect.VOTES) and (a.ruling or a.row).names is not None
            for a in arrivals
        ),
        repeated=len(known) - n_changed,
        changed=n_changed,
        left_out=dict(table.left_out),
        notes=[*table.notes, *giveaways(table), *notes],
        **counts,
    )


def _differences(
    connection: sqlite3.Connection, table: Table, rows: dict[int, Row]
) -> Iterator[tuple[int, str]]:
    """Yield each document and column in which its newest stored row differs from the one given."""
    columns = own_columns(table) | {table.layout.id_column}
    for document, cells in newest_cells(connection, rows if columns != {None} else ()):
        for column, cell in cells.items():
            if column in columns and cell.strip() != rows[document].cells.get(column, "").strip():
                yield document, column


def _warnings(
    connection: sqlite3.Connection,
    state: State,
    table: Table,
    earlier: list[Import],
    added: list[Arrival],
    edits: list[tuple[int, str]],
) -> Iterator[str]:
    """Yield a note on each thing that the user more likely did by mistake than on purpose."""
    corpus = state.corpus
    rows = corpus.rows_of_keys(np.array([new.key for new in added], np.int64))
    twins = [new.row for new, row in zip(added, rows, strict=True) if row != NONE]
    if len(twins) > max(len(added) / 2, 1):
        by_document = dict(zip(corpus.ids_of_rows(rows[rows != NONE]), twins, strict=True))
        columns = Counter(column for _, column in _differences(connection, table, by_document))
        if columns:
            yield (
                f"The project already has the text of {len(twins):,} of the new rows, but they "
                f"differ in {listed(name for name, _ in columns.most_common(3))}. If they are the "
                "same rows, delete that column from the file, or they will be there twice."
            )
    old_labels = {column for old in earlier for column in old.layout.label_columns}
    for column, n in Counter(column for _, column in edits if column in old_labels).items():
        yield (
            f"{listed([column])} has been changed in {counted(n, 'row')}, but the labels are taken "
            f"from {listed([table.layout.label_column or 'no column'])}. To use those changes, "
            "choose it as the label column."
        )


def _n_conflicts(state: State, role: Role, arrivals: list[Arrival]) -> int:
    """Return how many of the labels given differ from that of another row with the same text."""
    corpus, labels, classes = state.corpus, state.labels, state.classes
    if any(arrival.row.labels is not None for arrival in arrivals):
        return _n_set_conflicts(arrivals)
    giving = [arrival for arrival in arrivals if arrival.effect == Effect.GIVES]
    stays = np.isin(corpus.roles, role.kin) & labels.protected & (labels.classes != SET)
    stays[[arrival.position for arrival in giving if arrival.position != NONE]] = False
    classes_of: defaultdict[int, set[int | str]] = defaultdict(set)
    for key, class_id in np.column_stack([corpus.text_keys, labels.classes])[stays].tolist():
        classes_of[key].add(class_id)
    for arrival in giving:
        class_id = classes.id_in_file(name := str(arrival.row.label))
        classes_of[arrival.key].add(class_key(name) if class_id == NONE else class_id)
    return sum(len(classes_of[arrival.key]) > 1 for arrival in giving)


def _n_set_conflicts(arrivals: list[Arrival]) -> int:
    """Return how many rows have other classes than another of the file with the same text."""
    giving = [arrival for arrival in arrivals if arrival.effect == Effect.GIVES]
    answers = {(each.key, frozenset(map(class_key, each.row.names or ()))) for each in giving}
    n_answers = Counter(key for key, _ in answers)
    return sum(n_answers[arrival.key] > 1 for arrival in giving)


_NOTES = {
    "reworded": "Rows whose text replaces the one that their id has in the project",
    "corrected": "Labels that replace the one that their row has in the project",
    "overruled": "Labels that have been changed in the project since, and stay so",
    "copies": "Rows with the same text as another row (one label covers all copies)",
    "conflicts": "Rows whose label conflicts with another label of the same text (none replaced)",
    "in_test_and_training": "Texts in both test and training data, which flatters the test score",
}
