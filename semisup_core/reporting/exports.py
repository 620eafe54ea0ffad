"""The tables that a project hands back, and the folder in which the app keeps its exports."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from shutil import copyfile

import numpy as np
import regex

from semisup_core.arrays import YES
from semisup_core.assessment.agreement import counted_votes
from semisup_core.documents import Inputs, shown, text_of
from semisup_core.files.atomic import cannot_write, replacing
from semisup_core.files.cells import as_typed
from semisup_core.files.columns.choosing import text_of_export
from semisup_core.files.columns.headings import (
    VOTES,
    added_name,
    is_our_labeled_table,
    probability_names,
)
from semisup_core.files.formats.grid import SAMPLE_ROWS
from semisup_core.files.labels.shapes import LabelShape, OneColumn
from semisup_core.files.table import Variable
from semisup_core.files.writers.formats import (
    CONFIDENCE_DIGITS,
    Cell,
    ClassHeading,
    Format,
    format_of,
    write_rows,
)
from semisup_core.files.writers.spss import VariableHeading
from semisup_core.importing.suitability import project_inputs
from semisup_core.models.fit import Fit
from semisup_core.models.model_file import ONNX_SUFFIX, is_onnx
from semisup_core.models.passages import HEADINGS, deciding_passages, passage_cells
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.derived.notes import notes_by_row
from semisup_core.store.events import NONE, Source
from semisup_core.store.imported import Import
from semisup_core.store.questions import FIRST_QUESTION
from semisup_core.store.state import State
from semisup_core.store.versions import Version
from semisup_core.wording import listed

FOLDER = "exports"
UNWRITTEN = "\0"
"""The name of no column."""
MODEL_SUFFIX = ".semisup"


@dataclass(frozen=True, eq=False)
class AnswerColumns:
    """The columns that a table gains: the label and its source, the prediction, the final label."""

    state: State
    fit: Fit | None
    shape: LabelShape | OneColumn

    def headings(self, taken: Sequence[str]) -> list[str]:
        return [
            *self.shape.columns("label", self._names, self._most, taken),
            added_name("label_source", taken),
            *self.shape.columns("predicted_label", self._names, self._most, taken),
            added_name("confidence", taken),
            *self.shape.columns("final_label", self._names, self._most, taken),
            added_name("was_read", taken),
        ]

    def named_headings(self, taken: Sequence[str]) -> list[str]:
        """Return the headings with the question's name before them, for another's table."""
        name = self.state.question.name
        return [type(one)(added_name(f"{name}_{one}", taken)) for one in self.headings(())]

    def coded(self, headings: list[str], variables: Mapping[str, Variable]) -> list[str]:
        """Return the headings, with the codes of the classes on those that have one class a row."""
        codes = self._codes(variables)
        return [VariableHeading(h, "", codes) if type(h) is ClassHeading else h for h in headings]

    def _codes(self, variables: Mapping[str, Variable]) -> dict[str, float]:
        """Return each class's code: the codebook's, else the imported file's, else a free one."""
        classes, codes = self.state.classes.by_id.values(), dict[str, float]()
        files = (variable["codes"] for variable in variables.values())
        imported = max(files, key=lambda one: len(one.keys() & self._names), default={})
        given = [(c.name, c.code) for c in classes] + [(n, imported.get(n)) for n in self._names]
        # By id, so that a class keeps its code from one export to the next.
        for name, code in [*given, *((entry.name, entry.id + 1) for entry in classes)]:
            is_number = regex.fullmatch(r"-?[0-9]+(\.[0-9]+)?", number := as_typed(code))
            if is_number and float(number) not in codes.values():
                codes.setdefault(name, float(number))
        spare = count(max(codes.values(), default=0) // 1 + 1)
        return {name: codes[name] if name in codes else next(spare) for name in self._names}

    def cells_of(self, document_id: int) -> list[Cell]:
        """Return a document's cells, which are empty if the question is not asked of it."""
        position = self._positions.get(document_id, NONE)
        return [None] * self._width if position == NONE else self._cells(position)

    def _cells(self, position: int) -> list[Cell]:
        state, fit, row = self.state, self.fit, self.state.corpus.rows[position]
        yes, unknown = state.answer_names(position)
        if state.partly_labeled[position] and not yes and self.shape != LabelShape.indicators:
            yes = None  # Only a column of its own can say that one class was removed.
        guess = [*map(state.classes.name, fit.scores.given_to(row))] if fit else None
        return [
            *self.shape.cells(self._names, self._most, yes, unknown),
            None if yes is None else state.how(position),
            *self.shape.cells(self._names, self._most, guess),
            round(float(fit.scores.confidences[row]), CONFIDENCE_DIGITS) if fit else None,
            *self.shape.cells(self._names, self._most, self.final_names(position)),
            "yes" if state.labels.protected[position] else "no",
        ]

    def final_names(self, position: int) -> list[str] | None:
        """Return a document's label or, failing that, its prediction."""
        state, (yes, unknown) = self.state, self.state.answer_names(position)
        if self.fit is None or state.labels.present[position]:
            return yes
        guess = map(state.classes.name, self.fit.scores.given_to(state.corpus.rows[position]))
        # A class that was added to many rows at once, or removed, says nothing of the others.
        return sorted({*(yes or ()), *(one for one in guess if yes is None or one in unknown)})

    @cached_property
    def _positions(self) -> dict[int, int]:
        asked = np.flatnonzero(self.fit.is_asked if self.fit else ~self.state.labels.ruled_out)
        return dict(zip(self.state.corpus.ids[asked].tolist(), asked.tolist(), strict=True))

    @cached_property
    def _width(self) -> int:
        return len(self.headings(()))

    @cached_property
    def _names(self) -> list[str]:
        return [entry.name for entry in self.state.classes.by_name]

    @cached_property
    def _most(self) -> int:
        """The largest number of classes that a row has or is predicted to have."""
        if self.shape != LabelShape.repeated:
            return 1
        tables = [self.state.answers.ticks == YES]
        if fit := self.fit:
            predicted = fit.scores.answers
            tables += [predicted, fit.state.final_answers(predicted, fit.class_ids)]
        return max(int(table.sum(axis=1).max(initial=1)) for table in tables)


@dataclass(frozen=True)
class TableOptions:
    """What a labeled table has beside its usual columns, and how it spells its classes."""

    shape: LabelShape | None = None
    probabilities: bool = False
    passages: bool = False
    level: int | None = None


USUAL = TableOptions()


@dataclass(frozen=True)
class LabeledTable:
    columns: list[str]
    n_own: int
    """How many of the first columns are the user's."""
    rows: Iterator[tuple[int, list[Cell]]]
    """Each document's id and cells."""


def write_labeled_table(
    workspace: Workspace,
    fit: Fit | None,
    path: Path,
    kind: Format | None = None,
    options: TableOptions = USUAL,
) -> None:
    table = labeled_table(workspace, fit, kind := kind or format_of(path), options)
    write_rows(path, table.columns, (cells for _, cells in table.rows), kind)


def labeled_table(
    workspace: Workspace, fit: Fit | None, kind: Format, options: TableOptions
) -> LabeledTable:
    """Every labeled and unlabeled row as it came in, then its label and, given a fit, its guess."""
    fit = fit and fit.at_level(options.level)
    state = fit.state if fit else workspace.state().at_level(options.level)
    imports = [entry for entry in workspace.imports() if entry.holds_examples]
    columns = _own_columns(workspace, imports)
    n_own, notes, note_column = len(columns), notes_by_row(state), added_name("note", columns)
    shape = (options.shape or usual_shape(workspace)).suited_to(kind)
    answers = AnswerColumns(state, fit, state.kind.shape(shape))
    added, scores = answers.headings(columns), None
    n_answers = len(added)
    if fit and options.probabilities:
        scores = fit.scores.probabilities.astype(float).round(CONFIDENCE_DIGITS)
        added += probability_names([entry.name for entry in fit.classes], columns)
    spans = []
    if fit and options.passages:
        best = fit.leaves.scores.columns.tolist()
        spans = deciding_passages(fit.predictor, state.corpus.examples, best)
        added += [added_name(name, columns) for name in HEADINGS]

    inputs = project_inputs(imports) or Inputs()
    has_text = inputs.has_text or kind.needs_text
    # A question with a column of its own writes no text over the corpus's.
    texts = workspace.for_question(FIRST_QUESTION).state() if state.question.text_column else state
    text_column = _text_column(workspace, texts, columns, added, kind) if has_text else UNWRITTEN
    columns += [text_column] if has_text and text_column not in columns else []
    columns += [note_column] if notes else []
    guess_column, guesses = added_name("guess", columns), []
    if len(state.guesses):
        guesses = state.guesses.spelled(state.corpus.text_keys)
        if not _repeats_a_column(workspace, state, columns[:n_own], guesses):
            columns.append(guess_column)

    others, beside, variables = [], list[str](), variables_of(imports)
    for other in workspace.others():
        own = other.fit_if_any(fit.method.name if fit else "auto")
        asked = own.state if own else other.state()
        others.append(AnswerColumns(asked, own, asked.kind.shape(shape)))
        named = others[-1].named_headings([*columns, *added])
        beside += others[-1].coded(named, variables)
    added = answers.coded(added, variables)
    columns = [VariableHeading(c, **variables[c]) if c in variables else c for c in columns]
    written = text_of if inputs.has_text else shown

    def rows() -> Iterator[tuple[int, list[Cell]]]:
        places = dict(zip(state.corpus.ids.tolist(), count(), strict=False))
        for id_, at, cells in _examples(workspace, texts):
            each: list[Cell] = [None] * (len(added) - n_answers)
            if at != NONE:
                cells[text_column] = written(texts.corpus.texts[at])
            if (position := places.get(id_, NONE)) != NONE:
                row = state.corpus.rows[position]
                each = [] if scores is None else scores[row].tolist()
                each.extend(
                    passage_cells(state.corpus.texts[position], spans[row]) if spans else ()
                )
                cells[guess_column] = guesses[position] if guesses else ""
                cells[note_column] = notes.get(int(row), "")
            given = (cell for one in (*others, answers) for cell in one.cells_of(id_))
            yield id_, [*(cells.get(column, "") for column in columns), *given, *each]

    return LabeledTable([*columns, *beside, *added], n_own, rows())


def variables_of(imports: Sequence[Import]) -> dict[str, Variable]:
    return {name: one for entry in imports for name, one in entry.layout.variables.items()}


def _repeats_a_column(workspace: Workspace, state: State, own: list[str], cells: list[str]) -> bool:
    """Return whether one of the user's columns has just these cells."""
    same = set(own)
    for _, position, found in _examples(workspace, state):
        if position != NONE:
            same = {name for name in same if found.get(name, "").strip() == cells[position]}
    return bool(same)


def _text_column(
    workspace: Workspace, state: State, columns: list[str], added: list[str], kind: Format
) -> str:
    """Return the text's column, which is a new one unless our reader would find it where it is."""
    sample = [cells for *_, cells in islice(_examples(workspace, state), SAMPLE_ROWS)]
    values = {c: [cell for row in sample if (cell := row.get(c, "").strip())] for c in columns}
    found = text_of_export(values | {column: [] for column in added})
    layouts = [entry.layout for entry in workspace.imports() if entry.holds_examples]
    if found is None or any(layout.text_columns != (found,) for layout in layouts):
        return added_name("text", columns)
    return added_name("text", columns) if kind.needs_text and found != "text" else found


def usual_shape(workspace: Workspace) -> LabelShape:
    """Return the shape in which the project's first file gave its several classes."""
    shapes = filter(None, (entry.layout.label_shape for entry in workspace.imports()))
    return LabelShape[next(shapes, "separated")]


def _own_columns(workspace: Workspace, imports: list[Import]) -> list[str]:
    """The user's columns, without a tool's and without those that have no heading and no value."""
    columns = dict.fromkeys(
        column
        for entry in imports
        for column in entry.columns
        if column not in entry.layout.tool_columns
        # An export that has come back may have a text column that we added.
        if entry is imports[0]
        or not is_our_labeled_table(entry.columns)
        or column not in entry.layout.text_columns
    )
    blank = {column for column in columns if regex.fullmatch(r"column \d+", column)}
    for _, cells in workspace.store.originals() if blank else ():
        blank -= {column for column in blank if cells.get(column, "").strip()}
    return [column for column in columns if column not in blank]


def _examples(workspace: Workspace, state: State) -> Iterator[tuple[int, int, dict[str, str]]]:
    """Yield each labeled or unlabeled row's id, position (`NONE` without a text) and cells."""
    position_of = dict(zip(state.corpus.ids.tolist(), count(), strict=False))
    for id_, cells in workspace.store.originals():
        yield id_, position_of.get(id_, NONE), cells


def new_export(workspace: Workspace, what: str, suffix: str) -> Path:
    """A free path among the project's exports, such as tickets-labels-2026-03-01.csv."""
    folder = workspace.folder / FOLDER
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from error
    stem = regex.sub(r"\W+", "-", f"{workspace.folder.name}-{what}-{datetime.now():%Y-%m-%d}")
    paths = (folder / f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(path for path in paths if not path.exists())


def among_exports(workspace: Workspace, model: Path) -> Path:
    """Return a model's file if it is among the project's exports, and otherwise a copy there."""
    if model.resolve().parent == workspace.folder / FOLDER:
        return model
    kept = new_export(workspace, "model", ONNX_SUFFIX if is_onnx(model) else MODEL_SUFFIX)
    with replacing(kept) as temporary:
        copyfile(model, temporary)
    return kept


def version_path(workspace: Workspace, version: Version) -> Path:
    return workspace.folder / FOLDER / Path(version.file).name


def versions_kept(workspace: Workspace) -> dict[Version, Path]:
    """Return the models whose files are still there, the newest first."""
    paths = {one: version_path(workspace, one) for one in workspace.store.versions()}
    return {version: path for version, path in paths.items() if path.is_file()}


def still_holding(workspace: Workspace, import_id: int) -> str:
    """Return which models learned something from a file, as a sentence, or nothing."""
    titles = [one.title for one in versions_kept(workspace) if import_id in one.imports]
    if not titles:
        return ""
    return (
        "These models still hold something of it, such as its words, until you delete them on the "
        f"Export screen: {listed(titles, 30)}."
    )


def earlier_exports(workspace: Workspace) -> list[Path]:
    """Return all but the models, the newest first."""
    files = {*filter(Path.is_file, workspace.folder.glob(f"{FOLDER}/[!.]*"))}
    files -= {*versions_kept(workspace).values()}
    return sorted(files, key=lambda path: path.stat().st_mtime, reverse=True)


def write_votes(state: State, path: Path) -> None:
    """Write a row for each annotator of each document.

    Rulings, and votes that don't count for agreement, have columns of their own, so that a
    statistics program can take `label` as it is.
    """
    corpus, votes, counts = state.corpus, state.votes, counted_votes(state)
    names = [state.log.annotators[number] for number in votes.annotators[counts]]
    counted = set(zip(votes.positions[counts].tolist(), names, strict=True))

    def cell(class_ids: list[int] | None) -> Cell:
        names = None if class_ids is None else [*map(state.classes.name, class_ids)]
        return state.kind.shape(LabelShape.separated).cells([], 1, names)[0]

    is_ruled = state.labels.sources == Source.RULING

    def rows() -> Iterator[list[Cell]]:
        for position in state.voted.tolist():
            ruling = state.class_ids_of(position) if is_ruled[position] else None
            given: dict[str, list[int] | None] = {**state.votes_on(position)}
            for annotator, class_ids in (given or ({} if ruling is None else {"": None})).items():
                yield [
                    str(corpus.ids[position]),
                    shown(corpus.texts[position]),
                    annotator,
                    cell(class_ids if (position, annotator) in counted else None),
                    cell(None if (position, annotator) in counted else class_ids),
                    cell(ruling),
                ]

    write_rows(path, VOTES, rows())
