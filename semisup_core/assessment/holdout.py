"""The documents that accuracy is measured on, with their true classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from weakref import WeakKeyDictionary

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.assessment.folds import folds_of
from semisup_core.errors import SemisupError
from semisup_core.files.labels import class_key
from semisup_core.files.table import Table
from semisup_core.models.fit import Fit
from semisup_core.space.views import Texts
from semisup_core.store.corpus import Corpus, Role
from semisup_core.store.state import State

ENOUGH_CHECKS = 30

# Kept while their corpus lives, so that they are weighted and encoded once and not for each fit.
_test_texts: WeakKeyDictionary[Corpus, Texts] = WeakKeyDictionary()


class Basis(StrEnum):
    """What accuracy is measured on, the most trustworthy first."""

    CHECKS = "checks"
    TEST = "test"
    CROSS_VALIDATION = "cross-validation"

    def counted(self, n: int) -> str:
        phrase = {
            Basis.CHECKS: "random check{s}",
            Basis.TEST: "test document{s}",
            Basis.CROSS_VALIDATION: "imported label{s}, cross-validated",
        }[self]
        return f"{n:,} {phrase.format(s='' if n == 1 else 's')}"


@dataclass(frozen=True, eq=False)
class Answers:
    basis: Basis
    strings: Sequence[str]
    truth: Ints
    """Each document's class id."""
    names: dict[int, str]
    """Every class's name, by id."""
    source: Ints | Texts
    """The documents: rows of the corpus, or texts from outside it."""

    @classmethod
    def at(cls, positions: Ints, basis: Basis, state: State) -> "Answers":
        strings = [state.corpus.texts[position] for position in positions.tolist()]
        truth, rows = state.labels.classes[positions], state.corpus.rows[positions]
        return cls(basis, strings, truth, _names(state), rows)

    def __len__(self) -> int:
        return len(self.truth)

    def predicted_by(self, fit: Fit) -> Ints:
        """The class id that a fit gives each document."""
        source = self.source
        texts = source if isinstance(source, Texts) else fit.training.space.texts.take(source)
        predicted: Ints = fit.class_ids[fit.predictor.predict_proba(texts).argmax(axis=1)]
        return predicted


def available_bases(state: State) -> list[Basis]:
    return [basis for basis in Basis if len(_positions(basis, state))]


def best_basis(state: State) -> Basis | None:
    """The checks once there are enough; until then, whatever else there is."""
    bases = available_bases(state)
    if len(bases) > 1 and 0 < len(state.checks.answered) < ENOUGH_CHECKS:
        return bases[1]
    return next(iter(bases), None)


def answers_on(basis: Basis | None, state: State) -> Answers:
    if basis is None or not len(positions := _positions(basis, state)):
        raise SemisupError(
            "There is nothing to measure accuracy on. Label some random checks, or give a test "
            "file of labeled texts."
        )
    answers = Answers.at(positions, basis, state)
    if basis != Basis.TEST:
        return answers
    texts = _test_texts.get(state.corpus)
    if texts is None or texts.strings != answers.strings:
        texts = _test_texts[state.corpus] = Texts(answers.strings)
    return replace(answers, source=texts)


def answers_in(table: Table, state: State) -> Answers:
    """A test file that stays outside the project. Classes that only it has get spare ids."""
    labels = [row.label for row in table.rows if row.label is not None]
    if not labels or len(labels) < len(table.rows):
        raise SemisupError(
            f"Every row of a test file needs a label, and {'some' if labels else 'all'} of "
            f"{table.name} have none. Check its label column, or remove those rows."
        )
    ids, names = state.classes.former_names | state.classes.ids_by_key, _names(state)
    for label in dict.fromkeys(labels):
        names.setdefault(ids.setdefault(class_key(label), state.classes.next_id + len(ids)), label)
    strings = [row.text for row in table.rows]
    truth = np.array([ids[class_key(label)] for label in labels])
    return Answers(Basis.TEST, strings, truth, names, Texts(strings))


def _names(state: State) -> dict[int, str]:
    return {entry.id: entry.name for entry in state.classes.by_id.values()}


def _positions(basis: Basis, state: State) -> Ints:
    if basis == Basis.CHECKS:
        return state.checks.answered
    if basis == Basis.TEST:
        return np.flatnonzero((state.corpus.roles == Role.TEST) & state.labels.present)
    return folds_of(state).scored
