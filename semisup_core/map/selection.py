"""A set of documents picked on the map."""

import numpy as np

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.map.colouring import predicted_classes
from semisup_core.models.fit import Fit
from semisup_core.store.derived.classes import Class
from semisup_core.store.events import NONE
from semisup_core.store.state import State


def lassoed_rows(places: Floats, outline: Floats) -> Ints:
    """Return the indexes of the places that lie inside an outline."""
    in_box = ((places >= outline.min(axis=0)) & (places <= outline.max(axis=0))).all(axis=1)
    rows = np.flatnonzero(in_box)
    return rows[_inside(places[rows], outline)]


def predicted_counts(state: State, fit: Fit, rows: Ints) -> list[tuple[Class, int]]:
    """How many of these rows each class is predicted for, the commonest first."""
    predicted = predicted_classes(state, fit)[rows]
    ids, counts = np.unique(predicted[predicted != NONE], return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return [(state.classes.by_id[int(ids[at])], int(counts[at])) for at in order]


def _inside(places: Floats, outline: Floats) -> Bools:
    """The even-odd rule: a ray from a place inside crosses the outline an odd number of times."""
    x, y = places.T
    inside = np.zeros(len(places), bool)
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        level = np.flatnonzero((y0 > y) != (y1 > y))
        if len(level):
            inside[level] ^= x[level] < x0 + (y[level] - y0) * (x1 - x0) / (y1 - y0)
    return inside
