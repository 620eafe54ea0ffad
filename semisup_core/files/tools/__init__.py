"""Other labeling tools' exports. Only a person's accepted answer becomes a label."""

from collections.abc import Sequence
from dataclasses import replace

from semisup_core.files import headings
from semisup_core.files.cells import as_typed
from semisup_core.files.columns import find_column
from semisup_core.files.table import Entry, Findings, ReadOptions, Records
from semisup_core.files.tools import argilla, doccano, label_studio, prodigy, rayyan


def with_tool_answers(
    name: str, records: Records, sample: Sequence[Entry], options: ReadOptions, findings: Findings
) -> Records:
    """Return the records with their questions and annotators, if a tool wrote them."""
    if options.annotator_column is not None:
        return _signed(
            records,
            options.annotator_column
            and find_column(name, options.annotator_column, [*records.columns]),
        )
    if records.questions or headings.ends_as_our_labeled_table(records.columns):
        return records
    found = (
        label_studio.read_flat(records, sample)
        or argilla.read(records, sample)
        or prodigy.read(records, sample)
        or rayyan.read(records, sample)
        or doccano.read(name, records, sample, findings)
    )
    return found or _signed(records, next(filter(headings.names_annotator, records.columns), ""))


def _signed(records: Records, column: str) -> Records:
    if not column:
        return records
    return replace(
        records,
        annotator=lambda entry: as_typed(entry.get(column)).strip(),
        annotator_column=column,
    )
