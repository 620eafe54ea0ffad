"""Running a model over files of any length, a batch at a time, here or on a Dask cluster."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import lru_cache, partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np

from semisup_core.documents import Document, shown
from semisup_core.errors import SemisupError
from semisup_core.files.columns.headings import added_name, probability_names
from semisup_core.files.labels.names import class_key, plain_number
from semisup_core.files.labels.sets import read_sets
from semisup_core.files.labels.shapes import LabelShape, OneColumn
from semisup_core.files.labels.votes import answers_in, gathered
from semisup_core.files.reading import Part, name_of, no_texts, stream_table
from semisup_core.files.sources import Source, rereadable
from semisup_core.files.table import Findings, ReadOptions, Row
from semisup_core.files.writers.formats import (
    CONFIDENCE_DIGITS,
    GUARD,
    Cell,
    Format,
    format_of,
    write_rows,
)
from semisup_core.models.model import (
    NO_TEXT,
    UNSCORED,
    Model,
    Predictions,
    classify,
    cut_of,
    every_answer,
    load_model,
)
from semisup_core.models.model_file import ModelParts, read_model
from semisup_core.models.passages import HEADINGS, passage_cells
from semisup_core.store.question import QuestionKind, kind_for
from semisup_core.wording import counted

BATCH_ROWS = 10_000
BATCH_CHARACTERS = 5_000_000
LOOKED_AT = 1_000
"""The rows that show whether a file's labels are the model's classes."""

Classifier: TypeAlias = Callable[[Iterable[list[Document]]], Iterator[Predictions]]
Ask: TypeAlias = Callable[[Model, list[Document]], Predictions]

CLUSTER_WAIT_SECONDS = 20


class FileRun:
    """A saved model, and what it is to add to each row."""

    def __init__(
        self,
        model_file: Path,
        precision: float | None = None,
        probabilities: bool = False,
        familiarity: bool = False,
        scheduler: str | None = None,
        passages: bool = False,
    ) -> None:
        self._file, self._saved = model_file, read_model(model_file)
        self.model = Model(self._saved)
        self.kind = kind_for(self._saved.multi_label)
        self._cut = cut_of(self.model, precision)
        self._probabilities, self._familiarity = probabilities, familiarity
        self._scheduler, self._passages = scheduler, passages
        if familiarity:
            self.model.familiarity([])  # An old model has none, and says so.

    @property
    def language(self) -> str:
        words = self._saved.familiarity and self._saved.familiarity.words
        return words.terms.language if words else "other"

    def classify(
        self,
        files: Sequence[Source],
        out: Path,
        options: ReadOptions,
        observe: Callable[[list[Row], Predictions], object] = lambda rows, answers: None,
    ) -> tuple[int, list[str]]:
        """Write every row with its prediction. Return the number of rows, and some notes.

        `observe` is shown each batch, with the file's labels if they are the model's classes.
        """
        kind, sources = format_of(out), [rereadable(file) for file in files]
        options = self._saved.reading(options)
        unlabeled = replace(options, label_column=options.label_column or "")
        with stream_table(sources, unlabeled, findings := Findings()) as parts:
            found = [(part.columns, part.layout.text_columns) for part in parts]
        columns = list(dict.fromkeys(column for some, _ in found for column in some))
        if not columns:
            raise no_texts(name_of(sources), None, findings)
        adds_text = kind.needs_text and any(texts != ("text",) for _, texts in found)
        shape, findings = _shape(self._saved, kind), Findings()
        n_rows = n_empty = 0

        def results(classifier: Classifier, batches: Iterable[list[Row]]) -> Iterator[list[Cell]]:
            nonlocal n_rows, n_empty
            for batch, own in _classified(classifier, batches):
                given, texts = [row.cells for row in batch], [row.text for row in batch]
                answers, found = every_answer(self.model, given, texts, own)
                every = zip(
                    self._other_cells(batch, found, kind),
                    self._cells(batch, answers, shape),
                    strict=True,
                )
                for row, (others, added) in zip(batch, every, strict=True):
                    cells = (row.cells.get(column, "") for column in columns)
                    yield [*cells, *([shown(row.text)] if adds_text else []), *others, *added]
                n_rows, n_empty = n_rows + len(batch), n_empty + sum(answers.reasons == NO_TEXT)
                observe(_with_answers_counted(batch, self.kind), answers)

        ask = partial(classify, cut=self._cut, with_familiarity=True, with_passages=self._passages)
        here = partial(map, partial(ask, self.model))
        remote = cluster(self._scheduler, self._file, ask) if self._scheduler else None
        scored = self._reading_labels(sources, options, [texts for _, texts in found])
        with (
            remote or nullcontext(here) as classifier,
            stream_table(sources, scored or unlabeled, findings) as parts,
        ):
            text = [added_name("text", columns)] * adds_text
            others = self._other_headings(columns, kind)
            header = [*columns, *text, *others, *self._headings(columns, shape)]
            batches = (batch for part in parts for batch in _batches(part))
            n_escaped = write_rows(out, header, results(classifier, batches), kind)
        if n_escaped:
            findings.note(
                f"{GUARD} This changed {counted(n_escaped, 'cell')}. For a program, end the name "
                "with .raw.csv to keep them as they are."
            )
        if n_empty:
            findings.note(f"Kept {counted(n_empty, 'row')} with no text, and so no prediction.")
        if self._cut:
            findings.note(self._cut.in_words)
        return n_rows, findings.sentences()

    def _reading_labels(
        self, sources: Sequence[Source], options: ReadOptions, texts: list[tuple[str, ...]]
    ) -> ReadOptions | None:
        """Return the options that also read the labels, if the files have the model's classes."""
        options = self.kind.reading(replace(options, multi_label=None, is_labeled=True))
        names, found = set(), []
        with suppress(SemisupError), stream_table(sources, options, Findings()) as parts:
            for part in parts:
                found.append(part.layout.text_columns)
                for batch in _batches(replace(part, rows=islice(part.rows, LOOKED_AT))):
                    rows = _with_answers_counted(batch, self.kind)
                    names |= {_key(name) for row in rows for name in row.names or ()}
            if found == texts and names & set(map(_key, self._saved.classes)):
                return options
        return None

    def _headings(self, taken: list[str], shape: LabelShape | OneColumn) -> list[str]:
        predicted = shape.columns("predicted_label", (), 1, taken)
        more = ["confidence"] + ["reason"] * bool(self._cut) + ["familiarity"] * self._familiarity
        classes = probability_names(self._saved.classes if self._probabilities else [], taken)
        last = [added_name(name, taken) for name in HEADINGS if self._passages]
        return [*predicted, *(added_name(name, taken) for name in more), *classes, *last]

    def _other_headings(self, taken: list[str], kind: Format) -> list[str]:
        return [
            type(heading)(added_name(f"{one.question}_{heading}", taken))
            for one in self._saved.others
            for heading in (*_shape(one, kind).columns("predicted_label", (), 1), "confidence")
        ]

    def _other_cells(
        self, rows: list[Row], found: dict[str, Predictions], kind: Format
    ) -> list[list[Cell]]:
        """Return each row's answers to the model's other questions."""
        cells: list[list[Cell]] = [[] for _ in rows]
        for parts, answers in zip(self._saved.others, found.values(), strict=True):
            shape, asked = _shape(parts, kind), kind_for(parts.multi_label)
            figures = answers.confidences.round(CONFIDENCE_DIGITS).tolist()
            for row, name, figure in zip(cells, answers.names, figures, strict=True):
                row += shape.cells((), 1, None if name is None else asked.labels_in(name))
                row.append(None if name is None else figure)
        return cells

    def _cells(
        self, rows: list[Row], answers: Predictions, shape: LabelShape | OneColumn
    ) -> Iterator[list[Cell]]:
        numbers = [answers.confidences[:, None]]
        if self._familiarity and answers.familiarity is not None:
            numbers.append(answers.familiarity[:, None])
        if self._probabilities:
            numbers.append(answers.probabilities)
        rounded = np.hstack(numbers).round(CONFIDENCE_DIGITS).tolist()
        for at, (name, reason) in enumerate(zip(answers.names, answers.reasons, strict=True)):
            figures, spans = rounded[at], answers.passages
            passage = passage_cells(rows[at].text, spans[at]) if spans else ()
            confidence, *rest = [None] * len(figures) if reason in UNSCORED else figures
            spelled = shape.cells((), 1, None if name is None else self.kind.labels_in(name))
            yield [*spelled, confidence, *[reason] * bool(self._cut), *rest, *passage]


