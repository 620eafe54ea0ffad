"""The one reader behind the app and every command."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from semisup_core import limits
from semisup_core.documents import Document, Inputs, is_blank, text_of
from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_serial, as_typed
from semisup_core.files.columns.choosing import choose_columns
from semisup_core.files.columns.feature_columns import (
    document_of,
    has_decimal_commas,
    note_kinds,
    places_of,
)
from semisup_core.files.columns.headings import VOTES, is_our_labeled_table, is_ours
from semisup_core.files.documents.formats import format_of
from semisup_core.files.formats.choosing import open_files
from semisup_core.files.formats.grid import SAMPLE_ROWS
from semisup_core.files.formats.references import AS_IT_CAME
from semisup_core.files.labels.cells import LabelReader, with_merged_spellings
from semisup_core.files.labels.separators import indicator_classes
from semisup_core.files.labels.set_votes import SetCount
from semisup_core.files.labels.sets import Unread, as_one_class, note_several, read_sets
from semisup_core.files.labels.votes import Answers, Ballot, answers_in, gathered
from semisup_core.files.sources import (
    Source,
    check_rows,
    check_unpacked_size,
    files_in,
    naming_failures,
    rereadable,
    too_long,
)
from semisup_core.files.table import (
    GUESS,
    Entry,
    Findings,
    Layout,
    ReadOptions,
    Records,
    Row,
    Table,
    Upload,
)
from semisup_core.files.tools import with_tool_answers
from semisup_core.wording import counted, listed


@dataclass(frozen=True)
class Part:
    """One table of a source. Its rows are read as they are asked for, and may lack a text."""

    name: str
    columns: tuple[str, ...]
    layout: Layout
    rows: Iterator[Row]
    labels: LabelReader


def read_table(source: Source | Sequence[Source], options: ReadOptions = GUESS) -> Table:
    """Read a file, folder or upload, or several, into one table within the limits of a project."""
    sources = [source] if isinstance(source, Path | Upload) else list(source)
    name = name_of(sources)
    findings, used, n_rows, n_characters = Findings(bounded=True), options, 0, 0
    columns: dict[str, None] = {}
    layouts: list[Layout] = []
    files: list[tuple[str, list[Row]]] = []
    with stream_table(sources, options, findings) as parts:
        for part in parts:
            columns |= dict.fromkeys(part.columns)
            layout, rows = part.layout, list[Row]()
            for row in islice(part.rows, limits.MAX_DOCUMENTS + 1 - n_rows):
                # Parquet and workbooks can pack one text many times.
                check_unpacked_size(name, n_characters := n_characters + _size(row))
                rows.append(row)
            check_rows(name, n_rows := n_rows + len(rows))
            if layout.multi_label:
                layout, rows = read_sets(part.name, rows, part.labels)
            layouts.append(layout)
            used = part.labels.options
            files.append((part.name, rows))
    _check_label(name, layouts, options, findings)
    multi_label = any(layout.multi_label for layout in layouts)
    count = SetCount(answers_in(files), findings) if multi_label else None
    by_text = not (used.id_column or is_ours([*columns]))
    everything = gathered(files, findings, count, by_text=by_text)
    classes = _classes_named(layouts, count)
    if count:
        count.note_ties()
    if multi_label and options.multi_label is False:
        everything, multi_label, classes = as_one_class(everything, findings), False, ()
    textless = {place: row for place, row in enumerate(everything) if is_blank(row.text)}
    rows = [row for place, row in enumerate(everything) if place not in textless]
    if not rows:
        error = no_texts(name, layouts[0] if textless else None, findings)
        raise SemisupError(f"{name} holds no texts. {findings.lost}") if findings.lost else error
    if textless:
        findings.left_out["rows with no text"] = len(textless)
    rows = with_merged_spellings(name, rows, findings)
    _note_repeated_ids(rows, findings)
    if len(layouts) > 1 and len({one.inputs for one in layouts}) > 1:
        raise SemisupError(f"The tables of {name} differ in their features. Add them one by one.")
    if (last := text_of(rows[-1].text)).lower().strip(" :") in (
        "total",
        "totals",
        "grand total",
        "sum",
    ):
        findings.note(f"Kept the last row, {listed([last])}. Delete it if it is a sum.")
    tool_columns = tuple(dict.fromkeys(c for layout in layouts for c in layout.tool_columns))
    layout = replace(layouts[0], tool_columns=tool_columns, multi_label=multi_label)
    several = not multi_label and note_several(rows, layout.label_column or "", findings)
    found = rows, findings.sentences(), layout, findings.left_out, textless, classes
    return Table(
        name, tuple(columns), *found, several, findings.could_be_label, used, findings.parents
    )


def _check_label(name: str, layouts: list[Layout], told: ReadOptions, findings: Findings) -> None:
    if told.is_labeled and findings.could_be_label and not any(a.label_column for a in layouts):
        flags = "--label-column" + (
            ", or --multi-label to read several" if findings.several else ""
        )
        raise SemisupError(
            f"Say which column of {name} holds the labels ({flags}). It could be "
            f"{listed(findings.could_be_label)}. If none does, add the file as unlabeled."
        )


def _classes_named(layouts: list[Layout], count: SetCount | None) -> tuple[str, ...]:
    """The classes that have a 0/1 column, or that a yes/no task asks about."""
    headed = (one.label_columns for one in layouts if one.label_shape == "indicators")
    names = chain(*map(indicator_classes, headed), count.asked if count else ())
    return tuple(dict.fromkeys(names))


@contextmanager
def stream_table(
    sources: Sequence[Source], options: ReadOptions, findings: Findings
) -> Iterator[Iterator[Part]]:
    """Read sources of any length in level memory, one table after another."""

    def parts() -> Iterator[Part]:
        with naming_failures(name_of(sources)):
            files = [file for source in sources for file in files_in(rereadable(source), opened)]
            if findings.bounded:
                check_unpacked_size(name_of(sources), sum(file.unpacked_size() for file in files))
            has_documents = files[1:] and any(map(format_of, files))
            for name, records in open_files(files, options, findings, opened):
                if has_documents and not records.layout.text_per:
                    part = _table_among_documents(name, records, options, findings)
                else:
                    part = _part(name, records, options, findings)
                if part:
                    yield part
                elif len(files) > 1:
                    findings.leave_out(name, "has no text.")

    with ExitStack() as opened:
        yield parts()


def outline(sources: Sequence[Source], options: ReadOptions) -> tuple[tuple[str, ...], Layout]:
    """The first table's columns and format, to choose from when the guess at them has failed."""
    neutral = replace(options, text_columns=("1",), label_column="", id_column="", inputs=None)
    neutral = replace(neutral, feature_columns=(), sequence_column=None, recall=None)
    with stream_table(sources, neutral, Findings()) as parts:
        for part in parts:
            return part.columns, replace(part.layout, text_columns=())
    raise no_texts(name_of(sources))


