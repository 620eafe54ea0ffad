"""The exemplars of accepted themes, which teach a class until labels take over or say otherwise."""

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.space.features import at_random
from semisup_core.space.matrices import unit_rows
from semisup_core.space.space import Space
from semisup_core.store.events import NONE, Kind
from semisup_core.store.state import State

EXEMPLARS_PER_LABEL = 6
"""A class with a label for so many exemplars does better without them."""
OVERRULING = 3
"""The labels inside a theme that overrule it, if they are over twice those that bear it out."""
WITHIN_REACH = 0.75
"""About how much of a theme lies as near to its centre as nine in ten of its exemplars do."""
MOST_LABELS, SAMPLE = 500, 4_000


def standing_exemplars(
    state: State, space: Space, positions: Ints, *, wanted: bool = True
) -> tuple[Ints, Ints, Ints]:
    """Return the rows that still teach beside the labels at `positions`, with their class ids.

    Last come their themes' sizes, estimated from the rows that lie as near to a theme's centre.
    """
    log, events = state.log, state.log.where(Kind.EXEMPLAR)[::-1]
    if not (wanted and len(events)):
        return events[:0], events[:0], events[:0]
    rows, newest = np.unique(state.corpus.rows_of_keys(log["text_key"][events]), return_index=True)
    events = events[newest]
    class_ids = state.classes.current[log["class_id"][events]]
    read = positions[state.labels.protected[positions]]
    n_labels, read = state.class_sizes(read), read[-MOST_LABELS:]
    points = space.texts[space.features.position]
    sample = points[at_random(space.n_examples, SAMPLE)]
    is_kept, sizes = np.zeros(len(rows), bool), np.zeros(len(rows), np.int64)
    for class_id in np.intersect1d(class_ids[rows != NONE], [*n_labels]).tolist():
        own = (class_ids == class_id) & (rows != NONE)
        if n_labels[class_id] * EXEMPLARS_PER_LABEL >= own.sum():
            continue
        centre = unit_rows(points[rows[own]].mean(axis=0, keepdims=True))[0]
        since = read[state.labels.order[read] > events[own].min()]
        reach = np.quantile(points[rows[own]] @ centre, 0.1)
        sizes[own] = space.n_examples * np.mean(sample @ centre >= reach) / WITHIN_REACH
        inside = since[points[state.corpus.rows[since]] @ centre >= reach]
        n_against = sum(class_id not in state.class_ids_of(at) for at in inside.tolist())
        is_kept[own] = n_against < max(OVERRULING, 2 * (len(inside) - n_against) + 1)
    is_kept &= ~(state.by_row.held_out[rows] | np.isin(rows, state.corpus.rows[positions]))
    return rows[is_kept], class_ids[is_kept], sizes[is_kept]
