"""The box that picks a class, wherever one is given outside the queue."""

from pathlib import Path
from typing import Any

from pages.common.components import OUTBOX_SCRIPT, component
from pages.common.session import member
from semisup_core.project.desk import class_choices
from semisup_core.runtime.live import Live
from semisup_core.store.state import NONE_APPLIES, State

FINDER_FILES = Path(__file__).with_name("finder.js"), Path(__file__).with_name("finder.css")

_FILES = (Path(__file__).with_suffix(suffix) for suffix in (".html", ".css", ".js"))
_picker = component("picker", OUTBOX_SCRIPT, *FINDER_FILES, *_FILES)


def pick_class(
    project: Live,
    state: State,
    key: str,
    action: dict[str, Any],
    *,
    chosen: int | None = None,
    button: str | None = None,
    enabled: bool = True,
    position: int | None = None,
) -> None:
    """Draw the box. A choice adds its label to `action`, which goes into the browser's outbox.

    Given a `button`, that saves. Without, choosing does, and the box shows the label of the
    document at `position`.
    """
    data = {
        "action": action | {"project": project.folder.name, "project_uid": project.uid},
        "by": member().name,
        "classes": class_choices(state),
        "may_create": member().is_owner,
        "toggles": position is not None and state.multi_label,
        "ticked": [] if position is None else state.class_ids_of(position),
        "text": None if position is None else state.label_name(position),
        "others": [] if position is None else _other_answers(state, position),
        "placeholder": "Choose or type a class" if button else "No label",
        **{"key": f"{project.uid}-{key}", "chosen": chosen, "button": button, "enabled": enabled},
    }
    _picker(key=key, data=data)


def change_of(state: State, position: int, **more: object) -> dict[str, Any]:
    """Return the outbox's action that changes one document's label, but for the label."""
    document_id, text_key = int(state.corpus.ids[position]), str(state.corpus.text_keys[position])
    return {"kind": "change", "document": document_id, "text_key": text_key, **more}


def pick_label(project: Live, state: State, position: int, key: str, **more: object) -> None:
    """Draw a box that changes one document's label. With several classes, a choice toggles one."""
    chosen = None if state.multi_label else next(iter(state.class_ids_of(position)), None)
    action = change_of(state, position, **more)
    pick_class(project, state, key, action, chosen=chosen, position=position)


def _other_answers(state: State, position: int) -> list[dict[str, Any]]:
    is_labeled = state.labels.present[position] or state.partly_labeled[position]
    clear: list[dict[str, Any]] = [{"label": None, "name": "No label"}] * bool(is_labeled)
    held = state.class_ids_of(position)
    whole = [{"label": held, "name": "No other class applies"}] * bool(
        held and state.answer_names(position)[1]
    )
    return clear + [{"label": [], "name": NONE_APPLIES}, *whole] * state.multi_label
