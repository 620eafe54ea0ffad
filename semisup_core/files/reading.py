"""The one reader behind the app and every command."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from semisup_core import limits
from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.columns import choose_columns
from semisup_core.files.formats import open_files
from semisup_core.files.grid import SAMPLE_ROWS
from semisup_core.files.headings import is_our_labeled_table
from semisup_core.files.labels import class_key
from semisup_core.files.sources import (
    Source,
    check_unpacked_size,
    files_in,
    naming_failures,
    rereadable,
    too_long,
)
from semisup_core.files.table import (
    GUESS,
    Findings,
    Layout,
    ReadOptions,
    Records,
    Row,
    Table,
    Upload,
)
from semisup_core.files.tools import choices_in, doccano_parts, with_tool_answers
from semisup_core.wording import counted, listed


@dataclass(frozen=True)
class Part:
    """One table of a source. Its rows are read as they are asked for, and may lack a text."""

    columns: tuple[str, ...]
    layout: Layout
    rows: Iterator[Row]


def read_table(source: Source | Sequence[Source], options: ReadOptions = GUESS) -> Table:
    """Read a file, folder or upload, or several, into one table within the limits of a project."""
    sources = [source] if isinstance(source, Path | Upload) else list(source)
    name = name_of(sources)
    findings = Findings()
    columns: dict[str, None] = {}
    layouts: list[Layout] = []
    rows: list[Row] = []
    textless: dict[int, Row] = {}
    characters = 0
    with stream_table(sources, options, findings, bounded=True) as parts:
        for part in parts:
            columns |= dict.fromkeys(part.columns)
            layouts.append(part.layout)
            for row in part.rows:
                if not row.text.strip():
                    findings.left_out["rows with no text"] += 1
                    textless[len(rows) + len(textless)] = row
                    continue
                rows.append(row)
                characters += len(row.text)  # Parquet and workbooks can pack one text many times.
                check_unpacked_size(name, characters)
                if len(rows) > limits.MAX_DOCUMENTS:
                    raise SemisupError(
                        f"{name} is over the limit of {limits.MAX_DOCUMENTS:,} rows in a project. "
                        "Train on a part of it, and label the rest with `semisup predict`."
                    )
    if not rows:
        raise no_texts(name, layouts[0] if findings.left_out["rows with no text"] else None)
    rows = _merge_spellings(name, rows, findings)
    _note_repeated_ids(rows, findings)
    notes = findings.sentences()
    return Table(name, tuple(columns), rows, notes, layouts[0], findings.left_out, textless)


@contextmanager
def stream_table(
    sources: Sequence[Source], options: ReadOptions, findings: Findings, *, bounded: bool = False
) -> Iterator[Iterator[Part]]:
    """Read sources of any length in level memory, one table after another."""

    def parts() -> Iterator[Part]:
        with naming_failures(name_of(sources)):
            files = [file for source in sources for file in files_in(rereadable(source), opened)]
            if bounded:
                check_unpacked_size(name_of(sources), sum(file.unpacked_size() for file in files))
            for name, records in open_files(files, options, findings, opened):
                if part := _part(name, records, options, findings):
                    yield part

    with ExitStack() as opened:
        yield parts()


def outline(sources: Sequence[Source], options: ReadOptions) -> tuple[tuple[str, ...], Layout]:
    """The first table's columns and format, to choose from when the guess at them has failed."""
    neutral = replace(options, text_columns=("1",), label_column="", id_column="")
    with stream_table(sources, neutral, Findings()) as parts:
        for part in parts:
            return part.columns, replace(part.layout, text_columns=())
    raise no_texts(name_of(sources))


def no_texts(name: str, layout: Layout | None = None) -> SemisupError:
    if layout and layout.text_per is None:
        return SemisupError(
            f"In {name}, the column {listed(layout.text_columns)} is empty. Choose the column "
            "that holds the text (--text-column)."
        )
    return SemisupError(f"{name} is empty: it holds no texts. Check that it is the right file.")


def name_of(sources: Sequence[Source]) -> str:
    if not sources:
        raise SemisupError("No file was given. Choose at least one.")
    first = sources[0].name or str(sources[0])
    return first + (f" and {counted(len(sources) - 1, 'more file')}" if sources[1:] else "")