def no_texts(
    name: str, layout: Layout | None = None, findings: Findings | None = None
) -> SemisupError:
    if findings and (skipped := findings.skipped_files) and not layout:
        if skipped.keys() == {name}:
            return SemisupError(f"{name} {skipped[name]}")
        return SemisupError(" ".join([f"{name} gave no texts.", *findings.files_left_out()]))
    if layout and layout.text_per is None:
        return SemisupError(
            f"In {name}, the column {listed(layout.text_columns or layout.inputs.names)} is empty. "
            "Choose the column that holds the text (--text-column)."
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
    options = options.recall(options, records, findings) if options.recall else options
    sample, records = _peek(with_tool_answers(name, records, sample, options, findings))
    values = {
        column: [cell for entry in sample if (cell := as_typed(entry.get(column)).strip())]
        for column in records.columns
        if column != records.annotator_column or column in (options.text_columns or ())
    }
    try:
        layout = choose_columns(name, values, records, options, findings)
    except SemisupError as error:
        raise SemisupError(f"{error} {findings.lost}".strip()) from None
    layout = replace(layout, annotator_column=records.annotator_column)
    label_columns = layout.label_columns
    known = {cell for column in label_columns for cell in values[column]}
    # A tool's flat export has its own way of writing several classes.
    exact = is_our_labeled_table(records.columns) and not records.annotator
    labels = LabelReader(layout, known, exact or records.columns == VOTES, options, findings)

    inputs = options.inputs or layout.inputs
    places = places_of(name, inputs, records.columns)
    features = {one: values.get(column, []) for one, column in places.items()}
    told, numbers = options.decimal_comma, features.values()
    commas = has_decimal_commas(numbers, layout.separator, findings) if told is None else told
    if places and not inputs.widths:
        note_kinds(inputs, features, findings)
    kept = (*records.columns, *(sample[0].keys() & {AS_IT_CAME} if sample else ()))

    def rows() -> Iterator[Row]:
        with naming_failures(name):
            for entry in records.entries:
                cells = {column: as_typed(entry.get(column)) for column in kept}
                pieces = [cells[column] for column in layout.text_columns]
                text = "\n".join(filter(None, pieces if records.verbatim else map(_tidy, pieces)))
                if len(text) > limits.MAX_TEXT_CHARACTERS:
                    raise too_long(f"A text in {name}")
                document = _document(text, cells, places, inputs, commas) if places else text
                id_ = (cells[layout.id_column].strip() or None) if layout.id_column else None
                given = [entry.get(column) for column in label_columns]
                task = cells[records.task_column] if records.task_column else None
                who = records.annotator(entry) if records.annotator else ""
                order = as_serial(cells[records.order_column]) if records.order_column else 0
                if layout.multi_label:
                    task = task if records.annotator else task or ""
                    yield Unread(document, None, id_, cells, (), (), task, order, given, who)
                elif records.annotator:
                    answers = labels.answers(given, who)
                    yield Ballot(document, None, id_, cells, (), answers, task, order)
                elif task or (given and isinstance(given[0], Answers)):
                    yield Ballot(document, None, id_, cells, (), labels.answers(given), task or "")
                else:
                    yield Row(document, labels.label(given), id_, cells)

    return Part(name, records.columns, layout, rows(), labels)


def _table_among_documents(
    name: str, records: Records, options: ReadOptions, findings: Findings
) -> Part | None:
    """Return a table that has texts. A stray sheet of figures must not keep the documents out."""
    n_notes = len(findings.notes)
    try:
        if not (part := _part(name, records, options, findings)) or part.layout.text_columns:
            return part
        findings.leave_out(name, "has no column of texts.")
    except SemisupError as error:
        findings.leave_out(name, f"can't be read as a table. {error}")
    del findings.notes[n_notes:]
    return None


def _document(
    text: str, cells: dict[str, str], places: dict[str, str], inputs: Inputs, decimal_comma: bool
) -> Document:
    """Return a row with features. `places` has the file's heading for each of them."""
    own = [cells[places[column]] for column in inputs.columns]
    letters = cells[places[inputs.sequence]] if inputs.sequence else ""
    return document_of(text, own, letters, inputs, decimal_comma)


def _peek(records: Records) -> tuple[list[Entry], Records]:
    sample = list(islice(records.entries, SAMPLE_ROWS))
    return sample, replace(records, entries=chain(sample, records.entries))


def _tidy(text: str) -> str:
    return text.strip().replace("\r\n", "\n").replace("\r", "\n")


def _note_repeated_ids(rows: list[Row], findings: Findings) -> None:
    counts = Counter(row.id for row in rows if row.id)
    if repeated := [id_ for id_, count in counts.items() if count > 1]:
        some = listed(repeated, most=3)
        findings.note(f"{counted(len(repeated), 'id')} repeated: {some}. Every row was kept.")


def _size(row: Row) -> int:
    return len(row.text) if isinstance(row.text, str) else sum(map(len, row.cells.values()))
