"""The documents that figures are measured on, with their true classes.

`qualified` decides what counts as evidence, and every holdout has been through it.

Where there is nothing better, folds of the imported labels give a rough accuracy. Labels from the
queue take no part: the model chose those documents for being hard.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semisup_core.arrays import NO, UNKNOWN, YES, Bools, Ints
from semisup_core.assessment.statistics.estimate import Basis, Outcome
from semisup_core.assessment.statistics.f1 import Confusion, Tally
from semisup_core.documents import Document
from semisup_core.errors import SemisupError
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Table
from semisup_core.models.cross_fitting import cross_fitted, siblings, splits
from semisup_core.models.fit import Fit, teaching_positions
from semisup_core.space.views import Texts
from semisup_core.store.corpus import Corpus, Role
from semisup_core.store.encoding import text_key
from semisup_core.store.events import NONE, Source
from semisup_core.store.state import State
from semisup_core.store.wholes import UNCUT, number_wholes
from semisup_core.wording import counted

ENOUGH_CHECKS = 30
AMPLE_CHECKS = 400
"""So many measure any accuracy to ±5 points, and take the place of a test file of any size."""

Predicted = NDArray[Any]
"""A class id for each document or, with several classes, whether each class applies."""

N_FOLDS = 5
MIN_SCORED = 10
ENOUGH_SCORED = 1_000


@dataclass(frozen=True, eq=False)
class Holdout:
    basis: Basis
    documents: Sequence[Document]
    truth: Ints
    """Each document's class id or, with several classes, its row of ticks for those of `names`."""
    names: dict[int, str]
    """Every class's name, by id."""
    source: Ints | Texts
    """The documents: rows of the corpus, or texts from outside it."""
    scope: str = ""
    """What the documents don't cover, as the end of "measured on 40 random checks"."""
    n_taught: int = 0
    """The documents that were left out because the models learn from their text."""
    n_incomplete: int = 0
    """Those that were left out because a class is unknown for them."""
    families: Ints | None = None
    """A number that is the same for the passages of one document, or the copies of one text."""
    inflation: float = 1.0
    """How many of the documents count as one, because they teach the fits that score each other."""

    @classmethod
    def at(cls, positions: Ints, basis: Basis, state: State) -> "Holdout":
        documents = [state.corpus.texts[position] for position in positions.tolist()]
        names, truth = _names(state), state.labels.classes[positions]
        if state.multi_label:
            truth = state.unbiased_answers.of(positions, np.array([*names], np.int64))
        corpus = state.corpus
        families = None
        if corpus.has_siblings or basis == Basis.TEST:
            families = _families(corpus.wholes[positions], corpus.text_keys[positions])
        elif len(np.unique(corpus.rows[positions])) < len(positions):
            families = corpus.text_keys[positions]  # Copies say little of the texts left unread.
        return cls(basis, documents, truth, names, corpus.rows[positions], families=families)

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def class_ids(self) -> Ints:
        return np.array([*self.names], np.int64)

    @property
    def rests_on(self) -> str:
        return self.basis.counted(len(self)) + self.scope

    def take(self, chosen: Bools) -> "Holdout":
        if chosen.all():
            return self
        at = np.flatnonzero(chosen)
        documents = [self.documents[index] for index in at.tolist()]
        families = None if self.families is None else self.families[at]
        truth, source = self.truth[at], self.source.take(at)
        return replace(self, documents=documents, truth=truth, source=source, families=families)

    def texts_for(self, fit: Fit) -> Texts:
        source = self.source
        return source if isinstance(source, Texts) else fit.training.space.texts.take(source)

    def predicted_by(self, fit: Fit) -> Predicted:
        """Return a fit's answers or, for the checks that it has learned from, its folds'."""
        if self.basis == Basis.CHECKS and not isinstance(self.source, Texts):
            return cross_fitted(fit, self.source).answers_among(self.class_ids)
        return fit.score(self.texts_for(fit)).answers_among(self.class_ids)

    def cross_predicted(
        self, state: State, positions: Ints, predict: Callable[[Ints, "Holdout"], Predicted]
    ) -> Predicted:
        """Return what `predict` says of each part, from those of some labels that it may see."""
        if isinstance(rows := self.source, Texts):
            return predict(positions, self)
        if self.basis == Basis.CHECKS:
            parts = [(rest, holds[rows]) for rest, holds in splits(state, positions)]
        else:
            parts = [
                (rest[np.isin(rest, positions)], np.isin(rows, state.corpus.rows[held]))
                for rest, held in folds_of(state).splits()
            ]
        found = [predict(rest, self.take(held)) for rest, held in parts if held.any()]
        places = np.concatenate([np.flatnonzero(held) for _, held in parts])
        return np.concatenate(found)[np.argsort(places)]

    def judge(self, predicted: Predicted) -> Outcome:
        detail: Confusion | Tally
        if self.truth.ndim == 1:
            detail = Confusion.of(self.truth, predicted)
        else:
            detail = Tally.of(self.class_ids, self.truth.astype(np.int8), predicted)
        outcome = Outcome(
            self.basis, self.truth, predicted, detail, self.scope, self.families, self.inflation
        )
        effect = outcome.design_effect_on(outcome.right)
        return replace(outcome, detail=replace(detail, design_effect=effect))

    def class_sizes(self) -> dict[int, int]:
        """Return how many of the documents have each class, by its id."""
        has = self.truth == YES if self.truth.ndim > 1 else self.truth[:, None] == self.class_ids
        return dict(zip(self.names, has.sum(axis=0).tolist(), strict=True))


