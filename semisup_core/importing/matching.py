"""Which rows of a file are documents that the project already has.

An id joins two rows if their contents bear it out. Without ids, rows that agree in the text and
in every other column of both files are joined where the files overlap. A document matches at most
one row of a file, so repeats within a file stay.
"""

import sqlite3
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import median

from semisup_core.documents import Document, as_row, has_cells, runs_of, spelled, text_of
from semisup_core.files.columns.citation import citation_of
from semisup_core.files.columns.headings import is_our_labeled_table
from semisup_core.files.labels.names import class_key
from semisup_core.files.labels.votes import SHORTEST_TELLING
from semisup_core.files.table import Row, Table
from semisup_core.importing.overlap import Look, Pair, in_turn, left_over, same_rows
from semisup_core.importing.returning import is_our_ris, is_our_votes
from semisup_core.store.encoding import text_key
from semisup_core.store.imported import Import, rows_if_related

LIKE_ENOUGH = 0.6
"""How alike an edited text must stay, for its id to join it to its row."""
MOST_COMPARED = 15
_ID = "\0"
"""Stands for the id among the columns, where it names a customer or the like and no row."""


@dataclass(slots=True)
class Entry:
    """What matching needs of a row. `document` is None for a row that is new."""

    key: int
    id: str | None
    text: Document
    cells: dict[str, str]
    document: int | None = None


def match_rows(
    connection: sqlite3.Connection, earlier: list[Import], table: Table, rows: Sequence[Row]
) -> tuple[list[Entry], list[str]]:
    """Return each row's entry, and the files whose like ids are of other texts."""
    entries = [Entry(text_key(row.text), row.id, row.text, row.cells) for row in rows]
    keys, ids = {entry.key for entry in entries}, {entry.id for entry in entries} - {None}
    unrelated: list[str] = []
    if is_our_votes(table):
        _match_votes(
            [one for old in earlier for one in _stored(connection, old, keys, set())], entries
        )
        return entries, unrelated
    # The file may be an earlier one again, and otherwise is likeliest to follow their order.
    for old in sorted(earlier, key=lambda old: old.report.read != len(table.rows)):
        if all(entry.document for entry in entries):
            break
        if not (stored := _stored(connection, old, keys, ids)):
            continue
        columns = _compared_columns(old, table, stored, entries)
        has_ids = any(entry.id for entry in stored) and bool(ids)
        if old.layout.id_column in {*table.columns} - {table.layout.id_column}:
            has_ids = has_ids and any(entry.id in ids for entry in stored)  # Of another column.
        if has_ids and (_ids_recur(stored) or _ids_recur(entries)):
            columns, has_ids = [*columns, _ID], False
        by_id = _pairs_by_id(stored, entries, columns) if has_ids else None
        if has_ids and by_id is None:
            unrelated.append(old.name)
        _join(stored, entries, by_id or [])
        _match_by_look(old, table, stored, entries, columns, ids_differ=by_id is not None)
    return entries, unrelated


def own_columns(source: Import | Table) -> set[str]:
    """Return the columns that tell a row from another with the same text."""
    layout = source.layout
    others = {layout.label_column, layout.id_column, *layout.text_columns, *layout.tool_columns}
    others |= {*layout.inputs.names}
    return set(source.columns) - others - {*layout.label_columns, layout.annotator_column}


def groupable_columns(source: Import) -> set[str]:
    """Return the `own_columns`, and the features that are no mere points of a series."""
    features = source.layout.feature_columns
    singles = set(features).difference(*runs_of(features))
    return own_columns(source) | singles.intersection(source.columns)


def _stored(
    connection: sqlite3.Connection, old: Import, keys: set[int], ids: set[str | None]
) -> list[Entry]:
    """An earlier file's rows in order, or none if it shares no text and no id with the new one."""
    return [
        Entry(row.text_key, row.external_id, row.text or "", row.cells, row.document)
        for row in rows_if_related(connection, old.id, keys, ids)
    ]


def _compared_columns(old: Import, table: Table, *files: list[Entry]) -> list[str]:
    """The user's columns of both files, but for one that only counts the rows of each."""

    def counts_rows(column: str, rows: list[Entry]) -> bool:
        numbered = (enumerate(rows, start) for start in (0, 1))
        is_count = any(all(row.cells.get(column) == str(n) for n, row in some) for some in numbered)
        return is_count and len(rows) > 2

    shared = own_columns(old) & own_columns(table)
    shared -= {old.layout.guess_column, table.layout.guess_column}
    return sorted(c for c in shared if not all(counts_rows(c, rows) for rows in files))


def _ids_recur(rows: list[Entry]) -> bool:
    ids = [row.id for row in rows if row.id]
    return len(set(ids)) < 0.9 * len(ids)


def _join(stored: list[Entry], entries: list[Entry], pairs: list[Pair]) -> None:
    taken = {entry.document for entry in entries}
    for old, new in pairs:
        if entries[new].document is None and stored[old].document not in taken:
            taken.add(document := stored[old].document)
            entries[new].document = document


