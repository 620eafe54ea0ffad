"""The steps that can still be undone, each in a sentence."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import YES, Ints
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.events import CLASS_EDITS, NONE, SET, Kind, Source
from semisup_core.store.log import OWNER_NAME
from semisup_core.store.state import NONE_APPLIES, State
from semisup_core.wording import counted

LABELING = (Kind.LABEL, Kind.MARK, Kind.QUEUE, Kind.KEEP_APART)


@dataclass(frozen=True)
class Change:
    uid: str
    description: str


def recent_changes(
    workspace: Workspace, *, of_classes: bool, n: int, annotator: str = OWNER_NAME
) -> tuple[list[Change], int]:
    """Return the last `n` changes to classes or else to labels, newest first, and their total.

    They are one annotator's own. Imports are not among them.
    """
    state = workspace.state()
    log = state.log
    events = log.where(*(CLASS_EDITS if of_classes else LABELING))
    events = events[log.by(annotator)[events]]
    # The step of an undo may clear a label, and that of a file may make a tree.
    is_other = (log["kind"] == Kind.UNDO) | (log["source"] == Source.IMPORTED)
    events = events[~np.isin(log["step"][events], np.unique(log["step"][is_other]))]
    steps = np.unique(log["step"][events])[::-1]
    uids = workspace.store.step_uids(steps[:n].tolist())
    changes = [
        Change(uids[step], _describe(state, events[log["step"][events] == step]))
        for step in steps[:n].tolist()
    ]
    return changes, len(steps)


def _describe_labeling(state: State, events: Ints) -> str:
    log, documents = state.log, _documents(state, events)
    event = log.events[events[0]]
    name = f"“{_name_then(state, event['class_id'], events[0])}”"
    if event["source"] == Source.SIMULATED:
        return f"Simulated the labels of {documents}"
    if event["kind"] == Kind.MARK:
        is_added = log["tick"][events[0]] == YES
        return f"Added {name} to {documents}" if is_added else f"Removed {name} from {documents}"
    is_yes = (log["kind"] == Kind.TICK) & (log["step"] == event["step"]) & (log["tick"] == YES)
    answers = {
        key: {class_id} for key, class_id in log.events[events][["text_key", "class_id"]].tolist()
    }
    for key, class_id in log.events[is_yes][["text_key", "class_id"]].tolist():
        answers[key].add(class_id)
    if len(distinct := {*map(frozenset, answers.values())}) > 1:
        return f"Labeled {documents} with {len(distinct):,} different answers"
    if event["class_id"] == NONE:
        return f"Cleared the label of {documents}"
    if event["class_id"] == SET:
        names = sorted(f"“{_name_then(state, each, events[0])}”" for each in distinct.pop() - {SET})
        name = ", ".join(names) or f"“{NONE_APPLIES}”"
    return f"Labeled {documents} {name}"


def _describe(state: State, events: Ints) -> str:
    event = state.log.events[events[0]]
    name = _name_then(state, event["class_id"], events[0])
    match event["kind"]:
        case Kind.LABEL | Kind.MARK:
            return _describe_labeling(state, events)
        case Kind.QUEUE:
            return f"Sent {counted(len(events), 'text')} to the queue"
        case Kind.KEEP_APART:
            return "Kept a reference apart from the one that it looked like"
        case Kind.RENAME_CLASS:
            return f"Renamed “{name}” to “{state.log.words[event['id']]}”"
        case Kind.MERGE_CLASS:
            into = _name_then(state, state.log["into"][events[0]], events[0])
            return f"Merged “{name}” into “{into}”"
        case Kind.DELETE_CLASS:
            return f"Deleted “{name}”"
        case Kind.SPLIT_CLASS:
            return f"Split “{name}”"
        case _:
            return _describe_classes(state, events)


def _describe_classes(state: State, events: Ints) -> str:
    log = state.log
    exemplars = events[log["kind"][events] == Kind.EXEMPLAR]
    class_ids = np.unique(log["class_id"][exemplars if len(exemplars) else events])
    if class_ids[0] == NONE:
        return "Dismissed a theme"
    made = log["class_id"][
        (log["step"] == log["step"][events[0]]) & (log["kind"] == Kind.CREATE_CLASS)
    ]
    verb = "Accepted" if len(exemplars) else "Added" if np.isin(class_ids, made).all() else "Edited"
    if len(class_ids) > 1:
        return f"{verb} {counted(len(class_ids), 'class')}"
    return f"{verb} “{_name_then(state, class_ids[0], events[0])}”"


def _documents(state: State, events: Ints) -> str:
    """Return how many documents some events cover, which counts the copies of their texts."""
    corpus = state.corpus
    covered = corpus.is_example & np.isin(corpus.text_keys, state.log["text_key"][events])
    return counted(int(covered.sum()), "document")


def _name_then(state: State, class_id: int, index: int) -> str:
    """Return what a class was called just before the event at `index`."""
    log = state.log
    naming = (log["kind"] == Kind.CREATE_CLASS) | ((log["kind"] == Kind.RENAME_CLASS) & log.live)
    earlier = log["id"][:index][(naming & (log["class_id"] == class_id))[:index]]
    return log.words[int(earlier[-1])] if len(earlier) else ""