def qualified(holdout: Holdout, keys: Ints, state: State, *, whole: bool = False) -> Holdout:
    """Return the part of a holdout that counts as evidence. `keys` are its texts' keys.

    A document counts if the fit that scores it has not learned from its text, nor from another
    passage of the same file, and if its answer is known.

    With several classes, that means every class. While few documents know a late class, the
    others count for the older classes instead, unless the figure is about `whole` answers.
    """
    is_taught = np.zeros(len(holdout), bool)
    if holdout.basis == Basis.TEST:  # The others are scored by a fit that lacks their fold.
        taught = teaching_positions(state)
        is_taught = np.isin(keys, state.corpus.text_keys[taught])
        if holdout.families is not None:
            is_taught |= np.isin(holdout.families, state.corpus.wholes[taught])
    holdout = replace(holdout.take(~is_taught), n_taught=int(is_taught.sum()))
    if holdout.truth.ndim == 1:
        return holdout
    is_known = holdout.truth != UNKNOWN
    measured = np.ones(is_known.shape[1], bool)
    if not whole and is_known.all(axis=1).sum() < min(ENOUGH_CHECKS, len(holdout) / 2):
        # Of the oldest classes, as many as give the most known answers.
        by_age = np.argsort(-is_known.sum(axis=0), kind="stable")
        n_rows = np.logical_and.accumulate(is_known[:, by_age], axis=1).sum(axis=0)
        measured[by_age[np.argmax(n_rows * np.arange(1, len(by_age) + 1)) + 1 :]] = False
    counts, n_newer = is_known[:, measured].all(axis=1), int((~measured).sum())
    return replace(
        holdout.take(counts),
        truth=holdout.truth[counts][:, measured],
        names=dict(compress(holdout.names.items(), measured)),
        scope=holdout.scope + (f", without {counted(n_newer, 'newer class')}" if n_newer else ""),
        n_incomplete=int((~counts).sum()),
    )


def answered_checks(state: State) -> Ints:
    """Return the positions of the checks that are evidence on the one class that `state` asks."""
    answered = state.checks.answered
    if state.asked_class is None:
        return answered
    ticks = state.whole.unbiased_answers.of(answered, np.array([state.asked_class]))
    return np.extract(ticks[:, 0] != UNKNOWN, answered)


