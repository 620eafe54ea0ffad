"""The columns that an exported table gains: the label, how it was given, and the prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from semisup_core.arrays import YES
from semisup_core.files.columns.headings import ADDED, added_name
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.writers.formats import CONFIDENCE_DIGITS, Cell
from semisup_core.models.fit import Fit
from semisup_core.store.state import State


@dataclass(frozen=True, eq=False)
class ClassColumns:
    state: State
    fit: Fit | None

    def headings(self, taken: Sequence[str]) -> list[str]:
        return [added_name(name, taken) for name in ADDED]

    def cells(self, position: int) -> list[Cell]:
        state, row = self.state, self.state.corpus.rows[position]
        guess = state.classes.name(int(self.fit.scores.answers[row])) if self.fit else None
        return [state.label_name(position), state.how(position), guess, _confidence(self.fit, row)]


@dataclass(frozen=True, eq=False)
class SetColumns:
    state: State
    fit: Fit | None
    shape: LabelShape

    def headings(self, taken: Sequence[str]) -> list[str]:
        return [
            *self.shape.columns("label", self._names, self._most, taken),
            added_name("label_source", taken),
            *self.shape.columns("predicted_label", self._names, self._most, taken),
            added_name("confidence", taken),
        ]

    def cells(self, position: int) -> list[Cell]:
        state, fit, row = self.state, self.fit, self.state.corpus.rows[position]
        yes, unknown = state.answer_names(position)
        if state.partly_labeled[position] and not yes and self.shape != LabelShape.indicators:
            yes = None  # Only a column of its own can say that one class was removed.
        guess = [*map(state.classes.name, fit.scores.given_to(row))] if fit else None
        return [
            *self.shape.cells(self._names, self._most, yes, unknown),
            None if yes is None else state.how(position),
            *self.shape.cells(self._names, self._most, guess),
            _confidence(fit, row),
        ]

    @cached_property
    def _names(self) -> list[str]:
        return [entry.name for entry in self.state.classes.by_name]

    @cached_property
    def _most(self) -> int:
        """The largest number of classes that a row has or is predicted to have."""
        tables = [self.state.answers.ticks == YES, *([self.fit.scores.answers] if self.fit else [])]
        return max(int(table.sum(axis=1).max(initial=1)) for table in tables)


AnswerColumns = ClassColumns | SetColumns


def _confidence(fit: Fit | None, row: int) -> float | None:
    return round(float(fit.scores.confidences[row]), CONFIDENCE_DIGITS) if fit else None
