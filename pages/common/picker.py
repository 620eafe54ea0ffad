"""The box that picks a class outside the queue, for one document or for many at once."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from pages.common.components import OUTBOX_SCRIPT, SAVED_IN_BULK, component
from pages.common.question import kind_of
from pages.common.session import member
from semisup_core.arrays import Ints
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.project.desk import class_choices
from semisup_core.runtime.live import Live
from semisup_core.store.state import State
from semisup_core.wording import counted

FINDER_FILES = Path(__file__).with_name("finder.js"), Path(__file__).with_name("finder.css")

_FILES = (Path(__file__).with_suffix(suffix) for suffix in (".html", ".css", ".js"))
_picker = component("picker", OUTBOX_SCRIPT, *FINDER_FILES, *_FILES)
_UNSET = {"toggles": False, "ticked": [], "others": [], "enabled": True} | dict.fromkeys(
    ("text", "chosen", "button")
)


def pick_class(
    project: Live,
    state: State,
    key: str,
    action: dict[str, Any],
    *,
    button: str,
    chosen: int | None = None,
    enabled: bool = True,
) -> None:
    """Draw the box, with a button that adds its label to `action` and puts that in the outbox."""
    _draw(project, state, key, action, chosen=chosen, button=button, enabled=enabled)


def pick_label(
    project: Live, state: State, position: int, key: str, *, ask_first: bool = False, **more: object
) -> None:
    """Draw a box that shows one document's label, and changes it as soon as a class is chosen.

    With `ask_first`, a choice that would replace the whole label waits for a button instead.
    """
    document_id, text_key = int(state.corpus.ids[position]), str(state.corpus.text_keys[position])
    action = {"kind": "change", "document": document_id, "text_key": text_key, **more}
    kind = kind_of(project)
    if ask_first and not kind.picker_toggles:
        pick_class(project, state, key, action, button="Label")
        return
    label = {"ticked": state.class_ids_of(position), "text": state.label_name(position)}
    answers = kind.picker_answers(state, position)
    _draw(project, state, key, action, toggles=kind.picker_toggles, **label, **answers)


def _draw(project: Live, state: State, key: str, action: dict[str, Any], **shown: object) -> None:
    place = {"project": project.folder.name, "project_uid": project.uid}
    data = {
        "action": action | place | {"question": project.state().question.id},
        "key": f"{project.uid}-{project.state().question.id}-{key}",
        "by": member().name,
        "classes": class_choices(state),
        "may_create": member().is_owner,
        "placeholder": "Choose or type a class" if "button" in shown else "No label",
    }
    _picker(key=key, data=data | _UNSET | shown)


def offer_bulk_label(
    project: Live,
    state: State,
    rows: Ints,
    key: str,
    *,
    likeliest: int | None = None,
    on_done: Callable[[], None] = lambda: None,
) -> None:
    """Draw the picker, and say beneath it which labels it would replace and which it would keep."""
    change = kind_of(project).choose_bulk_change(key)
    selected, box = state.corpus.ids_of_rows(rows), st.container()
    plan, whole = (
        plan_bulk(state, selected, overwrite=each, annotator=member().name)
        for each in (False, True)
    )
    if n_more := whole.n_documents - plan.n_documents:
        # Keyed by the texts, so that a tick is never carried over to another search.
        tick = f"{key}-overwrite-{hash(whole.selected)}"
        if st.checkbox(f"Also {change.overwriting} the {n_more:,} labeled one by one", key=tick):
            plan = whole
    n_copies = plan.n_documents - len(plan.ids)
    replaces = f"It replaces {counted(plan.n_replaced, 'earlier label')}."
    remarks = [
        f"That counts {counted(n_copies, 'copy', 'copies')} of these texts." if n_copies else "",
        change.remark or (replaces if plan.n_replaced else ""),
        f"Labels that stay as they are: {plan.n_kept:,}." if plan.n_kept else "",
    ]
    if any(remarks):
        st.caption(" ".join(filter(None, remarks)))

    packed = plan.packed()
    if packed["selected"] in st.session_state.pop(SAVED_IN_BULK, ()):
        on_done()
        st.rerun()
    with box:
        pick_class(
            project,
            state,
            key,
            {"kind": "bulk", "plan": packed, "applies": change.applies},
            chosen=likeliest,
            button=f"{change.button} all {plan.n_documents:,}",
            enabled=bool(plan.ids),
        )
