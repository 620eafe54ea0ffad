"""Folds of the imported labels, which give a rough accuracy where there is nothing better.

Labels from the queue take no part: the model chose those documents for being hard.
"""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.models.teaching import teaching_positions
from semisup_core.store.events import Source
from semisup_core.store.state import State

N_FOLDS = 5
MIN_SCORED = 10
ENOUGH_SCORED = 1_000


@dataclass(frozen=True, eq=False)
class Folds:
    """Positions in the corpus. Each fold in turn is left out of `imported`, and predicted."""

    imported: Ints
    held: list[Ints]

    @property
    def scored(self) -> Ints:
        return np.concatenate([self.imported[:0], *self.held])

    def splits(self) -> list[tuple[Ints, Ints]]:
        """For each fold, the labels to learn from and the fold itself."""
        return [(self.imported[~np.isin(self.imported, held)], held) for held in self.held]


def folds_of(state: State) -> Folds:
    """Folds that share out each class evenly. There are none if the labels are too few."""
    positions = teaching_positions(state)
    imported = positions[state.labels.sources[positions] == Source.IMPORTED]
    classes = state.labels.classes[imported]
    # With two classes of two labels each, every fold leaves two classes to learn from.
    if len(imported) < MIN_SCORED or sum(n >= 2 for n in state.class_sizes(imported).values()) < 2:
        return Folds(imported, [])
    # A text's key is a hash: a shuffle that stays put when other labels come and go.
    dealt = imported[np.lexsort((state.corpus.text_keys[imported], classes))]
    n_folds = min(N_FOLDS, -(-ENOUGH_SCORED * N_FOLDS // len(dealt)))
    return Folds(imported, [dealt[fold::N_FOLDS] for fold in range(n_folds)])
