"""From a model's scores to its answers. Nothing else assumes that an answer is the top class."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import Bools, Floats, Ints

C = TypeVar("C", bound=np.generic)


@dataclass(frozen=True, eq=False)
class Scores(Generic[C]):
    """Each document's probability for each of `classes`, which are ids or names."""

    probabilities: Floats
    classes: NDArray[C]
    thresholds: Floats | None = None
    """If given, the answer is the class that is furthest over its own."""

    @cached_property
    def columns(self) -> Ints:
        """The column of each document's answer."""
        over = (
            self.probabilities if self.thresholds is None else self.probabilities - self.thresholds
        )
        columns: Ints = over.argmax(axis=1)
        return columns

    @cached_property
    def answers(self) -> NDArray[C]:
        return self.classes[self.columns]

    @cached_property
    def confidences(self) -> Floats:
        """The probability of each document's answer."""
        return self.probabilities[np.arange(len(self.columns)), self.columns]

    def ranked(self, index: int, n: int) -> list[tuple[C, float]]:
        """Return one document's `n` likeliest classes with their probabilities, the best first."""
        row = self.probabilities[index]
        return [(self.classes[at], float(row[at])) for at in np.argsort(-row, kind="stable")[:n]]

    def applies(self, column: int) -> Bools:
        """Return whether each document's answer has one class."""
        applies: Bools = self.columns == column
        return applies


@dataclass(frozen=True, eq=False)
class MultiScores(Generic[C]):
    """Each document's own probability for each of `classes`, of which any number may apply."""

    probabilities: Floats
    classes: NDArray[C]
    thresholds: Floats | None = None
    """The probability from which each class applies, if they are calibrated. Otherwise a half."""

    @cached_property
    def answers(self) -> Bools:
        """Whether each class applies to each document."""
        return self.probabilities >= (0.5 if self.thresholds is None else self.thresholds)

    @cached_property
    def confidences(self) -> Floats:
        """The probability of each whole answer or, uncalibrated, of its least sure yes or no."""
        sureness = np.where(self.answers, self.probabilities, 1 - self.probabilities)
        confidences: Floats = (
            sureness.min(axis=1, initial=1.0) if self.thresholds is None else sureness.prod(axis=1)
        )
        return confidences

    @property
    def centred(self) -> Floats:
        """The probabilities with their odds scaled so that each class applies from one half."""
        if self.thresholds is None:
            return self.probabilities
        yes, no = (
            self.probabilities / self.thresholds,
            (1 - self.probabilities) / (1 - self.thresholds),
        )
        centred: Floats = yes / (yes + no)
        return centred

    def ranked(self, index: int, n: int) -> list[tuple[C, float]]:
        """Return one document's `n` likeliest classes with their probabilities, the best first."""
        return Scores(self.probabilities, self.classes).ranked(index, n)

    def applies(self, column: int) -> Bools:
        """Return whether each document's answer has one class."""
        return self.answers[:, column]

    def names(self) -> NDArray[np.object_]:
        """Return the list of the classes that apply to each document."""
        lists = (self.classes[applies].tolist() for applies in self.answers)
        return np.fromiter(lists, dtype=object, count=len(self.answers))
