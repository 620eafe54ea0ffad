"""Taking in what a browser has kept in its outbox: each action once, however late or often."""

from collections.abc import Iterable
from typing import Literal, NotRequired, TypedDict

import numpy as np

from semisup_core.errors import SemisupError
from semisup_core.store.editor import Editor
from semisup_core.store.log import NONE, Event, Kind, Source, step_with


class Action(TypedDict):
    uid: str
    project: str
    project_uid: str
    kind: Literal["label", "skip", "unsure", "undo"]
    document: NotRequired[int]
    text_key: NotRequired[str]
    """Of the text that was shown, as a string: JavaScript's numbers are too narrow for it."""
    check: NotRequired[bool]
    label: NotRequired[int | str]
    accepted: NotRequired[bool]
    target: NotRequired[str]


def deliver(editor: Editor, actions: Iterable[Action]) -> list[str]:
    """Append the actions that are new. Returns the reason for each that had to be refused."""
    refusals = []
    for action in actions:
        if step_with(editor.connection, action["uid"]) is None:
            try:
                _apply(editor, action)
            except SemisupError as error:
                refusals.append(str(error))
    return refusals


def _apply(editor: Editor, action: Action) -> None:
    if action["kind"] == "undo":
        editor.undo(action["target"], as_uid=action["uid"])
        return
    if action.get("check"):
        (position,) = editor.state.corpus.positions_of(np.array([action["document"]]))
        if position != NONE:
            editor.draw_checks_through(position)
    # The log takes the label even if its import is gone: it holds for the text, should it return.
    event = Event(Kind[action["kind"].upper()], action["document"], int(action["text_key"]))
    if event.kind == Kind.LABEL:
        event = event._replace(class_id=editor.class_id(action["label"]), source=_source(action))
    editor.write([event], action["uid"])


def _source(action: Action) -> Source:
    if action.get("check"):
        return Source.CHECK
    return Source.ACCEPTED if action.get("accepted") else Source.TYPED
