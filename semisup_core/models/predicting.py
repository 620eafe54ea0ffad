"""Running a model over files of any length, a batch at a time, here or on a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from semisup_core.errors import SemisupError
from semisup_core.files.headings import PREDICTED, added_name
from semisup_core.files.label_shapes import LabelShape
from semisup_core.files.reading import name_of, no_texts, stream_table
from semisup_core.files.sources import Source, rereadable
from semisup_core.files.table import Findings, ReadOptions, Row
from semisup_core.files.writing import CONFIDENCE_DIGITS, GUARD, Cell, format_of, write_rows
from semisup_core.models.model import Model, classify, load_model
from semisup_core.models.model_file import read_model
from semisup_core.wording import counted

Answers: TypeAlias = list[tuple[str | list[str] | None, float | None]]
Classifier: TypeAlias = Callable[[Iterable[list[str]]], Iterator[Answers]]

BATCH_ROWS = 5_000
BATCH_CHARACTERS = 5_000_000
CLUSTER_WAIT_SECONDS = 20


def predict_files(
    model_file: Path,
    files: Sequence[Source],
    out: Path,
    options: ReadOptions,
    *,
    scheduler: str | None = None,
    advance: Callable[[int], object] = lambda rows: None,
) -> tuple[int, list[str]]:
    """Write every row with its prediction. Returns the number of rows, and the reader's notes."""
    kind = format_of(out)
    model = Model(saved := read_model(model_file))
    sources = [rereadable(file) for file in files]
    options = replace(
        options, label_column=options.label_column or "", usual_text_columns=saved.text_columns
    )
    with stream_table(sources, options, Findings()) as parts:
        found = [(part.columns, part.layout.text_columns) for part in parts]
    columns = list(dict.fromkeys(column for some, _ in found for column in some))
    if not columns:
        raise no_texts(name_of(sources))
    adds_text = kind.needs_text and any(texts != ("text",) for _, texts in found)
    shape = LabelShape.separated.suited_to(kind)
    findings = Findings()
    n_rows = n_empty = 0

    def results(classifier: Classifier, rows: Iterable[Row]) -> Iterator[list[Cell]]:
        nonlocal n_rows, n_empty
        for batch, answers in _classified(classifier, rows):
            for row, (answer, confidence) in zip(batch, answers, strict=True):
                n_empty += answer is None
                spelled = shape.cells((), 1, answer) if isinstance(answer, list) else [answer]
                cells = (row.cells.get(column, "") for column in columns)
                yield [*cells, *([row.text] if adds_text else []), *spelled, confidence]
            n_rows += len(batch)
            advance(len(batch))

    here: Classifier = partial(map, partial(_answers, model))
    with (
        _cluster(scheduler, model_file) if scheduler else nullcontext(here) as classifier,
        stream_table(sources, options, findings) as parts,
    ):
        text, predicted, confidence = ([added_name(name, columns)] for name in ("text", *PREDICTED))
        if model.multi_label:
            predicted = shape.columns("predicted_label", (), 1, columns)
        header = [*columns, *(text if adds_text else []), *predicted, *confidence]
        rows = (row for part in parts for row in part.rows)
        n_escaped = write_rows(out, header, results(classifier, rows), kind)
    if n_escaped:
        findings.note(
            f"{GUARD} This changed {counted(n_escaped, 'cell')}. For a program, end the name with "
            ".raw.csv to keep them as they are."
        )
    if n_empty:
        findings.note(f"Kept {counted(n_empty, 'row')} with no text, and so no prediction.")
    return n_rows, findings.sentences()


def _classified(classifier: Classifier, rows: Iterable[Row]) -> Iterator[tuple[list[Row], Answers]]:
    waiting: deque[list[Row]] = deque()

    def texts() -> Iterator[list[str]]:
        for batch in _batches(rows):
            waiting.append(batch)
            yield [row.text for row in batch]

    return ((waiting.popleft(), answers) for answers in classifier(texts()))


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch: list[Row] = []
    characters = 0
    for row in rows:
        batch.append(row)
        characters += sum(map(len, row.cells.values()))
        if len(batch) == BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _answers(model: Model, texts: list[str]) -> Answers:
    names, confidences = classify(model, texts)
    rounded = confidences.round(CONFIDENCE_DIGITS).tolist()
    pairs = zip(names.tolist(), rounded, strict=True)
    return [(name, None if name is None else confidence) for name, confidence in pairs]


@contextmanager
def _cluster(address: str, model_file: Path) -> Iterator[Classifier]:
    """Workers get the model and the texts from here, so they need no shared disk."""
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise SemisupError(
            '--scheduler needs Dask. In the Semisup folder, run: pip install ".[cluster]"'
        ) from error

    def answers_of(task: Any) -> Answers:
        with _naming_cluster_failures(address):
            answers: Answers = task.result()
        return answers

    def classifier(batches: Iterable[list[str]]) -> Iterator[Answers]:
        running: deque[Any] = deque()
        for texts in batches:
            with _naming_cluster_failures(address):
                # A task takes its texts along, so another worker can redo it if the first dies.
                running.append(client.submit(partial(_answers_on_worker, texts), model, pure=False))
            if len(running) > in_flight:
                yield answers_of(running.popleft())
        yield from map(answers_of, running)

    with _naming_cluster_failures(address):
        client = distributed.Client(address, timeout=CLUSTER_WAIT_SECONDS, set_as_default=False)
    with client:
        with _naming_cluster_failures(address):
            client.wait_for_workers(1, timeout=CLUSTER_WAIT_SECONDS)
            model = client.scatter(model_file.read_bytes(), broadcast=True, hash=False)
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


def _answers_on_worker(texts: list[str], model_file: bytes) -> Answers:
    return _answers(_model_in(model_file), texts)


@lru_cache(maxsize=1)
def _model_in(model_file: bytes) -> Model:
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.semisup")
        path.write_bytes(model_file)
        return load_model(path)
