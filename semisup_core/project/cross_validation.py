"""A rough accuracy from the imported labels, for a project with nothing better.

Labels from the queue take no part: the model chose those documents for being hard.
"""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.methods.table import Method
from semisup_core.project.fit import fit_method, teaching_positions
from semisup_core.space.space import Space
from semisup_core.store.log import Source
from semisup_core.store.state import State

N_FOLDS = 5
MIN_SCORED = 10
ENOUGH_SCORED = 1_000

_results: WeakKeyDictionary[Space, dict[str, tuple[object, Ints]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Folds:
    """Positions in the corpus. Each fold in turn is left out of `imported`, and predicted."""

    imported: Ints
    held: list[Ints]

    @property
    def scored(self) -> Ints:
        return np.concatenate([self.imported[:0], *self.held])


def folds_of(state: State) -> Folds:
    """Folds that share out each class evenly. There are none if the labels are too few."""
    positions = teaching_positions(state)
    imported = positions[state.labels.sources[positions] == Source.IMPORTED]
    classes = state.labels.classes[imported]
    # With two classes of two labels each, every fold leaves two classes to learn from.
    if len(imported) < MIN_SCORED or np.count_nonzero(np.bincount(classes) >= 2) < 2:
        return Folds(imported, [])
    # A text's key is a hash: a shuffle that stays put when other labels come and go.
    dealt = imported[np.lexsort((state.corpus.text_keys[imported], classes))]
    n_folds = min(N_FOLDS, -(-ENOUGH_SCORED * N_FOLDS // len(dealt)))
    return Folds(imported, [dealt[fold::N_FOLDS] for fold in range(n_folds)])


def cross_validated(method: Method, state: State, space: Space) -> Ints:
    """The class id predicted for each of `folds_of(state).scored`, by a fit that lacked it."""
    folds = folds_of(state)
    inputs = (
        state.corpus.ids[folds.imported].tobytes(),
        state.labels.classes[folds.imported].tobytes(),
        [entry for entry in state.classes.by_id.values() if entry.keywords is not None],
    )
    results = _results.setdefault(space, {})
    if method.name not in results or results[method.name][0] != inputs:
        parts = [_predict(method, state, space, folds.imported, held) for held in folds.held]
        results[method.name] = inputs, np.concatenate(parts)
    return results[method.name][1]


def _predict(method: Method, state: State, space: Space, imported: Ints, held: Ints) -> Ints:
    fit = fit_method(method, state, space, positions=imported[~np.isin(imported, held)])
    probabilities = fit.predictor.predict_proba(space.texts.take(state.corpus.rows[held]))
    predicted: Ints = fit.class_ids[probabilities.argmax(axis=1)]
    return predicted
