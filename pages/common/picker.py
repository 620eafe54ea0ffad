"""The box that picks a class, wherever one is given outside the queue."""

from pathlib import Path
from typing import Any

from pages.common.components import OUTBOX_SCRIPT, component
from pages.common.question import kind_of
from pages.common.session import member
from semisup_core.project.desk import class_choices
from semisup_core.runtime.live import Live
from semisup_core.store.state import State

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
    data = {
        "action": action | {"project": project.folder.name, "project_uid": project.uid},
        "key": f"{project.uid}-{key}",
        "by": member().name,
        "classes": class_choices(state),
        "may_create": member().is_owner,
        "placeholder": "Choose or type a class" if "button" in shown else "No label",
    }
    _picker(key=key, data=data | _UNSET | shown)
