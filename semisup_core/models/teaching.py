"""From a project's labels to what a method learns from."""

from collections.abc import Hashable
from dataclasses import fields
from hashlib import blake2b

import numpy as np

from semisup_core.arrays import NO, YES, Ints
from semisup_core.errors import TooFewLabelsError
from semisup_core.methods.table import Method
from semisup_core.methods.training import NO_GUESS, Training
from semisup_core.space.space import Space
from semisup_core.space.text.hints import informative_hints
from semisup_core.store.derived.classes import Class
from semisup_core.store.state import State


def teaching_positions(state: State) -> Ints:
    """Return the documents that models learn from, oldest first.

    There is one for each text, with the class that most of its copies have, and none in a tie.
    """
    labels, corpus = state.labels, state.corpus
    is_labeled = (labels.present | state.partly_labeled) & corpus.is_example
    positions = np.flatnonzero(is_labeled & ~(labels.held_out | labels.contested))
    return state.without_copies(positions[np.argsort(labels.order[positions], kind="stable")])


def training_for(
    method: Method, state: State, space: Space, positions: Ints | None = None
) -> tuple[Training, list[Class]]:
    """Return the training set of the labels at `positions`, by default all, and its classes."""
    positions = teaching_positions(state) if positions is None else positions
    takes_hints = method.takes_hints and space.has_words
    read = _ticks if state.multi_label else _classes
    targets, classes = read(state, space, positions, takes_hints)
    labeled, usable = state.corpus.rows[positions], np.flatnonzero(~state.by_row.held_out)
    training = Training(
        space=space,
        labeled=labeled,
        classes=targets,
        bulk=~state.labels.protected[positions],
        n_classes=len(classes),
        unlabeled=usable[~np.isin(usable, labeled)],
        background=np.arange(space.n_examples, len(space.texts)),
        hints=tuple(entry.hint for entry in classes) if takes_hints else (),
        guesses=_guesses(state, classes) if takes_hints else None,
    )
    return training, classes


def training_key(training: Training) -> Hashable:
    """Return what two training sets in one space share only if they are the same."""
    parts = (getattr(training, part.name) for part in fields(training) if part.name != "space")
    return tuple(
        blake2b(part.tobytes()).digest() if isinstance(part, np.ndarray) else part for part in parts
    )


def _classes(
    state: State, space: Space, positions: Ints, takes_hints: bool
) -> tuple[Ints, list[Class]]:
    given = state.labels.classes[positions]
    classes = _learnable(state, space, given, takes_hints)
    if len(classes) < 2:
        so_far = f"only {classes[0].name!r} has any" if classes else "there are none"
        if len(positions) < len(state.labeled) and state.labels.held_out.any():
            so_far += " outside the checks, which are never trained on"
        raise TooFewLabelsError(
            f"Training needs labels for at least two classes, and {so_far}. Label some more texts."
        )
    return _columns(state, classes)[given], classes


def _ticks(
    state: State, space: Space, positions: Ints, takes_hints: bool
) -> tuple[Ints, list[Class]]:
    class_ids = np.arange(state.classes.next_id)
    ticks = state.answers.of_texts(state.corpus, positions, class_ids)
    classes = _learnable(state, space, class_ids[(ticks == YES).any(axis=0)], takes_hints)
    ticks = ticks[:, [entry.id for entry in classes]]
    if not classes or (len(classes) == 1 and NO not in ticks):
        raise TooFewLabelsError(
            "Training needs at least two classes, or texts with and without one, outside the "
            "checks. Label some more texts."
        )
    return ticks, classes


def _learnable(state: State, space: Space, taught: Ints, takes_hints: bool) -> list[Class]:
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


def _columns(state: State, classes: list[Class]) -> Ints:
    """Return the column of each class id, and `NO_GUESS` for the others and for `NONE`."""
    columns = np.full(state.classes.next_id + 1, NO_GUESS)
    columns[[entry.id for entry in classes]] = np.arange(len(classes))
    return columns


def _guesses(state: State, classes: list[Class]) -> Ints | None:
    if not len(state.guesses):
        return None
    return _columns(state, classes)[state.corpus.by_row(state.guessed)]
