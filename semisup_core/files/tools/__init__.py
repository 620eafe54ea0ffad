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
    if (column := options.annotator_column) is not None:
        column = column and find_column(name, column, [*records.columns])
    elif records.questions or headings.ends_as_our_labeled_table(records.columns):
        return records
    elif found := (
        label_studio.read_flat(records, sample)
        or argilla.read(records, sample)
        or prodigy.read(records, sample)
        or rayyan.read(records, sample)
        or doccano.read(name, records, sample, findings)
    ):
        return found
    else:
        column = next(filter(headings.names_annotator, records.columns), "")
    signed = replace(records, annotator=lambda entry: as_typed(entry.get(column)).strip())
    return replace(signed, annotator_column=column) if column else records