def _part(name: str, records: Records, options: ReadOptions, findings: Findings) -> Part | None:
    sample, records = _peek(records)
    if not sample or not records.columns:
        return None
    if not is_our_labeled_table(records.columns):
        sample, records = _peek(with_tool_answers(records, sample, findings))
    values = {
        column: [cell for entry in sample if (cell := as_typed(entry.get(column)).strip())]
        for column in records.columns
    }
    layout = choose_columns(name, values, records.layout, options, findings)
    known = set(values[layout.label_column]) if layout.label_column else set()
    read_label = _LabelReader(
        layout, known, is_our_labeled_table(records.columns), options, findings
    )

    def rows() -> Iterator[Row]:
        with naming_failures(name):
            for entry in records.entries:
                cells = {column: as_typed(entry.get(column)) for column in records.columns}
                pieces = [cells[column] for column in layout.text_columns]
                text = "\n".join(filter(None, pieces if records.verbatim else map(_tidy, pieces)))
                if len(text) > limits.MAX_TEXT_CHARACTERS:
                    raise too_long(f"A text in {name}")
                label = read_label(entry.get(layout.label_column)) if layout.label_column else None
                id_ = cells[layout.id_column].strip() if layout.id_column else None
                yield Row(text, label, id_ or None, cells)

    return Part(records.columns, layout, rows())


def _peek(records: Records) -> tuple[list[dict[str, Any]], Records]:
    sample = list(islice(records.entries, SAMPLE_ROWS))
    return sample, replace(records, entries=chain(sample, records.entries))


def _tidy(text: str) -> str:
    return text.strip().replace("\r\n", "\n").replace("\r", "\n")


@dataclass(frozen=True)
class _LabelReader:
    """Turns a cell of the label column into one class, or none."""

    layout: Layout
    known: set[str]
    exported: bool
    options: ReadOptions
    findings: Findings
    plain: dict[str, str] = field(default_factory=dict)
    """The cells seen so far that simply name a class, as nearly all do."""

    def __call__(self, value: Any) -> str | None:
        if isinstance(value, str) and value in self.plain:
            return self.plain[value]
        label = self._read(value)
        if label and isinstance(value, str) and len(self.plain) < limits.MAX_CLASSES:
            self.plain[value] = label
        return label

    def _read(self, value: Any) -> str | None:
        if value is None or value == "":
            return None
        names = [value] if self.exported and isinstance(value, str) else choices_in(value)
        if isinstance(value, str) and "#" in value and self.layout.separator and not self.exported:
            names = doccano_parts(value, self.known, self.layout.format.startswith("doccano"))
        if len(names) > 1 and len({class_key(as_typed(name)) for name in names}) > 1:
            self.findings.unlabeled["more than one class is given"] += 1
            return None
        label = as_typed(names[0]).strip() if names else ""
        if label in ("-1", "-1.0") and self._minus_one_is_unlabeled(names[0]):
            self.findings.unlabeled["its label is -1 (--minus-one class keeps it)"] += 1
            return None
        return label if class_key(label) else None

    def _minus_one_is_unlabeled(self, value: Any) -> bool:
        if self.options.minus_one_unlabeled is not None:
            return self.options.minus_one_unlabeled
        if isinstance(value, str):
            self.findings.note(
                "Kept -1 as a class. It can mean no label instead (--minus-one unlabeled)."
            )
        return not isinstance(value, str)


def _merge_spellings(name: str, rows: list[Row], findings: Findings) -> list[Row]:
    """Give each class its commonest spelling, or the first among equals."""
    spellings: dict[str, list[str]] = {}
    for label, _ in Counter(row.label for row in rows if row.label).most_common():
        spellings.setdefault(class_key(label), []).append(label)
    if len(spellings) > limits.MAX_CLASSES:
        raise SemisupError(
            f"{name} has {len(spellings):,} different labels, over the limit of "
            f"{limits.MAX_CLASSES:,} classes. Check which column holds the label (--label-column)."
        )
    merged: dict[str | None, str] = {}
    for usual, *others in spellings.values():
        if others:
            findings.note(f'Merged {listed(others)} into the class "{usual}".')
            merged |= dict.fromkeys(others, usual)
    return [replace(row, label=merged[row.label]) if row.label in merged else row for row in rows]


def _note_repeated_ids(rows: list[Row], findings: Findings) -> None:
    counts = Counter(row.id for row in rows if row.id)
    if repeated := [id_ for id_, count in counts.items() if count > 1]:
        findings.note(
            f"{counted(len(repeated), 'id')} repeated: {listed(repeated, most=3)}. "
            "Every row was kept."
        )
