"""A set of documents picked on the map, and what can be done with it."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.map.colouring import Colouring, predicted_classes
from semisup_core.map.layouts import Embedding
from semisup_core.models.fit import Fit
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.classes import Class
from semisup_core.store.log import NONE, Kind
from semisup_core.store.state import State


@dataclass(frozen=True)
class Step:
    """A change that was made to a selection. `Editor.undo` takes its `uid`."""

    uid: str
    n_changed: int
    n_kept: int


def lassoed_rows(
    layout: Embedding, colouring: Colouring, outline: Floats, hidden: Collection[str] = ()
) -> Ints:
    """The examples inside an outline, drawn or not, other than those of the `hidden` groups."""
    shown = np.array([group.name not in hidden for group in colouring.groups])[colouring.codes]
    places = layout.places[: len(shown)]
    in_box = ((places >= outline.min(axis=0)) & (places <= outline.max(axis=0))).all(axis=1)
    rows = np.flatnonzero(shown & in_box)
    return rows[_inside(places[rows], outline)]


def predicted_counts(state: State, fit: Fit, rows: Ints) -> list[tuple[Class, int]]:
    """How many of these rows each class is predicted for, the commonest first."""
    predicted = predicted_classes(state, fit)[rows]
    ids, counts = np.unique(predicted[predicted != NONE], return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return [(state.classes.by_id[int(ids[at])], int(counts[at])) for at in order]


def n_to_label(state: State, rows: Ints, *, overwrite: bool = False) -> int:
    """How many of these rows `label_rows` would label."""
    kept = state.labels.kept_from_bulk(overwrite=overwrite)
    return int((~kept[state.corpus.first_copies[rows]]).sum())


def label_rows(
    workspace: Workspace, state: State, rows: Ints, label: str | int, *, overwrite: bool = False
) -> Step:
    """Label rows of `state` in bulk, as one step."""
    with workspace.store.editing() as editor:
        uid, n_labeled = editor.label_in_bulk(document_ids(state, rows), label, overwrite=overwrite)
    return Step(uid, n_labeled, len(rows) - n_labeled)


def queue_rows(workspace: Workspace, state: State, rows: Ints) -> Step:
    """Send rows to the front of the queue, but no check and none that was labeled one by one."""
    passed_over = (state.labels.protected | state.labels.held_out)[state.corpus.first_copies[rows]]
    with workspace.store.editing() as editor:
        uid = editor.mark(document_ids(state, rows[~passed_over]), Kind.QUEUE)
    return Step(uid, int((~passed_over).sum()), int(passed_over.sum()))


def document_ids(state: State, rows: Ints | list[int]) -> list[int]:
    ids: list[int] = state.corpus.ids[state.corpus.first_copies[rows]].tolist()
    return ids


def _inside(places: Floats, outline: Floats) -> Bools:
    """The even-odd rule: a ray from a place inside crosses the outline an odd number of times."""
    x, y = places.T
    inside = np.zeros(len(places), bool)
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        level = np.flatnonzero((y0 > y) != (y1 > y))
        if len(level):
            inside[level] ^= x[level] < x0 + (y[level] - y0) * (x1 - x0) / (y1 - y0)
    return inside