def passed_over(holdout: Holdout, state: State) -> Ints:
    """Return the rows of the checks without an answer that lie among a holdout's checks.

    They may be the hard ones, so a guarantee takes them for mistakes.
    """
    if holdout.basis != Basis.CHECKS or isinstance(holdout.source, Texts):
        return np.arange(0)
    drawn = state.checks.drawn
    rows = state.corpus.rows[drawn]
    # By its first copy alone, since a text's later copies may be drawn far beyond the others.
    places = np.flatnonzero(np.isin(rows, holdout.source) & state.labels.independent[drawn])
    firsts = places[np.unique(rows[places], return_index=True)[1]]
    among = slice(firsts.min() if holdout.n_incomplete else 0, firsts.max())
    return np.extract(~state.labels.independent[drawn[among]], rows[among])


def holdouts(state: State, *, rough: bool = True, whole: bool = False) -> dict[Basis, Holdout]:
    """Return what figures can be measured on, the best first. Folds count only if `rough`.

    The checks are best, since they are a sample of the corpus, once they are as many as the rest.
    """
    bases = [basis for basis in Basis if rough or basis != Basis.CROSS_VALIDATION]
    found = {basis: each for basis in bases if len(each := _holdout(basis, state, whole))}
    wanted = min(len(found[Basis.TEST]), AMPLE_CHECKS) if Basis.TEST in found else ENOUGH_CHECKS
    if len(found) > 1 and 0 < len(found.get(Basis.CHECKS, ())) < wanted:
        found[Basis.CHECKS] = found.pop(Basis.CHECKS)
    return found


def best_holdout(state: State, *, rough: bool = True, whole: bool = False) -> Holdout | None:
    return next(iter(holdouts(state, rough=rough, whole=whole).values()), None)


def holdout_on(basis: Basis | None, state: State) -> Holdout:
    return _required(_holdout(basis or Basis.TEST, state))


def holdout_of(table: Table, state: State) -> Holdout:
    """Return a test file that stays outside the project. Classes that only it has get spare ids."""
    rows = [row for row in table.rows if row.names is not None]
    given = [name for row in rows for name in row.names or ()]
    names, ids = _names(state), {}
    for key, label in {class_key(label): label for label in reversed(given)}.items():
        class_id = state.classes.id_in_file(label)
        ids[key] = state.classes.next_id + len(names) if class_id == NONE else class_id
        names.setdefault(ids[key], label)
    documents = [row.text for row in rows]
    if state.multi_label:
        columns = {class_id: column for column, class_id in enumerate(names)}
        truth = np.full((len(rows), len(names)), NO)
        for index, row in enumerate(rows):
            for tick, labels in ((UNKNOWN, row.unknown), (YES, row.names or ())):
                known = (ids.get(class_key(one), state.classes.id_in_file(one)) for one in labels)
                truth[index, [columns[each] for each in known if each != NONE]] = tick
    else:
        truth = np.array([ids[class_key(label)] for label in given])
    corpus, keys = state.corpus, np.array([*map(text_key, documents)], np.int64)
    ids_and_keys = [*corpus.passage_ids, *(row.id for row in rows)], np.r_[corpus.text_keys, keys]
    families = _families(number_wholes(*ids_and_keys)[len(corpus) :], keys)
    holdout = Holdout(Basis.TEST, documents, truth, names, Texts(documents), families=families)
    return _required(qualified(holdout, keys, state))


def _families(wholes: Ints, keys: Ints) -> Ints | None:
    return np.where(wholes == UNCUT, keys, wholes) if (wholes != UNCUT).any() else None


def _required(holdout: Holdout) -> Holdout:
    if len(holdout):
        return holdout
    why = (
        ", since the test texts are all labeled texts too, or from the same documents"
        if holdout.n_taught
        else ""
    )
    raise SemisupError(
        f"There is nothing to measure accuracy on{why}. Label some random checks (on the Label "
        "screen, or from `suggest_checks`), or add a test file of other labeled texts."
    )


