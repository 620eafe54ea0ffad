"""The columns that an exported table gains: the label, how it was given, and the prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from semisup_core.arrays import YES
from semisup_core.files.columns.headings import added_name
from semisup_core.files.labels.shapes import LabelShape, OneColumn
from semisup_core.files.writers.formats import CONFIDENCE_DIGITS, Cell
from semisup_core.models.fit import Fit
from semisup_core.store.state import State


@dataclass(frozen=True, eq=False)
class AnswerColumns:
    """The columns that a table gains: the label, how it was given, and the prediction."""

    state: State
    fit: Fit | None
    shape: LabelShape | OneColumn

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
            round(float(fit.scores.confidences[row]), CONFIDENCE_DIGITS) if fit else None,
        ]

    @cached_property
    def _names(self) -> list[str]:
        return [entry.name for entry in self.state.classes.by_name]

    @cached_property
    def _most(self) -> int:
        """The largest number of classes that a row has or is predicted to have."""
        if self.shape != LabelShape.repeated:
            return 1
        tables = [self.state.answers.ticks == YES, *([self.fit.scores.answers] if self.fit else [])]
        return max(int(table.sum(axis=1).max(initial=1)) for table in tables)
