"""Taking in what a browser has kept in its outbox: each action once, however late or often."""

from collections.abc import Iterable
from typing import Literal, NotRequired, TypedDict

import numpy as np

from semisup_core.errors import SemisupError
from semisup_core.store.editor import Editor
from semisup_core.store.log import NONE, Event, Kind, Source, step_with
from semisup_core.store.notes import as_note

_KINDS = {"label": Kind.LABEL, "skip": Kind.SKIP, "unsure": Kind.UNSURE}


class Action(TypedDict):
    uid: str
    project: str
    project_uid: str
    kind: Literal["label", "skip", "unsure", "undo", "note"]
    document: NotRequired[int]
    text_key: NotRequired[str]
    """Of the text that was shown, as a string: JavaScript's numbers are too narrow for it."""
    check: NotRequired[bool]
    ruling: NotRequired[bool]
    find: NotRequired[int | None]
    """The class whose ranking gave the document its turn."""
    by: NotRequired[str]
    """Whose it is. The owner's may come without."""
    label: NotRequired[int | str | list[int | str]]
    n_seen: NotRequired[int]
    """How many class ids there were to choose from."""
    accepted: NotRequired[bool]
    target: NotRequired[str]
    note: NotRequired[str]


def deliver(editor: Editor, actions: Iterable[Action]) -> dict[str, str]:
    """Append the actions that are new. Return why, by its uid, each refused one was refused."""
    refusals = {}
    for action in actions:
        if step_with(editor.connection, action["uid"]) is None:
            try:
                events = {"undo": _undoing, "note": _noting}.get(action["kind"], _answering)(
                    editor, action
                )
                editor.write(events, action["uid"])
            except SemisupError as error:
                editor.write([])  # Drops any class that the action was about to make.
                refusals[action["uid"]] = str(error)
    return refusals


def _answering(editor: Editor, action: Action) -> list[Event]:
    # The log takes the label even if its import is gone: it holds for the text, should it return.
    event = Event(_KINDS[action["kind"]], int(action["document"]), int(action["text_key"]))
    events = [event]
    if action.get("ruling") and not editor.is_owner:
        raise SemisupError("Only an owner of the team can settle a dispute.")
    if event.kind == Kind.LABEL:
        label = event._replace(source=_source(action))
        events = editor.answering(label, action["label"], action.get("n_seen"))
    if (class_id := action.get("find")) in range(editor.state.classes.next_id):
        events = [event._replace(kind=Kind.OFFER, class_id=int(class_id or 0)), *events]
    if not action.get("check"):
        return events
    positions = editor.state.corpus.positions_of(np.array([action["document"]]))
    return [*editor.drawing(positions[positions != NONE]), *events]


def _noting(editor: Editor, action: Action) -> list[Event]:
    document, key = int(action["document"]), int(action["text_key"])
    return [Event(Kind.NOTE, document, key, words=as_note(action["note"]))]


def _undoing(editor: Editor, action: Action) -> list[Event]:
    """Withdraw an answer. The desk shows its text as open again, so any later one is cleared."""
    if (step := step_with(editor.connection, action["target"])) is None:
        return []
    log = editor.state.log
    answers = log.events[
        np.isin(log["kind"], [*_KINDS.values()]) & log.live & log.by(editor.annotator)
    ]
    events = editor.undoing([step])
    for answer in answers[answers["step"] == step]:
        document, key = int(answer["document"]), int(answer["text_key"])
        if ((answers["text_key"] == key) & (answers["step"] > step)).any():
            events.append(Event(Kind.LABEL, document, key, NONE, _clearing(answer["source"])))
    return events


def _clearing(source: int) -> Source:
    return Source.RULING if source == Source.RULING else Source.TYPED


def _source(action: Action) -> Source:
    if action.get("ruling"):
        return Source.RULING
    if action.get("check"):
        return Source.CHECK
    return Source.ACCEPTED if action.get("accepted") else Source.TYPED
