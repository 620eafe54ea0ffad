"""A trained classifier that stands apart from its project."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import Floats
from semisup_core.documents import Document, is_blank
from semisup_core.errors import SemisupError
from semisup_core.methods.training import thresholds_of
from semisup_core.models.familiarity import UNFAMILIAR
from semisup_core.models.model_file import ModelParts, read_model, write_model
from semisup_core.models.risk_control import Cut, checked_precision
from semisup_core.models.rows import documents_in
from semisup_core.models.scores import Scores
from semisup_core.space.views import Texts

BATCH = 20_000
BATCH_CHARACTERS = 2_000_000
NO_TEXT, NOT_FAMILIAR, NOT_SURE = "no text", "unfamiliar", "not sure"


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
        """The likeliest class of each text, or None for one that is empty.

        A `multi_label` model gives a list for each text: the classes that reach `thresholds_`.
        With a `precision`, such as 0.95, it answers only where the checks show that so many of its
        answers are right, and gives None elsewhere. A precision of 0 answers every text.
        """
        cut = cut_of(self, precision)
        if cut and cut.confidence is None:
            warnings.warn(cut.in_words, stacklevel=2)
        return classify(self, documents_for(self, texts), cut).names

    def familiarity(self, texts: Iterable[Any]) -> Floats:
        """How like the labeled classes each text is, from 0 to 1. Under 0.05 is unfamiliar."""
        familiarity = _scored(self._parts, documents_for(self, texts), with_familiarity=True)[1]
        if familiarity is None:
            raise SemisupError("This model is too old to know familiarity. Export it again.")
        return familiarity

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as one file, for `load_model` and `semisup predict`."""
        write_model(Path(path), self._parts)

    def __repr__(self) -> str:
        return f"<Model {self.method}, {len(self.classes_)} classes>"


def documents_for(model: Model, given: Iterable[Any]) -> list[Document]:
    return documents_in(given, model._parts.inputs, model._parts.text_columns)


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
    return Predictions(names, reasons, scores.confidences, probabilities, familiarity)


def load_model(path: str | PathLike[str]) -> Model:
    """Open a saved model. The file holds only JSON and arrays, so no code in it is run."""
    return Model(read_model(Path(path)))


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
