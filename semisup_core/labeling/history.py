"""Looking back over the labels: what was done, and what the model doubts."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.labeling.suspects import suspects
from semisup_core.methods.table import METHODS
from semisup_core.models.fit import make_training, teaching_positions
from semisup_core.space.space import Space
from semisup_core.store.log import Kind, Source
from semisup_core.store.state import State


@dataclass(frozen=True)
class Doubt:
    position: int
    likelier: int
    """The id of the class that the other labels point to."""


def newest_first(state: State) -> Ints:
    """Return the labeled, skipped and unsure positions, one for each text and class."""
    labels = state.labels
    positions = np.flatnonzero(
        state.corpus.is_example & (labels.present | labels.skipped | labels.unsure)
    )
    pairs = state.corpus.rows[positions] * (state.classes.next_id + 1) + labels.classes[positions]
    positions = positions[np.unique(pairs, return_index=True)[1]]
    return positions[np.argsort(-labels.order[positions], kind="stable")]


def history_filters(state: State) -> dict[str, Bools]:
    """Return which positions each way of looking back shows, by its title."""
    labels = state.labels
    return {
        "All labels": labels.present,
        "Unsure": labels.unsure,
        "Skipped": labels.skipped,
        "Checks": labels.held_out,
        "Bulk labels": labels.in_bulk,
        "Imported labels": labels.sources == Source.IMPORTED,
    }


def doubted_labels(state: State, space: Space) -> list[Doubt]:
    """Return the labels that the others speak most against, but for those that were given twice."""
    positions = teaching_positions(state)
    training, classes = make_training(METHODS["auto"], state, space, positions)
    indexes, likelier, _ = suspects(training)
    log, labels = state.log, state.labels
    given = log.where(Kind.LABEL)
    pairs, counts = np.unique(
        np.column_stack([log["text_key"][given], log["class_id"][given]]),
        axis=0,
        return_counts=True,
    )
    twice = set(map(tuple, pairs[counts > 1].tolist()))
    return [
        Doubt(position, classes[column].id)
        for position, column in zip(positions[indexes].tolist(), likelier.tolist(), strict=True)
        if labels.sources[position] != Source.TYPED
        or (state.corpus.text_keys[position], labels.classes[position]) not in twice
    ]
