"""Looking back over the labels: what was done, and what the model doubts."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.labeling.suspects import suspects
from semisup_core.methods.table import METHODS
from semisup_core.models.fit import make_training, teaching_positions
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.log import NONE, Kind, Source
from semisup_core.store.state import State

CLASS_EDITS = (Kind.RENAME_CLASS, Kind.DESCRIBE_CLASS, Kind.MERGE_CLASS, Kind.DELETE_CLASS)


@dataclass(frozen=True)
class Change:
    """A step that can still be undone."""

    uid: str
    description: str


@dataclass(frozen=True)
class Doubt:
    position: int
    likelier: int
    """The id of the class that the other labels point to."""


def newest_first(state: State) -> Ints:
    """The positions of labeled, skipped and unsure documents: one for each text and class."""
    labels = state.labels
    positions = np.flatnonzero(
        state.corpus.is_example & (labels.present | labels.skipped | labels.unsure)
    )
    pairs = state.corpus.rows[positions] * (state.classes.next_id + 1) + labels.classes[positions]
    positions = positions[np.unique(pairs, return_index=True)[1]]
    return positions[np.argsort(-labels.order[positions], kind="stable")]


def recent_changes(workspace: Workspace, kinds: tuple[Kind, ...], n: int) -> list[Change]:
    """The last `n` steps with events of these kinds, newest first. Imports are not among them."""
    state = workspace.state()
    log = state.log
    events = log.where(*kinds)
    events = events[log["source"][events] != Source.IMPORTED]
    steps = np.unique(log["step"][events])[::-1][:n].tolist()
    uids = workspace.store.step_uids(steps)
    return [
        Change(uids[step], _describe(state, events[log["step"][events] == step])) for step in steps
    ]


def doubted_labels(state: State, space: Space) -> list[Doubt]:
    """The labels that the others speak most against, but for those that were given twice."""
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


def _describe(state: State, events: Ints) -> str:
    event = state.log.events[events[0]]
    name = _name_then(state, event["class_id"], events[0])
    match event["kind"]:
        case Kind.LABEL:
            texts = "1 document" if len(events) == 1 else f"{len(events):,} documents"
            is_cleared = event["class_id"] == NONE
            return f"Cleared the label of {texts}" if is_cleared else f"Labeled {texts} “{name}”"
        case Kind.RENAME_CLASS:
            new_name = state.log.words[event["id"]]
            return f"Edited “{name}”" if new_name == name else f"Renamed “{name}” to “{new_name}”"
        case Kind.MERGE_CLASS:
            return f"Merged “{name}” into “{_name_then(state, event['target'], events[0])}”"
        case Kind.DELETE_CLASS:
            return f"Deleted “{name}”"
        case _:
            return f"Added “{name}”"


def _name_then(state: State, class_id: int, index: int) -> str:
    """What a class was called just before the event at `index`."""
    log = state.log
    naming = (log["kind"] == Kind.CREATE_CLASS) | ((log["kind"] == Kind.RENAME_CLASS) & log.live)
    earlier = log["id"][:index][(naming & (log["class_id"] == class_id))[:index]]
    return log.words[int(earlier[-1])] if len(earlier) else ""
