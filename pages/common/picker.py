"""The box that picks a class, wherever one is given outside the queue."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st

from pages.common.components import component
from semisup_core.errors import SemisupError
from semisup_core.palette import class_colour
from semisup_core.project import NONE_APPLIES, Live, State

FINDER_FILES = Path(__file__).with_name("finder.js"), Path(__file__).with_name("finder.css")
CHANGED = "Nothing was labeled, since what is shown had just changed. Look, and try again."

_FILES = (Path(__file__).with_suffix(suffix) for suffix in (".html", ".css", ".js"))
_picker = component("picker", *FINDER_FILES, *_FILES)


def class_choices(state: State) -> list[dict[str, Any]]:
    """Return the classes as the browser's scripts take them, in order of name."""
    keys = state.classes.keys
    return [
        {"label": entry.id, "name": entry.name, "colour": class_colour(entry.id)}
        | {"about": entry.keywords or "", "key": keys.get(entry.id)}
        for entry in state.classes.by_name
    ]


def pick_class(
    project: Live,
    state: State,
    key: str,
    subject: Hashable,
    save: Callable[[Any, str], object],
    *,
    chosen: int | None = None,
    action: str | None = None,
    enabled: bool = True,
    position: int | None = None,
) -> None:
    """Draw the box, and call `save(label, uid)` once for each choice that is made in it.

    `subject` stands for what would be labeled. A choice that was made while the screen showed
    another is refused. Given an `action`, a button of that name saves. Without, choosing does,
    and the box shows the label of the document at `position`.
    """
    session = st.session_state.setdefault("picker_session", uuid4().hex)
    shown = str(hash(subject))
    handled, notice, about = st.session_state.get(f"{key}-handled", (None, None, None))
    pick = st.session_state.get(key, {}).get("pick")
    if pick and pick["uid"] != handled:
        notice = None
        # After a restart the browser sends its last choice again, which is then no request.
        if pick["session"] == session and not project.workspace.store.has_step(pick["uid"]):
            try:
                if pick["subject"] != shown:
                    raise SemisupError(CHANGED)
                save(pick["label"], pick["uid"])
            except SemisupError as error:
                notice = str(error)
        st.session_state[f"{key}-handled"] = pick["uid"], notice, shown
        st.rerun()
    data = {
        "classes": class_choices(state),
        "ticked": [] if position is None else state.class_ids_of(position),
        "text": None if position is None else state.label_name(position),
        "others": [] if position is None else _other_answers(state, position),
        "placeholder": "Choose or type a class" if action else "No label",
        "notice": notice if about == shown else None,
        **{"subject": shown, "session": session, "key": f"{session}-{key}", "handled": handled},
        **{"chosen": chosen, "action": action, "enabled": enabled},
    }
    _picker(key=key, data=data, on_pick_change=lambda: None)


def pick_label(
    project: Live, state: State, position: int, key: str, save: Callable[[Any, str], object]
) -> None:
    """Draw a box that changes one document's label. With several classes, a choice toggles one."""
    document_id, held = int(state.corpus.ids[position]), state.class_ids_of(position)
    if not state.multi_label:
        pick_class(
            project, state, key, document_id, save, chosen=next(iter(held), None), position=position
        )
        return

    def toggle(label: Any, uid: str) -> None:
        if isinstance(label, int | str):
            label = [each for each in held if each != label] if label in held else [*held, label]
        save(label, uid)

    pick_class(project, state, key, (document_id, *held), toggle, position=position)


def _other_answers(state: State, position: int) -> list[dict[str, Any]]:
    is_labeled = state.labels.present[position] or state.partly_labeled[position]
    clear: list[dict[str, Any]] = [{"label": None, "name": "No label"}] * bool(is_labeled)
    return clear + [{"label": [], "name": NONE_APPLIES}] * state.multi_label