def _shape(parts: ModelParts, kind: Format) -> LabelShape | OneColumn:
    return kind_for(parts.multi_label).shape(LabelShape.separated.suited_to(kind))


def _key(name: str) -> str:
    return class_key(plain_number(name))


def _with_answers_counted(rows: list[Row], kind: QuestionKind) -> list[Row]:
    """Return rows whose `names` are those of their own answers, with none gathered into another."""
    count = kind.count(answers_in([("", rows)]))
    return [gathered([("", [row])], Findings(), count)[0] for row in rows]


def _classified(
    classifier: Classifier, batches: Iterable[list[Row]]
) -> Iterator[tuple[list[Row], Predictions]]:
    waiting: deque[list[Row]] = deque()

    def texts() -> Iterator[list[Document]]:
        for batch in batches:
            waiting.append(batch)
            yield [row.text for row in batch]

    return ((waiting.popleft(), answers) for answers in classifier(texts()))


def _batches(part: Part) -> Iterator[list[Row]]:
    def read(batch: list[Row]) -> list[Row]:
        return read_sets(part.name, batch, part.labels)[1] if part.layout.multi_label else batch

    batch: list[Row] = []
    characters = 0
    for row in part.rows:
        batch.append(row)
        characters += sum(map(len, row.cells.values()))
        if len(batch) == BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield read(batch)
            batch, characters = [], 0
    if batch:
        yield read(batch)


