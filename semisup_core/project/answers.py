"""The documents that accuracy is measured on, with their true classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from weakref import WeakKeyDictionary

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.project.cross_validation import folds_of
from semisup_core.project.fit import Fit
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

    def predicted_by(self, fit: Fit) -> Ints:
        """The class id that a fit gives each document."""
        source = self.source
        texts = source if isinstance(source, Texts) else fit.training.space.texts.take(source)
        predicted: Ints = fit.class_ids[fit.predictor.predict_proba(texts).argmax(axis=1)]
        return predicted


def available_bases(state: State) -> list[Basis]:
    return [basis for basis in Basis if len(positions_on(basis, state))]


def best_basis(state: State) -> Basis | None:
    """The checks once there are enough; until then, whatever else there is."""
    bases = available_bases(state)
    if len(bases) > 1 and 0 < len(state.checks.answered) < ENOUGH_CHECKS:
        return bases[1]
    return next(iter(bases), None)


def answers_on(basis: Basis, state: State) -> Answers:
    corpus, positions = state.corpus, positions_on(basis, state)
    strings = [corpus.texts[position] for position in positions.tolist()]
    names = {entry.id: entry.name for entry in state.classes.by_id.values()}
    source: Ints | Texts = corpus.rows[positions]
    if basis == Basis.TEST:
        kept = _test_texts.get(corpus)
        source = _test_texts[corpus] = kept if kept and kept.strings == strings else Texts(strings)
    return Answers(basis, strings, state.labels.classes[positions], names, source)


def positions_on(basis: Basis, state: State) -> Ints:
    if basis == Basis.CHECKS:
        return state.checks.answered
    if basis == Basis.TEST:
        return np.flatnonzero((state.corpus.roles == Role.TEST) & state.labels.present)
    return folds_of(state).scored
