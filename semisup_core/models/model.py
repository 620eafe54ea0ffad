"""A trained classifier that stands apart from its project, and the texts or rows it is handed."""

import warnings
from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import Bools, Floats
from semisup_core.documents import Document, Inputs, as_row, is_blank, spelled
from semisup_core.errors import SemisupError
from semisup_core.files.cells import as_typed
from semisup_core.files.columns.feature_columns import (
    document_of,
    fits,
    has_decimal_commas,
    places_of,
)
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Findings
from semisup_core.inputs import as_texts
from semisup_core.methods.training import thresholds_of
from semisup_core.models.familiarity import UNFAMILIAR
from semisup_core.models.model_file import ModelParts, is_onnx, read_model, write_model
from semisup_core.models.passages import deciding_passages
from semisup_core.models.risk_control import Cut, checked_precision
from semisup_core.models.scores import Scores
from semisup_core.space.space import Space
from semisup_core.space.text.passages import Span
from semisup_core.space.views import Texts
from semisup_core.wording import listed

BATCH = 20_000
BATCH_CHARACTERS = 2_000_000
NO_TEXT, NOT_FAMILIAR, NOT_SURE, NOT_ASKED = "no text", "unfamiliar", "not sure", "not asked"
UNSCORED = NO_TEXT, NOT_ASKED
"""The reasons for which a row is given no figures either."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """What a model says of each of some texts."""

    names: NDArray[np.object_]
    """A class, a list of classes, or None."""
    reasons: NDArray[np.object_]
    """Why there is no answer, or None."""
    confidences: Floats
    probabilities: Floats
    familiarity: Floats | None
    passages: list[Span] | None = None

    def has(self, name: str) -> Bools:
        """Return whether each answer gives a class."""
        lists = (one if isinstance(one, list) else [one] for one in self.names)
        return np.array([name in names for names in lists], bool)

    def only_where(self, is_asked: Bools) -> "Predictions":
        names, reasons = self.names.copy(), self.reasons.copy()
        names[~is_asked], reasons[~is_asked & (reasons != NO_TEXT)] = None, NOT_ASKED
        return replace(self, names=names, reasons=reasons)


class Model:
    """What `Project.train` and `load_model` return.

    Its methods take texts, or rows with the columns that it learned from: a DataFrame or dicts.

    Attributes
    ----------
    classes_ : ndarray of str
        The class names, in the order of `predict_proba`'s columns.
    method : str
        The method that was trained.
    multi_label : bool
        Whether a text may have any number of classes, each with a probability of its own.
    thresholds_ : ndarray of float or None
        With `multi_label`, the probability from which each class is given.
    precision : float or None
        The precision that `predict` keeps to unless it is given another.
    card : str
        What the model learned from, how well it scored and what it contains, as plain text.
    """

    def __init__(self, parts: ModelParts) -> None:
        self._parts = parts
        self.classes_ = np.array(parts.classes, dtype=object)
        self.method = parts.method
        self.multi_label = parts.multi_label
        self.thresholds_ = _scores(self, np.empty((0, len(parts.classes)))).cuts
        self.precision = parts.precision
        self.card = parts.card

    def predict_proba(self, texts: Iterable[Any]) -> Floats:
        """One row of class probabilities for each text."""
        return _scored(self._parts, documents_for(self, texts), with_familiarity=False)[0]

    def predict(self, texts: Iterable[Any], precision: float | None = None) -> NDArray[np.object_]:
        """The likeliest class of each text, or None for one that is empty or is not asked.

        A `multi_label` model gives a list for each text: the classes that reach `thresholds_`.
        With a `precision`, such as 0.95, it answers only where the checks show that so many of its
        answers are right, and gives None elsewhere. A precision of 0 answers every text.
        """
        cut = cut_of(self, precision)
        if cut and cut.confidence is None:
            warnings.warn(cut.in_words, stacklevel=2)
        parts, given = self._parts, _reusable(texts)
        documents = documents_for(self, given)
        own = classify(self, documents, cut)
        found = _answers_in_turn(parts, [*parts.gates, parts], given, documents, own)
        return found[parts.question].names

    def passages(self, texts: Iterable[Any]) -> list[tuple[int, int]]:
        """The start and end in each text of the passage that speaks most for its likeliest class.

        A passage is about a sentence, so `text[start:end]` is all of a short text.
        """
        documents = documents_for(self, texts)
        return _passages(self, documents, _scored(self._parts, documents, False)[0])

    def predict_all(self, texts: Iterable[Any]) -> dict[str, NDArray[np.object_]]:
        """What `predict` gives for each of the project's questions, by its name.

        A question about a column of its own needs rows. One that is not asked gets None.
        """
        given = _reusable(texts)
        documents = documents_for(self, given)
        own = classify(self, documents, cut_of(self, None))
        own, others = every_answer(self, given, documents, own)
        found = {self._parts.question: own} | others
        return {name: answers.names for name, answers in found.items()}

    def familiarity(self, texts: Iterable[Any]) -> Floats:
        """How like the labeled classes each text is, from 0 to 1. Under 0.05 is unfamiliar."""
        familiarity = _scored(self._parts, documents_for(self, texts), with_familiarity=True)[1]
        if familiarity is None:
            raise SemisupError("This model is too old to know familiarity. Export it again.")
        return familiarity

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as one file, for `load_model` and `semisup predict`."""
        if is_onnx(Path(path)):
            raise SemisupError("An ONNX model is taught anew. Get one with `project.export`.")
        write_model(Path(path), self._parts)

    def __repr__(self) -> str:
        return f"<Model {self.method}, {len(self.classes_)} classes>"


