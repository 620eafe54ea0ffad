"""Taking in what a browser has kept in its outbox: each action once, however late or often."""

from collections.abc import Iterable
from typing import Literal, NotRequired, TypedDict

import numpy as np

from semisup_core.errors import SemisupError
from semisup_core.labeling.bulk import PackedPlan, unchanged_plan
from semisup_core.store.derived.notes import as_note
from semisup_core.store.editor import Editor
from semisup_core.store.events import (
    NONE,
    SET,
    Answer,
    Event,
    Flag,
    Kind,
    Label,
    Note,
    Source,
    Toggle,
    Vote,
)
from semisup_core.store.log import step_with

_KINDS = {"label": Kind.LABEL, "skip": Kind.SKIP, "unsure": Kind.UNSURE}


class Action(TypedDict):
    uid: str
    project: str
    project_uid: str
    question: NotRequired[int]
    kind: Literal["label", "skip", "unsure", "undo", "note", "change", "bulk"]
    """A "change" is a label that was given away from the desk."""
    document: NotRequired[int]
    text_key: NotRequired[str]
    """Of the text that was shown, as a string: JavaScript's numbers are too narrow for it."""
    check: NotRequired[bool]
    ruling: NotRequired[bool]
    find: NotRequired[int | None]
    """The class whose ranking gave the document its turn."""
    riders: NotRequired[list[int]]
    """While the table is being finished, the ids of the checks that ride with the document."""
    by: NotRequired[str]
    """Whose it is. The owner's may come without."""
    label: NotRequired[int | str | list[int | str]]
    applies: NotRequired[bool]
    """Where a document can have several classes, whether this one is added or removed."""
    plan: NotRequired[PackedPlan]
    suggested: NotRequired[bool]
    """Whether the model's suggestion was in sight."""
    predicted: NotRequired[int]
    """The class that a change was made beside, on the map."""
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
                events = _EVENTS.get(action["kind"], _answering)(editor, action)
                if action.get("suggested"):
                    events = [Flag(Kind.SUGGESTED, *_document(action)), *events]
                editor.write(events, action["uid"])
            except SemisupError as error:
                editor.write([])  # Drops any class that the action was about to make.
                refusals[action["uid"]] = str(error)
    return refusals


def in_bulk(editor: Editor, packed: PackedPlan, label: Label, applies: bool) -> list[Event]:
    """Return the events that give a class to a plan's documents, or none if they have it."""
    if not editor.is_owner:
        raise SemisupError("Only an owner of the team can label many texts at once.")
    plan = unchanged_plan(editor.state, packed, editor.annotator)
    positions, class_id = editor.positions(plan.ids), editor.class_id(label)
    labels, votes = editor.state.labels, editor.votes(positions, Source.BULK)
    held = (labels.in_bulk & (labels.classes == class_id))[positions]
    return editor.state.kind.in_bulk(votes, class_id, applies, held)


def _document(action: Action) -> tuple[int, int]:
    return int(action["document"]), int(action["text_key"])


def _one_class(action: Action) -> Label:
    if isinstance(label := action["label"], list):
        raise SemisupError("Choose one class.")
    return label


def _bulk_labeling(editor: Editor, action: Action) -> list[Event]:
    return in_bulk(editor, action["plan"], _one_class(action), action["applies"])


def _changing(editor: Editor, action: Action) -> list[Event]:
    answer: Answer = action["label"]
    if "applies" in action:
        answer = Toggle(_one_class(action), action["applies"])
    events = editor.correcting(action["document"], answer)
    if "predicted" not in action:
        return [*events]
    if editor.state.labels.held_out[editor.positions([action["document"]])].any():
        raise SemisupError("That text is a check. Answer it on the Label screen.")
    is_accepted = answer is not None and events[0].class_id in (action["predicted"], SET)
    if is_accepted and events[0].source == Source.TYPED:
        return [event._replace(source=Source.ACCEPTED) for event in events]
    return [*events]


def _answering(editor: Editor, action: Action) -> list[Event]:
    # The log takes the label even if its import is gone: it holds for the text, should it return.
    kind, document = _KINDS[action["kind"]], _document(action)
    events: list[Event] = [Flag(kind, *document)]
    if action.get("ruling") and not editor.is_owner:
        raise SemisupError("Only an owner of the team can settle a dispute.")
    if kind == Kind.LABEL:
        vote = Vote(*document, _source(action))
        events = [*editor.answering(vote, action["label"], action.get("n_seen"))]
    if (class_id := action.get("find")) in range(editor.state.classes.next_id):
        events = [Flag(Kind.OFFER, *document, int(class_id or 0)), *events]
    if "riders" in action:
        events = [*editor.turn(action["document"], action["riders"]), *events]
    if not action.get("check"):
        return events
    positions = editor.state.corpus.positions_of(np.array([action["document"]]))
    positions, labels = positions[positions != NONE], editor.state.labels
    # A copy of a check is asked blind too, but was not drawn.
    return [*editor.drawing(positions[(labels.asked | ~labels.held_out)[positions]]), *events]


def _noting(editor: Editor, action: Action) -> list[Event]:
    return [Note(*_document(action), as_note(action["note"]))]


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
        later = answers["source"][(answers["text_key"] == key) & (answers["step"] > step)]
        sources = sorted({*map(_clearing, later)})
        events += [Vote(document, key, source) for source in sources]
    return events


def _clearing(source: int) -> Source:
    return Source.RULING if source == Source.RULING else Source.TYPED


def _source(action: Action) -> Source:
    if action.get("ruling"):
        return Source.RULING
    if action.get("check"):
        return Source.CHECK
    return Source.ACCEPTED if action.get("accepted") else Source.TYPED


_EVENTS = {"undo": _undoing, "note": _noting, "change": _changing, "bulk": _bulk_labeling}
