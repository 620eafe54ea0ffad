"""A trained classifier that stands apart from its project."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import Floats
from semisup_core.inputs import as_texts
from semisup_core.models.model_file import ModelParts, read_model, write_model
from semisup_core.models.scores import MultiScores, Scores
from semisup_core.space.views import Texts

BATCH = 5_000


class Model:
    """What `Project.train` and `load_model` return.

    Attributes
    ----------
    classes_ : ndarray of str
        The class names, in the order of `predict_proba`'s columns.
    method : str
        The method that was trained.
    multi_label : bool
        Whether a text may have any number of classes, each with a probability of its own.
    card : str
        What the model learned from, how well it scored and what it contains, as plain text.
    """

    def __init__(self, parts: ModelParts) -> None:
        self._parts = parts
        self.classes_ = np.array(parts.classes, dtype=object)
        self.method = parts.method
        self.multi_label = parts.multi_label
        self.card = parts.card

    def predict_proba(self, texts: Iterable[str]) -> Floats:
        """One row of class probabilities for each text."""
        strings = as_texts(texts)
        probabilities = np.empty((len(strings), len(self.classes_)))
        for start in range(0, len(strings), BATCH):
            batch = Texts(strings[start : start + BATCH])
            probabilities[start : start + BATCH] = self._parts.predictor.predict_proba(batch)
        return probabilities

    def predict(self, texts: Iterable[str]) -> NDArray[np.object_]:
        """The likeliest class of each text, or None for one that is empty.

        A `multi_label` model gives a list for each text: the classes of probability 0.5 or more.
        """
        return classify(self, texts)[0]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model as one file, for `load_model` and `semisup predict`."""
        write_model(Path(path), self._parts)

    def __repr__(self) -> str:
        return f"<Model {self.method}, {len(self.classes_)} classes>"


def classify(model: Model, texts: Iterable[str]) -> tuple[NDArray[np.object_], Floats]:
    """Return each text's class or classes, or None if it is empty, and the model's confidence."""
    strings = as_texts(texts)
    kind = MultiScores if model.multi_label else Scores
    scores = kind(model.predict_proba(strings), model.classes_)
    names = scores.names() if isinstance(scores, MultiScores) else scores.answers
    names[[not text.strip() for text in strings]] = None
    return names, scores.confidences


def load_model(path: str | PathLike[str]) -> Model:
    """Open a saved model. The file holds only JSON and arrays, so no code in it is run."""
    return Model(read_model(Path(path)))