def _reusable(texts: Iterable[Any]) -> Iterable[Any]:
    return [*texts] if isinstance(texts, Iterable) and not isinstance(texts, Sized) else texts


def documents_for(model: Model, given: Iterable[Any]) -> list[Document]:
    parts = model._parts
    usual = [] if parts.has_own_column else [("text",)]
    if parts.unheaded:
        given = [_numbered(row, parts.unheaded) for row in _rows_in(given)]
    return documents_in(given, parts.inputs, [*parts.text_columns, *usual])


def _numbered(row: Any, unheaded: Sequence[tuple[str, ...]]) -> Any:
    """Return a row of a table without a header under the names that its columns had in training."""
    if not isinstance(row, Mapping) or not all(str(key).isdecimal() for key in row):
        return row
    alike = (names for names in unheaded if len(names) == len(row))
    names = next(alike, (f"column {place}" for place in range(1, len(row) + 1)))
    return dict(zip(names, row.values(), strict=True))


def _passages(model: Model, documents: list[Document], probabilities: Floats) -> list[Span]:
    columns = _scores(model, probabilities).columns.tolist()
    return deciding_passages(model._parts.predictor, documents, columns)


def cut_of(model: Model, precision: float | None) -> Cut | None:
    """Return the cut for a precision, by default the model's own, or None to answer everything."""
    precision = model.precision if precision is None else precision
    if precision is None or precision == 0:
        return None
    evidence = model._parts.evidence
    cut = evidence.cut(checked_precision(precision))
    if evidence.too_few(precision):
        raise SemisupError(f"{cut.in_words} Label them in the project, and export the model again.")
    return cut


def classify(
    model: Model,
    documents: list[Document],
    cut: Cut | None = None,
    *,
    with_familiarity: bool = False,
    with_passages: bool = False,
) -> Predictions:
    probabilities, familiarity = _scored(model._parts, documents, with_familiarity or bool(cut))
    scores = _scores(model, probabilities)
    names = scores.names()
    reasons = np.full(len(documents), None)
    if cut:
        reasons[~cut.passes(scores.confidences)] = NOT_SURE
        if familiarity is not None:
            reasons[familiarity < UNFAMILIAR] = NOT_FAMILIAR
    reasons[[*map(is_blank, documents)]] = NO_TEXT
    names[reasons.astype(bool)] = None
    passages = _passages(model, documents, probabilities) if with_passages else None
    return Predictions(names, reasons, scores.confidences, probabilities, familiarity, passages)


def every_answer(
    model: Model, given: Any, documents: list[Document], own: Predictions
) -> tuple[Predictions, dict[str, Predictions]]:
    """Return the model's `own` answers where they are asked for, and the other questions'.

    `given` is what gave the model these `documents`.
    """
    first = model._parts
    found = _answers_in_turn(first, first.in_turn, given, documents, own)
    return found[first.question], {one.question: found[one.question] for one in first.others}


def _answers_in_turn(
    first: ModelParts,
    asked: list[ModelParts],
    given: Any,
    documents: list[Document],
    own: Predictions,
) -> dict[str, Predictions]:
    found: dict[str, Predictions] = {}
    unread: set[str] = set()
    for parts in asked:
        other, texts = Model(parts), documents
        if parts.text_columns != first.text_columns:
            rows = _rows_in(given)
            if all(isinstance(row, Mapping) for row in rows):
                texts = documents_for(other, rows)
            else:  # Plain texts are those of the first question.
                texts = [""] * len(rows)
                unread.add(parts.question)
        answers = own if parts is first else classify(other, texts, cut_of(other, None))
        if parts.only_if and parts.only_if[0] in unread:
            unread.add(parts.question)  # Nothing tells whether it is asked, so it is.
        elif parts.only_if and (earlier := found.get(parts.only_if[0])):
            answers = answers.only_where(earlier.has(parts.only_if[1]))
        found[parts.question] = answers
    return found


