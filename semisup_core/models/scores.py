"""From a model's scores to its answers. Nothing else assumes that an answer is the top class."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.methods.training import leads_of

C = TypeVar("C", bound=np.generic)

EVEN_ODDS = 0.5
"""The threshold of a class that has none of its own."""


@dataclass(frozen=True, eq=False)
class Scores(Generic[C]):
    """Each document's probability for each of `classes`, which are ids or names."""

    probabilities: Floats
    classes: NDArray[C]
    thresholds: Floats | None = None
    """The probability from which each class is given, where they are calibrated for that."""
    multi_label: bool = False
    """Whether a document gets every class that reaches its threshold, and not just the best."""
    decided: Ints | None = None
    """Each document's column, where that need not be the likeliest."""

    @cached_property
    def columns(self) -> Ints:
        """The column of each document's best class."""
        if self.decided is not None:
            return self.decided
        columns: Ints = leads_of(self.probabilities, self.thresholds).argmax(axis=1)
        return columns

    @property
    def cuts(self) -> Floats | None:
        """The probability from which each class is given, if any is needed."""
        if self.multi_label and self.thresholds is None:
            return np.full(self.probabilities.shape[1], EVEN_ODDS)
        return self.thresholds

    @cached_property
    def answers(self) -> NDArray[Any]:
        """Each document's class or, with several, whether each class applies to it."""
        if not self.multi_label:
            return self.classes[self.columns]
        return self.probabilities >= cast(Floats, self.cuts)

    @cached_property
    def confidences(self) -> Floats:
        """The probability of each answer. Uncalibrated, a set has that of its least sure part."""
        if not self.multi_label:
            return self.probabilities[np.arange(len(self.columns)), self.columns]
        sureness = np.where(self.answers, self.probabilities, 1 - self.probabilities)
        confidences: Floats = (
            sureness.min(axis=1, initial=1.0) if self.thresholds is None else sureness.prod(axis=1)
        )
        return confidences

    @property
    def centred(self) -> Floats:
        """The probabilities with their odds scaled so that each threshold is at one half."""
        if self.thresholds is None:
            return self.probabilities
        yes = self.probabilities / self.thresholds
        return yes / (yes + (1 - self.probabilities) / (1 - self.thresholds))

    def grouped(self, columns: Ints, groups: NDArray[C]) -> "Scores[C]":
        """Return the scores of `groups` of classes, given each class's column among them.

        A document's answer is the group of its answer, so that a parent's count is its children's.
        """
        members = columns == np.arange(len(groups))[:, None]
        if not self.multi_label:
            return Scores(self.probabilities @ members.T, groups, decided=columns[self.columns])
        centred = self.centred
        best = np.column_stack([centred[:, own].max(axis=1) for own in members])
        return Scores(best, groups, np.full(len(groups), EVEN_ODDS), multi_label=True)

    def in_terms_of(self, other: "Scores[C]") -> Floats:
        """Return probabilities for another's columns that give these answers at its thresholds."""
        moved: Floats = self.centred @ (self.classes[:, None] == other.classes)
        if other.thresholds is None:
            return moved
        yes = moved * other.thresholds
        return yes / (yes + (1 - moved) * (1 - other.thresholds))

    def ranked(self, index: int, n: int) -> list[tuple[C, float]]:
        """Return one document's `n` likeliest classes with their probabilities, the best first."""
        row = self.probabilities[index]
        return [(self.classes[at], float(row[at])) for at in np.argsort(-row, kind="stable")[:n]]

    def applies(self, column: int) -> Bools:
        """Return whether each document's answer has one class."""
        return self.answers[:, column] if self.multi_label else self.columns == column

    def gives(self, name: Any) -> Bools:
        """Return whether each document's answer has a class, which need not be among these."""
        columns = np.flatnonzero(self.classes == name)
        return self.applies(int(columns[0])) if len(columns) else np.zeros(len(self.columns), bool)

    def given_to(self, index: int) -> list[Any]:
        """Return the classes of one document's answer."""
        chosen = self.answers[index] if self.multi_label else [self.columns[index]]
        given: list[Any] = self.classes[chosen].tolist()
        return given

    def answers_among(self, classes: NDArray[C]) -> NDArray[Any]:
        """Return `answers` for other columns of classes. One that is new here never applies."""
        if not self.multi_label:
            return self.answers
        applies: Bools = self.answers @ (self.classes[:, None] == classes)
        return applies

    def names(self) -> NDArray[Any]:
        """Return each document's class, or the list of its several classes."""
        if not self.multi_label:
            return self.answers
        lists = map(self.given_to, range(len(self.answers)))
        return np.fromiter(lists, dtype=object, count=len(self.answers))
