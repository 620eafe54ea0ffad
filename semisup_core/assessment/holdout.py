"""The documents that accuracy is measured on, with their true classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import NO, UNKNOWN, YES, Bools, Ints
from semisup_core.assessment.folds import folds_of
from semisup_core.assessment.outcomes import ClassOutcome, Outcome, SetOutcome
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.errors import SemisupError
from semisup_core.files.labels import class_key
from semisup_core.files.table import Table
from semisup_core.models.fitting import AnyFit
from semisup_core.models.scores import MultiScores
from semisup_core.space.views import Texts
from semisup_core.store.corpus import Role
from semisup_core.store.log import NONE
from semisup_core.store.state import State

ENOUGH_CHECKS = 30

Predicted = NDArray[Any]
"""A class id for each document or, with several classes, whether each class applies."""


@dataclass(frozen=True, eq=False)
class Holdout:
    basis: Basis
    strings: Sequence[str]
    truth: Ints
    """Each document's class id or, with several classes, its row of ticks for those of `names`."""
    names: dict[int, str]
    """Every class's name, by id."""
    source: Ints | Texts
    """The documents: rows of the corpus, or texts from outside it."""

    @classmethod
    def at(cls, positions: Ints, basis: Basis, state: State) -> "Holdout":
        strings = [state.corpus.texts[position] for position in positions.tolist()]
        names, truth = _names(state), state.labels.classes[positions]
        if state.multi_label:
            truth = state.answers.of(positions, np.array([*names], np.int64))
        return cls(basis, strings, truth, names, state.corpus.rows[positions])

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def class_ids(self) -> Ints:
        return np.array([*self.names], np.int64)

    def texts_for(self, fit: AnyFit) -> Texts:
        source = self.source
        return source if isinstance(source, Texts) else fit.training.space.texts.take(source)

    def predicted_by(self, fit: AnyFit) -> Predicted:
        scores = fit.score(self.texts_for(fit))
        if isinstance(scores, MultiScores):
            # A class that the fit lacks is never predicted.
            predicted: Bools = scores.answers @ (scores.classes[:, None] == self.class_ids)
            return predicted
        return scores.answers

    def judge(self, predicted: Predicted) -> Outcome:
        if self.truth.ndim == 1:
            return ClassOutcome(self.basis, self.truth, predicted)
        return SetOutcome(self.basis, self.class_ids, self.truth.astype(np.int8), predicted)

    def class_sizes(self) -> dict[int, int]:
        """Return how many of the documents have each class, by its id."""
        has = self.truth == YES if self.truth.ndim > 1 else self.truth[:, None] == self.class_ids
        return dict(zip(self.names, has.sum(axis=0).tolist(), strict=True))


def available_bases(state: State, *, rough: bool = True) -> list[Basis]:
    """Return what accuracy can be measured on. Cross-validation counts only if `rough`."""
    bases = [basis for basis in Basis if rough or basis != Basis.CROSS_VALIDATION]
    return [basis for basis in bases if len(_positions(basis, state))]


def best_basis(
    state: State, *, rough: bool = True, enough_checks: int = ENOUGH_CHECKS
) -> Basis | None:
    """Return the checks once there are enough and, until then, whatever else there is."""
    bases = available_bases(state, rough=rough)
    if len(bases) > 1 and 0 < len(state.checks.answered) < enough_checks:
        return bases[1]
    return next(iter(bases), None)


def holdout_on(basis: Basis | None, state: State) -> Holdout:
    if basis is None or not len(positions := _positions(basis, state)):
        raise SemisupError(
            "There is nothing to measure accuracy on. Label some random checks (on the Label "
            "screen, or from `suggest_checks`), or add a test file of labeled texts."
        )
    holdout = Holdout.at(positions, basis, state)
    if basis != Basis.TEST:
        return holdout
    # Kept, so that they are weighted and encoded once and not for each fit.
    key = "test texts", positions.tobytes()
    return replace(holdout, source=state.corpus.memo.get(key, lambda: Texts(holdout.strings)))


def holdout_of(table: Table, state: State) -> Holdout:
    """Return a test file that stays outside the project. Classes that only it has get spare ids."""
    given = [name for row in table.rows for name in row.names or ()]
    names, ids = _names(state), {}
    for key, label in {class_key(label): label for label in reversed(given)}.items():
        known = state.classes.id_in_file(label)
        ids[key] = state.classes.next_id + len(names) if known == NONE else known
        names.setdefault(ids[key], label)
    strings = [row.text for row in table.rows]
    if not state.multi_label:
        truth = np.array([ids[class_key(label)] for label in given])
        return Holdout(Basis.TEST, strings, truth, names, Texts(strings))
    columns = {class_id: column for column, class_id in enumerate(names)}
    truth = np.full((len(strings), len(names)), NO)
    for index, row in enumerate(table.rows):
        for tick, labels in ((UNKNOWN, row.unknown), (YES, row.names or ())):
            known_ids = (ids.get(class_key(one), state.classes.id_in_file(one)) for one in labels)
            truth[index, [columns[each] for each in known_ids if each != NONE]] = tick
    return Holdout(Basis.TEST, strings, truth, names, Texts(strings))


def _names(state: State) -> dict[int, str]:
    return {entry.id: entry.name for entry in state.classes.by_id.values()}


def _positions(basis: Basis, state: State) -> Ints:
    if basis == Basis.CHECKS:
        return state.checks.answered
    if basis == Basis.TEST:
        return np.flatnonzero((state.corpus.roles == Role.TEST) & state.labels.present)
    return folds_of(state).scored
