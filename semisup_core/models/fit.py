"""A project's labels as a training set, and a method fitted to them."""

from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from hashlib import blake2b
from typing import cast

import numpy as np

from semisup_core.arrays import NO, YES, Bools, Floats, Ints
from semisup_core.errors import TooFewLabelsError
from semisup_core.memo import Memo
from semisup_core.methods.table import Method
from semisup_core.methods.training import (
    NO_GUESS,
    MultiPredictor,
    Predictor,
    Training,
    informative_hints,
    thresholds_of,
)
from semisup_core.models.exemplars import standing_exemplars
from semisup_core.models.scores import Scores
from semisup_core.space.space import Space
from semisup_core.space.views import Texts
from semisup_core.store.derived.classes import Class
from semisup_core.store.events import NONE
from semisup_core.store.state import State
from semisup_core.threads import one_blas_thread

BATCH, LEAST_BATCH = 20_000, 2_000


@dataclass(frozen=True, eq=False)
class Fit:
    """A method fitted to the labels of `state`."""

    method: Method
    state: State
    training: Training
    classes: list[Class]
    """The class of each column of probabilities, in order of name."""
    predictor: Predictor
    earlier: "Fit | None" = field(default=None, kw_only=True, repr=False)
    """The fit of the question after which this one is asked, if that has one."""
    memo: Memo = field(default_factory=Memo, init=False, repr=False)
    """For what other layers work out from this fit."""

    @cached_property
    def class_ids(self) -> Ints:
        return np.array([entry.id for entry in self.classes])

    @cached_property
    def scores(self) -> Scores[np.integer]:
        """The scores of every row of the corpus. Index them with `corpus.rows` for documents."""
        return self.scores_of(_corpus_probabilities(self.predictor, self.training.space))

    @property
    def is_asked(self) -> Bools:
        """Whether each document is asked the question, by the earlier one's final answer."""
        state, earlier = self.state, self.leaves.earlier
        if earlier is None or state.condition == NONE:
            return ~state.labels.ruled_out
        has = earlier.final_has(state.condition) & earlier.is_asked
        return np.append(has, False)[earlier.state.corpus.positions_of(state.corpus.ids)]

    def final_has(self, class_id: int) -> Bools:
        """Return whether each document's label, or else its prediction, has a class."""
        predicted = self.scores.gives(class_id)[self.state.corpus.rows]
        return self.state.has_class(class_id) | (predicted & ~self.state.labels.present)

    def score(self, texts: Texts) -> Scores[np.integer]:
        return self.scores_of(self.predictor.predict_proba(texts))

    def about(self, class_id: int) -> "Fit":
        """Return the fit with one class for each document: itself, or one against the rest."""
        if (state := self.state.about(class_id)) is self.state:
            return self
        if class_id not in self.class_ids:
            raise TooFewLabelsError("No text has this class yet. Give it to one, or describe it.")
        column = self.class_ids.tolist().index(class_id)
        return Fit(
            self.method,
            state,
            self.training.one_against_rest(column),
            [state.rest, self.classes[column]],
            cast(MultiPredictor, self.predictor).one_against_rest(column),
        )

    @property
    def leaves(self) -> "Fit":
        """The fit to the classes themselves, which differs only for what `at_level` returns."""
        return self

    def from_leaves(self, scores: Scores[np.integer]) -> Scores[np.integer]:
        """Return the scores of `leaves` for this fit's own classes."""
        return scores

    def at_level(self, level: int | None) -> "Fit":
        """Return the fit with its answers at a level of the tree."""
        if (state := self.state.at_level(level)) is self.state:
            return self
        ancestors = {*state.classes.current[self.class_ids].tolist()}
        classes = [entry for entry in state.classes.by_name if entry.id in ancestors]
        return _AtLevel(self.method, state, self.training, classes, self.predictor, self)

    def refit(self, training: Training) -> Predictor:
        """Return the method fitted in the same way to other labels of the same classes."""
        if self.state.asked_class is None:
            return self.method.fit(training)
        return cast(MultiPredictor, self.method.fit(training.only(1))).one_against_rest(0)

    def scores_of(self, probabilities: Floats) -> Scores[np.integer]:
        thresholds = thresholds_of(self.predictor)
        return Scores(probabilities, self.class_ids, thresholds, self.training.multi_label)


@dataclass(frozen=True, eq=False)
class _AtLevel(Fit):
    """Its `training` and `predictor` are still those of the leaves."""

    below: Fit

    @property
    def leaves(self) -> Fit:
        return self.below

    @cached_property
    def scores(self) -> Scores[np.integer]:
        return self.from_leaves(self.below.scores)

    def score(self, texts: Texts) -> Scores[np.integer]:
        return self.from_leaves(self.below.score(texts))

    def from_leaves(self, scores: Scores[np.integer]) -> Scores[np.integer]:
        columns = _columns(self.state, self.classes)[self.state.classes.current[scores.classes]]
        return scores.grouped(columns, self.class_ids)


def fit_training(method: Method, state: State, training: Training, classes: list[Class]) -> Fit:
    return Fit(method, state, training, classes, method.fit(training))


def fit_method(method: Method, state: State, space: Space, earlier: Fit | None = None) -> Fit:
    """Fit to all the labels. `earlier` is reused if it had the same."""
    training, classes = training_for(method, state, space)
    if (
        earlier
        and earlier.training.space is space
        and training_key(earlier.training) == training_key(training)
    ):
        return replace(earlier, state=state, classes=classes)
    return fit_training(method, state, training, classes)


