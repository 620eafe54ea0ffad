"""What every method is given, and what it gives back."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from semisup_core.arrays import UNKNOWN, YES, Bools, Floats, Ints, Ticks
from semisup_core.space.space import Space
from semisup_core.space.views import Texts

NO_GUESS = -1


@dataclass(frozen=True, eq=False)
class Training:
    """The labels so far, as rows of `space.texts`.

    Each class has a labeled row or a hint. Rows held out as checks are in none of the arrays.
    """

    space: Space
    labeled: Ints
    classes: Ints
    """Each labeled row's class, from 0 to `n_classes - 1`, or with several its `ticks`."""
    bulk: Bools
    """Whether each label came from labeling many documents at once, unread."""
    n_classes: int
    unlabeled: Ints
    background: Ints
    hints: tuple[str, ...] = ()
    """Each class's name and keywords, or nothing. Only methods that take hints are given any."""
    guesses: Ints | None = None
    """Another model's class for each example, or `NO_GUESS`. Only `auto` reads them."""

    @property
    def multi_label(self) -> bool:
        return self.classes.ndim == 2

    @property
    def ticks(self) -> Ticks:
        """`YES`, `NO` or `UNKNOWN` for each labeled row and class."""
        if self.multi_label:
            return self.classes.astype(np.int8, copy=False)
        return np.eye(self.n_classes, dtype=np.int8)[self.classes]

    def one_against_rest(self, column: int) -> "Training":
        """Return the training set for whether one class applies, with 0 for no and 1 for yes."""
        ticks = self.ticks[:, column]
        known = ticks != UNKNOWN
        return Training(
            space=self.space,
            labeled=self.labeled[known],
            classes=(ticks[known] == YES).astype(np.int64),
            bulk=self.bulk[known],
            n_classes=2,
            unlabeled=np.union1d(self.unlabeled, self.labeled[~known]),
            background=self.background,
        )

    def only(self, column: int) -> "Training":
        """Return the training set with the ticks of one class, and none of the others."""
        return replace(self, classes=self.ticks[:, [column]], n_classes=1, hints=())

    @property
    def coverage(self) -> float:
        """The share of the examples that are labeled."""
        return len(self.labeled) / max(len(self.labeled) + len(self.unlabeled), 1)


class Predictor(Protocol):
    """A fitted method: a record that holds only what it needs to classify new texts."""

    def predict_proba(self, texts: Texts) -> Floats:
        """Return one row of class probabilities for each text."""


def thresholds_of(predictor: Predictor) -> Floats | None:
    """Return the probability from which each class is given, if the predictor has its own.

    A rare class is worth giving at well under one half, or it would hardly ever be found.
    """
    return getattr(predictor, "thresholds", None)


def leads_of(probabilities: Floats, thresholds: Floats | None) -> Floats:
    """Return probabilities less any thresholds, so that the answer is the largest."""
    return probabilities if thresholds is None else probabilities - thresholds
