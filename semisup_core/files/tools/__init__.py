"""Other labeling tools' exports. Only a person's accepted answer becomes a label."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.columns import headings
from semisup_core.files.columns.choosing import find_column, guess_text
from semisup_core.files.labels.votes import SHORTEST_TELLING, answered_apart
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
        if not column and (column := _given_the_same_texts(records.columns, sample, options)):
            findings.note(f'Took the annotator from "{column}" (--annotator-column).')
    signed = replace(records, annotator=lambda entry: as_typed(entry.get(column)).strip())
    return replace(signed, annotator_column=column) if column else records


def _given_the_same_texts(
    columns: Sequence[str], sample: Sequence[Entry], options: ReadOptions
) -> str:
    """The column of people, such as "Participant", who answered about most of the long texts."""
    with suppress(SemisupError):
        for column in filter(headings.PERSON.search, columns):
            values = {c: [as_typed(entry.get(c)) for entry in sample] for c in columns}
            told = (find_column("", one, [*columns]) for one in options.text_columns or ())
            texts, people = values[next(told, "") or guess_text("", values)], values[column]
            apart = answered_apart([*zip(texts, people, strict=True)])
            n_long = sum(len(text) >= SHORTEST_TELLING for text in apart)
            if 2 * n_long > len({*texts}) and 2 * len({*people}) <= len(people):
                return column
    return ""