def load_model(path: str | PathLike[str]) -> Model:
    """Open a saved model. The file holds only JSON and arrays, so no code in it is run."""
    return Model(read_model(Path(path)))


def read_any_model(path: Path) -> ModelParts:
    """Read a model file or an ONNX one."""
    if not is_onnx(path):
        return read_model(path)
    from semisup_core.models.portable.file import read_onnx  # It is slow to import.

    return read_onnx(path)


def _scored(
    parts: ModelParts, documents: list[Document], with_familiarity: bool
) -> tuple[Floats, Floats | None]:
    measure = parts.familiarity if with_familiarity else None
    probabilities = np.empty((len(documents), len(parts.classes)))
    familiarity = np.empty(len(documents))
    mean_length = sum(len(one) if isinstance(one, str) else one.size for one in documents) // max(
        len(documents), 1
    )
    size = int(np.clip(BATCH_CHARACTERS // (mean_length + 1), 500, BATCH))
    for start in range(0, len(documents), size):
        rows = slice(start, start + size)
        probabilities[rows] = parts.predictor.predict_proba(batch := Texts(documents[rows]))
        if measure:
            familiarity[rows] = measure.of(batch, parts.predictor)
    return probabilities, familiarity if measure else None


def _scores(model: Model, probabilities: Floats) -> Scores[np.object_]:
    thresholds = thresholds_of(model._parts.predictor)
    return Scores(probabilities, model.classes_, thresholds, model.multi_label)


def learned_inputs(inputs: Inputs, space: Space, documents: Iterable[Document]) -> Inputs:
    """Return the inputs with what each column held, against which new rows are checked."""
    if not space.columns:
        return inputs
    widths = dict(zip(space.columns.numbers.names, space.columns.numbers.widths, strict=True))
    gaps = {
        spelled(cell)
        for document in documents
        for name, cell in as_row(document).cells.items()
        if name in widths and not fits(cell, widths[name])
    }
    return inputs._replace(
        widths=tuple(widths.get(name, 0) for name in inputs.columns), gaps=tuple(sorted(gaps))
    )


def documents_in(
    given: Any, inputs: Inputs, text_columns: Sequence[tuple[str, ...]]
) -> list[Document]:
    """Return each row as the document that the project would have made of it."""
    rows = _rows_in(given)
    if not all(isinstance(row, Mapping) for row in rows):
        if inputs.names:
            raise SemisupError(
                f"This model reads {inputs.in_words}. Give it rows: a DataFrame, or dicts."
            )
        return [*as_texts(rows)]
    read = [_read(row, inputs, text_columns) for row in rows]
    # Only cells that came as text are read as text.
    written = (cell for _, cells, _ in read for cell in cells if isinstance(cell, str))
    commas = has_decimal_commas([written], None, Findings())
    return [document_of(*row, inputs, commas) for row in read]


def _rows_in(given: Any) -> list[Any]:
    if hasattr(given, "columns"):
        names = [as_typed(column) for column in given.columns]
        return [dict(zip(names, row, strict=True)) for row in given.itertuples(False, None)]
    is_one = isinstance(given, str | bytes | Mapping)
    return [given] if isinstance(given, Mapping) else [*as_texts(given)] if is_one else list(given)


def _read(
    row: Mapping[str, Any], inputs: Inputs, text_columns: Sequence[tuple[str, ...]]
) -> tuple[str, list[str | float], str]:
    """Return a row's text, the cells of its features, and its sequence."""
    if not all(map(row.__contains__, inputs.names)):
        places = places_of("A row", inputs, [*map(str, row)])
        row = {**row, **{name: row[place] for name, place in places.items()}}
    given = map(row.__getitem__, inputs.columns)
    cells = [cell if isinstance(cell, float) else _cell(cell) for cell in given]
    letters = _typed(row[inputs.sequence]) if inputs.sequence else ""
    if not inputs.has_text:
        return "", cells, letters
    by_key = {class_key(str(column)): column for column in row}
    for columns in text_columns:
        if all(class_key(column) in by_key for column in columns):
            pieces = (_typed(row[by_key[class_key(column)]]).strip() for column in columns)
            return "\n".join(filter(None, pieces)), cells, letters
    wanted = listed(next(iter(text_columns), ["text"]))
    raise SemisupError(f"A row lacks the text, which the model takes from the column {wanted}.")


def _cell(value: Any) -> str | float:
    """Return a whole number as a number, and anything else as it would be typed."""
    return float(value) if type(value) is int and abs(value) < 2**63 else _typed(value)


def _typed(value: Any) -> str:
    # pandas' gaps are known by name, so that loading a model need not import pandas.
    if type(value).__name__ in ("NAType", "NaTType"):
        return ""
    value = value.tolist() if hasattr(value, "tolist") else value
    return as_typed(list(value) if isinstance(value, tuple) else value)