def _names(state: State) -> dict[int, str]:
    return {entry.id: entry.name for entry in state.classes.by_id.values()}


def _holdout(basis: Basis, state: State, whole: bool = False) -> Holdout:
    corpus = state.corpus
    if basis == Basis.CHECKS:
        positions = answered_checks(state)
    elif basis == Basis.TEST:
        positions = np.flatnonzero((corpus.roles == Role.TEST) & state.labels.present)
    else:
        positions = folds_of(state).scored
    holdout = Holdout.at(positions, basis, state)
    if basis == Basis.CHECKS and state.checks.n_not_covered:
        holdout = replace(holdout, scope=" of the earlier files")
    holdout = qualified(holdout, corpus.text_keys[positions], state, whole=whole)
    if basis != Basis.TEST:
        return replace(holdout, inflation=_inflation(state, positions))
    # Kept, so that they are weighted and encoded once and not for each fit.
    key = "test texts", *holdout.documents
    return replace(holdout, source=corpus.memo.get(key, lambda: Texts(holdout.documents)))


def _inflation(state: State, scored: Ints) -> float:
    """Return 1 plus the share of the labels that are also scored.

    Each of those sways the fits that score the others, so their errors are not independent, and a
    plain interval is too narrow (Bates, Hastie and Tibshirani, 2024). The factor is a rule of
    thumb, which `benchmarks/together.py` puts to the test.
    """
    if not len(scored):
        return 1.0
    rows = state.corpus.rows
    is_scored = np.isin(rows[teaching_positions(state)], rows[scored])
    return 1 + int(is_scored.sum()) / max(len(is_scored), 1)


@dataclass(frozen=True, eq=False)
class Folds:
    """Positions in the corpus. Each fold in turn is left out of `imported`, and predicted."""

    imported: Ints
    held: list[Ints]
    corpus: Corpus

    @property
    def scored(self) -> Ints:
        return np.concatenate([self.imported[:0], *self.held])

    def splits(self) -> list[tuple[Ints, Ints]]:
        """For each fold, the labels to learn from and the fold itself."""
        rows, found = self.corpus.rows, []
        for held in self.held:
            holds = np.bincount(rows[held], minlength=self.corpus.n_rows) > 0
            is_kept = ~(holds | siblings(self.corpus, holds))[rows[self.imported]]
            found.append((self.imported[is_kept], held))
        return found


def folds_of(state: State) -> Folds:
    """Folds that share out each class evenly. There are none if the labels are too few."""
    corpus, positions = state.corpus, teaching_positions(state)
    imported = positions[state.labels.sources[positions] == Source.IMPORTED]
    classes = state.labels.classes[imported]
    # With two classes of two labels each, every fold leaves two classes to learn from.
    if len(imported) < MIN_SCORED or sum(n >= 2 for n in state.class_sizes(imported).values()) < 2:
        return Folds(imported, [], corpus)
    # A text's key is a hash: a shuffle that stays put when other labels come and go.
    _, firsts, owners = np.unique(corpus.families[imported], True, True)
    turns = np.argsort(np.lexsort((corpus.text_keys[imported[firsts]], classes[firsts])))[owners]
    dealt, turns = imported[order := np.argsort(turns, kind="stable")], turns[order]
    n_folds = min(N_FOLDS, -(-ENOUGH_SCORED * N_FOLDS // len(dealt)), len(firsts))
    folds = Folds(imported, [dealt[turns % N_FOLDS == fold] for fold in range(n_folds)], corpus)
    # A class whose passages are all from one document is missing from that document's fit.
    if corpus.has_siblings and any(
        sum(map(bool, state.class_sizes(rest).values())) < 2 for rest, _ in folds.splits()
    ):
        return Folds(imported, [], corpus)
    return folds
