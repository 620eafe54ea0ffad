"""From a project's labels to a fitted method."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.errors import SemisupError
from semisup_core.methods.table import Method
from semisup_core.methods.training import Predictor, Training
from semisup_core.space.space import Space
from semisup_core.store.classes import Class
from semisup_core.store.log import Source
from semisup_core.store.state import State

BATCH = 20_000


class TooFewLabelsError(SemisupError):
    """There is nothing to learn yet. Screens show this as a next step, not as a failure."""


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
    def probabilities(self) -> Floats:
        """For every row of the corpus. Index it with `corpus.rows` to get documents."""
        space = self.training.space
        batches = np.array_split(np.arange(space.n_examples), -(-space.n_examples // BATCH))
        return np.concatenate(
            [self.predictor.predict_proba(space.texts.take(rows)) for rows in batches]
        )

    @cached_property
    def predicted(self) -> Ints:
        """The likeliest class id for every row of the corpus."""
        predicted: Ints = self.class_ids[self.probabilities.argmax(axis=1)]
        return predicted


def teaching_positions(state: State) -> Ints:
    """The documents that models learn from, oldest label first: one for each text and class."""
    labels = state.labels
    positions = state.labeled[~labels.held_out[state.labeled]]
    positions = positions[np.argsort(labels.order[positions], kind="stable")]
    pairs = state.corpus.rows[positions] * state.classes.next_id + labels.classes[positions]
    return positions[np.sort(np.unique(pairs, return_index=True)[1])]


def fit_method(
    method: Method,
    state: State,
    space: Space,
    *,
    positions: Ints | None = None,
    earlier: Fit | None = None,
) -> Fit:
    """Fit to the labels at `positions`, by default all. `earlier` is reused if it had the same."""
    positions = teaching_positions(state) if positions is None else positions
    training, classes = make_training(method, state, space, positions)
    if earlier and _same(earlier.training, training):
        return Fit(method, state, training, classes, earlier.predictor)
    return Fit(method, state, training, classes, method.fit(training))


def make_training(
    method: Method, state: State, space: Space, positions: Ints
) -> tuple[Training, list[Class]]:
    labels = state.labels
    taught = set(labels.classes[positions].tolist())
    classes = sorted(
        (
            entry
            for entry in state.classes.by_id.values()
            if entry.id in taught or (method.takes_hints and entry.keywords is not None)
        ),
        key=lambda entry: entry.name,
    )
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
    usable = np.flatnonzero(~labels.held_out[state.corpus.first_copies])
    training = Training(
        space=space,
        labeled=labeled,
        classes=columns[labels.classes[positions]],
        bulk=labels.sources[positions] == Source.BULK,
        n_classes=len(classes),
        unlabeled=usable[~np.isin(usable, labeled)],
        background=np.arange(space.n_examples, len(space.texts)),
        hints=tuple(entry.hint for entry in classes) if method.takes_hints else (),
    )
    return training, classes


def _same(one: Training, other: Training) -> bool:
    return one.space is other.space and all(
        np.array_equal(getattr(one, part), getattr(other, part))
        for part in ("labeled", "classes", "bulk", "n_classes", "unlabeled", "hints")
    )
