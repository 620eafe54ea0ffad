"""Recognising the rows of a file that an earlier import already brought in."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping

from semisup_core.files.table import Table
from semisup_core.store.imported import Import


def earlier_twins(
    connection: sqlite3.Connection, earlier: list[Import], table: Table, keys: list[int]
) -> list[list[list[int]]]:
    """For each row, one list for each import, of the ids of documents that it may repeat.

    Rows that could be the same document share their lists, so a caller who takes an id from one
    has used it up for all.

    With ids on both sides, the same id and text make the same row. Without, equal texts may well
    be different people saying "thanks", so rows count as repeats only where the file contains the
    whole of an earlier import, as the same file or a growing export does.
    """
    twins: list[list[list[int]]] = [[] for _ in table.rows]
    new_keys = set(keys)
    for old in earlier:
        by_id = bool(old.layout.id_column and table.layout.id_column)
        columns = [] if by_id else sorted(_other_columns(old) & _other_columns(table))
        documents: defaultdict[Hashable, list[int]] = defaultdict(list)
        is_contained = True
        for document_id, key, external_id, cells in connection.execute(
            "SELECT id, text_key, external_id, cells FROM documents WHERE import_id = ?", (old.id,)
        ):
            if key in new_keys:
                rest = external_id if by_id else _values(json.loads(cells), columns)
                documents[key, rest].append(document_id)
            else:
                is_contained = False
        if not documents:
            continue
        identities = [
            (key, row.id if by_id else _values(row.cells, columns))
            for key, row in zip(keys, table.rows, strict=True)
        ]
        counts: Counter[Hashable] = Counter(identities)
        if by_id or (is_contained and all(counts[i] >= len(ids) for i, ids in documents.items())):
            for candidates, identity in zip(twins, identities, strict=True):
                if identity in documents:
                    candidates.append(documents[identity])
    return twins


def _other_columns(source: Import | Table) -> set[str]:
    return set(source.columns) - {source.layout.label_column, *source.layout.text_columns}


def _values(cells: Mapping[str, str], columns: list[str]) -> tuple[str, ...]:
    return tuple(cells.get(column, "") for column in columns)