def _pairs_by_id(
    stored: list[Entry], entries: list[Entry], columns: list[str]
) -> list[Pair] | None:
    """The rows that their ids join, or None if the ids name other things in the two files."""
    olds, news = ([at for at, row in enumerate(rows) if row.id] for rows in (stored, entries))
    before, after = ([(row.id, row.key) for row in rows] for rows in (stored, entries))
    same = in_turn(before, after, olds, news)
    rest = left_over(same, olds, news)
    changed = in_turn([row.id for row in stored], [row.id for row in entries], *rest)
    n_old, n_new = (Counter(row.key for row in rows) for rows in (stored, entries))
    blank = [(a, b) for a, b in changed if not (stored[a].text and entries[b].text)]
    changed = [(a, b) for a, b in changed if stored[a].text and entries[b].text]
    if any(n_old[key] == n_new[key] == 1 for key in (entries[b].key for _, b in changed)):
        return None  # A text has moved to another's id, as it does with row numbers.
    n_telling = sum(n_old[stored[a].key] == n_new[stored[a].key] == 1 for a, _ in same)
    others = stored[:: len(stored) // MOST_COMPARED + 1]
    if n_telling < len(changed) and len(same) < 10 * len(changed):
        return None
    # Under a customer's id, the same short answer may be another month's.
    if not n_telling and len(same) < 10:
        same = [(a, b) for a, b in same if _look(stored[a], columns) == _look(entries[b], columns)]
    n_ids = Counter(row.id for rows in (stored, entries) for row in rows)
    edited = [
        (a, b)
        for a, b in changed
        if n_ids[stored[a].id] == 2 and _is_edit(stored[a], entries[b].text, others)
    ]
    return same + edited + blank


def _is_edit(row: Entry, new: Document, others: list[Entry]) -> bool:
    """Whether a text is far more like a row's than the `others`, which may share a template."""
    if has_cells(new) and not text_of(new):
        before, after = as_row(row.text).cells, as_row(new).cells
        is_same = [
            cell == before.get(name) for name, cell in after.items() if isinstance(cell, float)
        ]
        return len(is_same) > 2 and 2 * sum(is_same) > len(is_same)
    shorter, longer = sorted((text_of(row.text), text_of(new)), key=len)
    goes_on = longer.startswith(shorter) and not longer[len(shorter) :][:1].isalnum()
    if shorter == longer or (goes_on and len(shorter) >= SHORTEST_TELLING):
        return True
    pieces = _trigrams(text_of(new))

    def likeness(other: Entry) -> float:
        theirs = _trigrams(text_of(other.text))
        return 2 * len(pieces & theirs) / (len(pieces) + len(theirs) or 1)

    usual = median([likeness(other) for other in others if other is not row] or [0])
    return likeness(row) >= max(LIKE_ENOUGH, (1 + usual) / 2)


def _trigrams(text: str) -> set[str]:
    text = " ".join(text[:1000].casefold().split())
    return {text[at : at + 3] for at in range(len(text) - 2)}


def _look(entry: Entry, columns: list[str]) -> Look:
    cells = [(entry.id or "") if c == _ID else entry.cells.get(c, "").strip() for c in columns]
    row = as_row(entry.text)
    length = sum(map(len, [row.text, *map(spelled, row.values), *row.sequences.values()]))
    return Look((entry.key, *cells), length + sum(map(len, cells)))


def _match_by_look(
    old: Import,
    table: Table,
    stored: list[Entry],
    entries: list[Entry],
    columns: list[str],
    *,
    ids_differ: bool,
) -> None:
    """Join the rows that are left. If `ids_differ`, two that both have an id are not the same."""
    taken = {entry.document for entry in entries}
    stored, free = (
        [one for one in rows if not (ids_differ and one.id)] for rows in (stored, entries)
    )
    olds = [at for at, one in enumerate(stored) if one.document not in taken]
    news = [at for at, one in enumerate(free) if one.document is None]
    if not (olds and news):
        return
    if is_ris := is_our_ris(table):  # It has other columns than the files that it was made of.
        looks = [
            [Look((one.key, citation_of(one.cells).year), len(text_of(one.text))) for one in rows]
            for rows in (stored, free)
        ]
    else:
        looks = [[_look(one, columns) for one in rows] for rows in (stored, free)]
    pairs = same_rows(
        looks[0], looks[1], olds, news, is_copy=is_ris or is_our_labeled_table(table.columns)
    )

    # Among copies of a row, each finds one with its own label first.
    def labeled(side: int, rows: list[Entry], column: str | None) -> list[Hashable]:
        labels = (class_key(row.cells.get(column or "", "")) for row in rows)
        return [*zip(looks[side], labels, strict=True)]

    olds, news = (sorted(pair[side] for pair in pairs) for side in (0, 1))
    labels = (
        labeled(0, stored, old.layout.label_column),
        labeled(1, free, table.layout.label_column),
    )
    kept = [(a, b) for a, b in pairs if labels[0][a] == labels[1][b]]
    kept += in_turn(*labels, *left_over(kept, olds, news))
    _join(stored, free, kept + in_turn(looks[0], looks[1], *left_over(kept, olds, news)))


def _match_votes(stored: list[Entry], entries: list[Entry]) -> None:
    """Our table of votes has the project's own ids, and no other column to compare."""
    stored = [*{(one.document, one.key): one for one in stored}.values()]
    ours = [(str(one.document), one.key) for one in stored], [(one.id, one.key) for one in entries]
    _join(stored, entries, in_turn(*ours, range(len(stored)), range(len(entries))))
    taken = {entry.document for entry in entries}
    olds = (at for at, one in enumerate(stored) if one.document not in taken)
    news = (at for at, one in enumerate(entries) if one.document is None)
    by_text = [one.key for one in stored], [one.key for one in entries]
    _join(stored, entries, in_turn(*by_text, olds, news))
