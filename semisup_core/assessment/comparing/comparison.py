"""The methods side by side on the same documents, how each grew, and the figures' caveats."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.holdout import ENOUGH_CHECKS, Holdout
from semisup_core.assessment.statistics.estimate import Basis, Estimate, Outcome
from semisup_core.assessment.statistics.intervals import Difference
from semisup_core.assessment.trials import outcome_of, predicted_after
from semisup_core.documents import Document
from semisup_core.errors import TooFewLabelsError
from semisup_core.methods.table import GUESSES, METHODS, Method, method_named
from semisup_core.models.fit import fit_method, teaching_positions
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.encoding import text_key
from semisup_core.store.events import Source
from semisup_core.store.state import State
from semisup_core.wording import counted, listed

RIVALS = ("em", "baseline")

ENOUGH_OF_A_CLASS = 5

FIRST_COUNT = 10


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


def caveats(holdout: Holdout, state: State) -> list[str]:
    notes = _about_checks(state) if holdout.basis == Basis.CHECKS else []
    if n := holdout.n_taught:
        notes.append(f"Test documents left out, since the methods learn from them: {n:,}.")
    if holdout.basis == Basis.CROSS_VALIDATION:
        notes.append(
            "These figures are rough. They use only your imported labels, which may not be typical "
            f"of your texts. {ENOUGH_CHECKS} random checks or a test file will replace them."
        )
    if holdout.n_incomplete:
        notes.append(f"Left out, since a class is unknown for them: {holdout.n_incomplete:,}.")
    if newer := [one.name for one in state.classes.by_name if one.id not in holdout.names]:
        notes.append(f"Not measured until {ENOUGH_CHECKS} newer checks are in: {listed(newer)}.")
    taught, sizes = state.class_sizes(teaching_positions(state)), holdout.class_sizes()
    hinted = {entry.id for entry in state.classes.by_id.values() if entry.is_guided}
    if n_unseen := sum(n for id_, n in sizes.items() if not taught.get(id_) and id_ not in hinted):
        notes.append(
            f"Documents of a class that has no label to learn from, all wrong: {n_unseen:,}."
        )
    if n_thin := sum(n < ENOUGH_OF_A_CLASS for n in sizes.values()):
        notes.append(
            f"Macro-F1 is rough: {counted(n_thin, 'class')} of {len(sizes):,} had fewer than "
            f"{ENOUGH_OF_A_CLASS} documents to measure it on."
        )
    return notes


def _about_checks(state: State) -> list[str]:
    checks, notes = state.checks, []
    if checks.n_skipped:
        how = "skipped or disputed" if state.labels.disputed.any() else "skipped"
        notes.append(
            f"{counted(checks.n_skipped, 'check')} {how}, and not counted. If they were the "
            "hard ones, the figures are too high."
        )
    if checks.n_not_covered:
        notes.append(
            f"The checks don't cover {counted(checks.n_not_covered, 'row')} from newer files yet. "
            "The next checks will catch up with them."
        )
    return notes


def doubling_counts(n_labels: int) -> list[int]:
    """10, 20, 40 and so on below `n_labels`, and then `n_labels` itself."""
    doubled = (FIRST_COUNT * 2**power for power in range(n_labels.bit_length()))
    return [*(count for count in doubled if count < n_labels), n_labels]


def dealt_evenly(classes: Ints, shuffle_keys: Ints) -> Ints:
    """An order in which every beginning has the classes in about their true proportions."""
    by_class = np.lexsort((shuffle_keys, classes))
    _, starts, sizes = np.unique(classes[by_class], return_index=True, return_counts=True)
    ranks = np.arange(len(classes)) - np.repeat(starts, sizes)
    return by_class[np.lexsort((shuffle_keys[by_class], (ranks + 0.5) / np.repeat(sizes, sizes)))]