@contextmanager
def cluster(address: str, model_file: Path, ask: Ask) -> Iterator[Classifier]:
    """Workers get the model and the texts from here, so they need no shared disk."""
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise SemisupError(
            '--scheduler needs Dask. In the Semisup folder, run: pip install ".[cluster]"'
        ) from error

    def answers_of(task: Any) -> Predictions:
        with _naming_cluster_failures(address):
            answers: Predictions = task.result()
        return answers

    def classifier(batches: Iterable[list[Document]]) -> Iterator[Predictions]:
        running: deque[Any] = deque()
        for texts in batches:
            with _naming_cluster_failures(address):
                # A task takes its texts along, so another worker can redo it if the first dies.
                running.append(
                    client.submit(partial(_answers_on_worker, texts, ask), model, pure=False)
                )
            if len(running) > in_flight:
                yield answers_of(running.popleft())
        yield from map(answers_of, running)

    with _naming_cluster_failures(address):
        client = distributed.Client(address, timeout=CLUSTER_WAIT_SECONDS, set_as_default=False)
    with client:
        with _naming_cluster_failures(address):
            client.wait_for_workers(1, timeout=CLUSTER_WAIT_SECONDS)
            # A task and not scattered data, so the scheduler can send it again if a worker dies.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                model = client.submit(partial(bytes, model_file.read_bytes()), pure=False)
            in_flight = 2 * sum(client.nthreads().values())
        yield classifier


@contextmanager
def _naming_cluster_failures(address: str) -> Iterator[None]:
    try:
        yield
    except SemisupError:
        raise
    except Exception as error:  # Dask raises here whatever went wrong on any of its machines.
        raise SemisupError(
            f"The Dask cluster at {address} could not do the work ({error}). Check the address, "
            "and that it has workers with this version of Semisup installed."
        ) from error


def _answers_on_worker(texts: list[Document], ask: Ask, model_file: bytes) -> Predictions:
    return ask(_model_in(model_file), texts)


@lru_cache(maxsize=1)
def _model_in(model_file: bytes) -> Model:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.semisup")
        path.write_bytes(model_file)
        return load_model(path)
