"""The methods side by side on the same documents, and how each grew with the labels."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.caveats import caveats
from semisup_core.assessment.holdout import Holdout
from semisup_core.assessment.statistics.confusion import Confusion, Interval
from semisup_core.assessment.statistics.curves import dealt_evenly, doubling_counts
from semisup_core.assessment.statistics.differences import Difference, paired_difference
from semisup_core.assessment.statistics.estimate import Basis, Estimate, estimate_of
from semisup_core.assessment.trials import predicted_after, predicted_now
from semisup_core.methods.table import Method, method_named
from semisup_core.models.fit import TooFewLabelsError, fit_method, teaching_positions
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.log import Source
from semisup_core.store.state import State

RIVALS = ("em", "baseline")


@dataclass(frozen=True, eq=False)
class Score:
    """One method's showing."""

    method: Method
    n_labels: int
    holdout: Holdout
    predicted: Ints
    estimate: Estimate
    macro_f1: Interval
    confusion: Confusion
    against: dict[str, Difference]
    """Its lead over each of `RIVALS` but itself."""
    caveats: list[str]

    def documents(self, true_class: int, predicted_class: int) -> list[str]:
        """The texts in one cell of the confusion matrix."""
        inside = (self.holdout.truth == true_class) & (self.predicted == predicted_class)
        return [self.holdout.strings[index] for index in np.flatnonzero(inside).tolist()]


class Comparison:
    """A project at one moment, and the documents to score it on. Its calls block."""

    def __init__(
        self, state: State, space: Space, holdout: Holdout, workspace: Workspace | None = None
    ) -> None:
        """Given the workspace, it shares its fits with the other screens."""
        self.state, self.space, self.holdout = state, space, holdout
        self._workspace = workspace
        self._predicted: dict[str, Ints] = {}

    def within(self, space: Space) -> "Comparison":
        """The same labels and documents in another space of the corpus."""
        if space is self.space:
            return self
        return Comparison(self.state, space, self.holdout)

    @cached_property
    def spent(self) -> Ints:
        """The positions of the labels that models learn from, in the order they were spent.

        Imported labels come first. They are dealt out anew, and so are the bulk labels, since a
        file is often sorted by class and a lasso has only one.
        """
        labels, positions = self.state.labels, teaching_positions(self.state)
        is_imported = labels.sources[positions] == Source.IMPORTED
        spent = np.concatenate([positions[is_imported], positions[~is_imported]])
        for source in (Source.IMPORTED, Source.BULK):
            places = labels.sources[spent] == source
            part = spent[places]
            spent[places] = part[
                dealt_evenly(labels.classes[part], self.state.corpus.text_keys[part])
            ]
        return spent

    def predicted(self, method: str) -> Ints:
        if method not in self._predicted:
            if self._workspace:
                fit = self._workspace.fit(method, self.state, self.space)
            else:
                fit = fit_method(method_named(method), self.state, self.space)
            self._predicted[method] = predicted_now(fit, self.holdout)
        return self._predicted[method]

    def right(self, method: str, n_labels: int | None = None) -> Bools:
        """Which documents a method gets right, with all the labels or with the first few."""
        if n_labels is None or n_labels == len(self.spent):
            predicted = self.predicted(method)
        else:
            predicted = predicted_after(
                method_named(method), self.state, self.space, self.spent[:n_labels], self.holdout
            )
        right: Bools = predicted == self.holdout.truth
        return right

    def score(self, method: str) -> Score:
        predicted, right = self.predicted(method), self.right(method)
        confusion = Confusion.of(self.holdout.truth, predicted)
        against = {}
        for rival in RIVALS:
            # A method that takes hints can start before its rivals have any labels.
            with suppress(TooFewLabelsError):
                if rival != method:
                    against[rival] = paired_difference(right, self.right(rival))
        return Score(
            method=method_named(method),
            n_labels=len(self.spent),
            holdout=self.holdout,
            predicted=predicted,
            estimate=estimate_of(right, self.holdout.basis),
            macro_f1=confusion.macro_f1(),
            confusion=confusion,
            against=against,
            caveats=caveats(self.holdout, self.state),
        )

    def curve(self, method: str) -> dict[int, Estimate]:
        """Accuracy by the number of labels spent. Every point is scored on today's documents."""
        points: dict[int, Estimate] = {}
        if self.holdout.basis == Basis.CROSS_VALIDATION:
            return points
        for n_labels in doubling_counts(len(self.spent)):
            with suppress(TooFewLabelsError):
                points[n_labels] = estimate_of(self.right(method, n_labels), self.holdout.basis)
        return points