def fit_one_class(method: Method, state: State, class_id: int, space: Space) -> Fit:
    """Fit one of several classes alone, as a method without a shared fit does."""
    training, classes = training_for(method, state, space)
    if class_id not in (class_ids := [entry.id for entry in classes]):
        raise TooFewLabelsError("No text has this class yet. Give it to one.")
    column = class_ids.index(class_id)
    return fit_training(method, state, training.only(column), [classes[column]]).about(class_id)


def _corpus_probabilities(predictor: Predictor, space: Space) -> Floats:
    n = space.n_examples
    size = min(BATCH, max(n // 2 + 1, LEAST_BATCH))
    batches = (space.texts.take(slice(at, min(at + size, n))) for at in range(0, n, size))
    with one_blas_thread(), ThreadPoolExecutor(2) as threads:
        return np.concatenate([*threads.map(predictor.predict_proba, batches)])


def teaching_positions(state: State) -> Ints:
    """Return the documents that models learn from, oldest first.

    There is one for each text, with the class that most of its copies have, and none in a tie.
    """
    labels, corpus = state.labels, state.corpus
    is_labeled = (labels.present | state.partly_labeled) & corpus.is_example
    positions = np.flatnonzero(is_labeled & ~labels.contested)
    return state.without_copies(positions[np.argsort(labels.order[positions], kind="stable")])


def training_for(
    method: Method, state: State, space: Space, positions: Ints | None = None
) -> tuple[Training, list[Class]]:
    """Return the training set of the labels at `positions`, by default all, and its classes."""
    positions = teaching_positions(state) if positions is None else positions
    takes_hints = method.takes_hints and space.has_words
    read = _ticks if state.multi_label else _classes
    rows, themes, sizes = standing_exemplars(state, space, positions, wanted=method.takes_hints)
    targets, classes, hints = read(state, space, positions, themes, takes_hints)
    labeled = state.corpus.rows[positions]
    training = Training(
        space=space,
        labeled=labeled,
        classes=targets,
        bulk=~state.labels.protected[positions],
        n_classes=len(classes),
        unlabeled=np.flatnonzero(np.bincount(labeled, minlength=state.corpus.n_rows) == 0),
        background=np.arange(space.n_examples, len(space.texts)),
        checks=labeled[state.labels.held_out[positions]],
        hints=hints if takes_hints else (),
        guesses=_guesses(state, classes) if takes_hints else None,
        exemplars=np.array([rows, _columns(state, classes)[themes], sizes]) if len(rows) else None,
    )
    return training, classes


def training_key(training: Training) -> Hashable:
    """Return what two training sets in one space share only if they are the same."""
    parts = (getattr(training, part.name) for part in fields(training) if part.name != "space")
    return tuple(
        blake2b(part.tobytes()).digest() if isinstance(part, np.ndarray) else part for part in parts
    )


def _classes(
    state: State, space: Space, positions: Ints, themes: Ints, takes_hints: bool
) -> tuple[Ints, list[Class], tuple[str, ...]]:
    given = state.labels.classes[positions]
    classes, hints = _learnable(state, space, given, themes, takes_hints)
    if len(classes) < 2:
        so_far = f"only {classes[0].name!r} has any" if classes else "there are none"
        raise TooFewLabelsError(
            f"Training needs labels for at least two classes, and {so_far}. Label some more texts."
        )
    return _columns(state, classes)[given], classes, hints


def _ticks(
    state: State, space: Space, positions: Ints, themes: Ints, takes_hints: bool
) -> tuple[Ints, list[Class], tuple[str, ...]]:
    class_ids = np.arange(state.classes.next_id)
    ticks = state.answers.of_texts(state.corpus, positions, class_ids)
    given = class_ids[(ticks == YES).any(axis=0)]
    classes, hints = _learnable(state, space, given, themes, takes_hints)
    ticks = ticks[:, [entry.id for entry in classes]]
    if not classes or (len(classes) == 1 and NO not in ticks):
        raise TooFewLabelsError(
            "Training needs at least two classes, or texts with and without one. "
            "Label some more texts."
        )
    return ticks, classes, hints


def _learnable(
    state: State, space: Space, given: Ints, themes: Ints, takes_hints: bool
) -> tuple[list[Class], tuple[str, ...]]:
    """Return, by name, the classes with a label, an exemplar or a telling hint, and their hints."""
    taught = {*given.tolist(), *themes.tolist()}
    classes = [
        entry
        for entry in sorted(state.classes.by_id.values(), key=lambda entry: entry.name)
        if entry.id in taught or (takes_hints and entry.keywords is not None)
    ]
    while True:  # A word that all the hints share says nothing, so one class less can matter.
        hints = tuple(entry.hint(has_labels=entry.id in taught) for entry in classes)
        hinted, _ = informative_hints(hints, space)
        kept = [at for at, entry in enumerate(classes) if entry.id in taught or at in hinted]
        if len(kept) == len(classes) or len(kept) < 2:
            return [classes[at] for at in kept], tuple(hints[at] for at in kept)
        classes = [classes[at] for at in kept]


def _columns(state: State, classes: list[Class]) -> Ints:
    """Return the column of each class id, and `NO_GUESS` for the others and for `NONE`."""
    columns = np.full(state.classes.next_id + 1, NO_GUESS)
    columns[[entry.id for entry in classes]] = np.arange(len(classes))
    return columns


def _guesses(state: State, classes: list[Class]) -> Ints | None:
    if not len(state.guesses):
        return None
    return _columns(state, classes)[state.corpus.by_row(state.guessed)]
