"""From a project's labels to a fitted method."""

from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from functools import cached_property
from hashlib import blake2b

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.errors import TooFewLabelsError as TooFewLabelsError
from semisup_core.methods.multi_label import MultiTraining
from semisup_core.methods.table import Method
from semisup_core.methods.training import NO_GUESS, Predictor, Training, thresholds_of
from semisup_core.models.scores import Scores
from semisup_core.space.hints import informative_hints
from semisup_core.space.space import Space
from semisup_core.space.views import Texts
from semisup_core.store.classes import Class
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

    @cached_property
    def class_ids(self) -> Ints:
        return np.array([entry.id for entry in self.classes])

    @cached_property
    def scores(self) -> Scores[np.integer]:
        """The scores of every row of the corpus. Index them with `corpus.rows` for documents."""
        return self._scores(corpus_probabilities(self.predictor, self.training.space))

    def score(self, texts: Texts) -> Scores[np.integer]:
        return self._scores(self.predictor.predict_proba(texts))

    def _scores(self, probabilities: Floats) -> Scores[np.integer]:
        return Scores(probabilities, self.class_ids, thresholds_of(self.predictor))


def corpus_probabilities(predictor: Predictor, space: Space) -> Floats:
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
    positions = np.flatnonzero(is_labeled & ~(labels.held_out | labels.contested))
    return state.without_copies(positions[np.argsort(labels.order[positions], kind="stable")])


def other_rows(state: State, space: Space, labeled: Ints) -> tuple[Ints, Ints]:
    """Return the unlabeled rows, which are all the others but the checks, and the background's."""
    usable = np.flatnonzero(~state.by_row.held_out)
    return usable[~np.isin(usable, labeled)], np.arange(space.n_examples, len(space.texts))


def learnable_classes(
    state: State, space: Space, taught: Ints, *, takes_hints: bool
) -> list[Class]:
    """Return, by name, the classes whose ids are `taught`, and those whose hints say something."""
    labeled = set(taught.tolist())
    classes = [
        entry
        for entry in sorted(state.classes.by_id.values(), key=lambda entry: entry.name)
        if entry.id in labeled or (takes_hints and entry.keywords is not None)
    ]
    while True:  # A word that all the hints share says nothing, so one class less can matter.
        hinted, _ = informative_hints(tuple(entry.hint for entry in classes), space)
        kept = [entry for at, entry in enumerate(classes) if entry.id in labeled or at in hinted]
        if len(kept) == len(classes) or len(kept) < 2:
            return kept
        classes = kept


def make_training(
    method: Method, state: State, space: Space, positions: Ints
) -> tuple[Training, list[Class]]:
    labels = state.labels
    takes_hints = method.takes_hints and space.has_words
    classes = learnable_classes(state, space, labels.classes[positions], takes_hints=takes_hints)
    if len(classes) < 2:
        so_far = f"only {classes[0].name!r} has any" if classes else "there are none"
        if len(positions) < len(state.labeled) and labels.held_out.any():
            so_far += " outside the checks, which are never trained on"
        raise TooFewLabelsError(
            f"Training needs labels for at least two classes, and {so_far}. Label some more texts."
        )
    columns = np.zeros(state.classes.next_id, np.int64)
    columns[[entry.id for entry in classes]] = np.arange(len(classes))
    labeled = state.corpus.rows[positions]
    unlabeled, background = other_rows(state, space, labeled)
    training = Training(
        space=space,
        labeled=labeled,
        classes=columns[labels.classes[positions]],
        bulk=labels.in_bulk[positions],
        n_classes=len(classes),
        unlabeled=unlabeled,
        background=background,
        hints=tuple(entry.hint for entry in classes) if takes_hints else (),
        guesses=_guesses(state, classes) if takes_hints else None,
    )
    return training, classes


def _guesses(state: State, classes: list[Class]) -> Ints | None:
    if not len(state.guesses):
        return None
    columns = np.full(state.classes.next_id + 1, NO_GUESS)
    columns[[entry.id for entry in classes]] = np.arange(len(classes))
    guesses: Ints = columns[state.corpus.by_row(state.guessed)]
    return guesses


def training_key(training: Training | MultiTraining) -> Hashable:
    """Return what two training sets in one space share only if they are the same."""
    parts = (getattr(training, part.name) for part in fields(training) if part.name != "space")
    return tuple(
        blake2b(part.tobytes()).digest() if isinstance(part, np.ndarray) else part for part in parts
    )
