"""The methods side by side on the same documents, and how each grew with the labels."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.comparing.caveats import caveats
from semisup_core.assessment.holdout import Holdout
from semisup_core.assessment.outcomes import Outcome
from semisup_core.assessment.statistics.curves import dealt_evenly, doubling_counts
from semisup_core.assessment.statistics.differences import Difference
from semisup_core.assessment.statistics.estimate import Basis, Estimate
from semisup_core.assessment.trials import outcome_of, predicted_after
from semisup_core.documents import Document
from semisup_core.errors import TooFewLabelsError
from semisup_core.methods.table import GUESSES, METHODS, Method, method_named
from semisup_core.models.fit import fit_method
from semisup_core.models.teaching import teaching_positions
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.encoding import text_key
from semisup_core.store.events import Source
from semisup_core.store.state import State

RIVALS = ("em", "baseline")


@dataclass(frozen=True, eq=False)
class Score:
    """One method's showing."""

    method: Method
    n_labels: int
    holdout: Holdout
    outcome: Outcome
    against: dict[str, Difference]
    """Its lead over each of `RIVALS` but itself."""
    caveats: list[str]

    @property
    def estimate(self) -> Estimate:
        return self.outcome.estimate

    def documents(self, chosen: Bools) -> list[Document]:
        return [self.holdout.documents[index] for index in np.flatnonzero(chosen).tolist()]


def contenders(state: State) -> dict[str, Method]:
    """Return what is scored: the methods, and any guesses."""
    return METHODS | ({GUESSES.name: GUESSES} if state.guesses and state.kind.takes_guesses else {})


class Comparison:
    """A project at one moment, and the documents to score it on. Its calls block."""

    def __init__(
        self, state: State, space: Space, holdout: Holdout, workspace: Workspace | None = None
    ) -> None:
        """Given the workspace, it shares its fits with the other screens."""
        self.state, self.space, self.holdout = state, space, holdout
        self._workspace = workspace
        self._outcomes: dict[str, Outcome] = {}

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
        for kind in (labels.sources == Source.IMPORTED, ~labels.protected):
            places = kind[spent]
            part = spent[places]
            spent[places] = part[
                dealt_evenly(labels.classes[part], self.state.corpus.text_keys[part])
            ]
        return spent

    def outcome(self, method: str, n_labels: int | None = None) -> Outcome:
        """Return how a method does with all the labels, or with the first few."""
        if method == GUESSES.name:
            keys = np.array([*map(text_key, self.holdout.documents)], np.int64)
            return self.holdout.judge(self.state.guesses.class_ids(keys, self.state.classes))
        chosen, holdout = method_named(method), self.holdout
        if n_labels is not None and n_labels < len(self.spent):
            spent = self.spent[:n_labels]
            return holdout.judge(predicted_after(chosen, self.state, self.space, spent, holdout))
        if method not in self._outcomes:
            if self._workspace:
                fit = self._workspace.fit(method, self.state, self.space)
            else:
                fit = fit_method(chosen, self.state, self.space)
            self._outcomes[method] = outcome_of(fit, holdout)
        return self._outcomes[method]

    def score(self, method: str) -> Score:
        outcome, against = self.outcome(method), {}
        _ = outcome.macro_f1  # Here, and not on a page's thread.
        for rival in RIVALS:
            # A method that takes hints can start before its rivals have any labels.
            with suppress(TooFewLabelsError):
                if rival != method:
                    against[rival] = outcome.lead_over(self.outcome(rival))
        notes = caveats(self.holdout, self.state)
        return Score(
            METHODS.get(method, GUESSES), len(self.spent), self.holdout, outcome, against, notes
        )

    def curve(self, method: str) -> dict[int, Estimate]:
        """Return the estimate by the number of labels spent, each on today's documents."""
        points: dict[int, Estimate] = {}
        if self.holdout.basis == Basis.CROSS_VALIDATION:
            return points
        for n_labels in doubling_counts(len(self.spent)):
            with suppress(TooFewLabelsError):
                points[n_labels] = self.outcome(method, n_labels).estimate
        return points
