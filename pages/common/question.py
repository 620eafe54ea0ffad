"""How an answer is shown and asked for, where a question takes one class or takes several.

The screens call `kind_of(project)`, and need not know which of the two they have.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from pages.common.messages import class_chip, then_rerun
from pages.common.session import CLASS_IN_VIEW, LAST_CLASSED, commands, go_to_explain
from pages.common.waiting import dialog, follow
from semisup_core.documents import Document
from semisup_core.explanation.explaining import check_text
from semisup_core.files.labels.shapes import LabelShape
from semisup_core.files.writers.formats import Format
from semisup_core.project.screens import ExportScreen
from semisup_core.runtime.live import Live
from semisup_core.space.views import Texts
from semisup_core.store.derived.classes import Class
from semisup_core.store.events import Toggle
from semisup_core.store.state import NONE_APPLIES, State


class BulkChange(NamedTuple):
    """What choosing a class does to many documents, and the words for it."""

    button: str
    overwriting: str
    applies: bool = True
    remark: str = ""
    """Said in place of how many labels are replaced, by a change that replaces none."""


class OneClassKind:
    """Each document has one class, and a new answer replaces the old."""

    picker_toggles = False
    measure_notes: tuple[str, ...] = ()
    on_deleting_a_class = "Deleting it sends its {n:,} labeled documents back to the queue."

    def __init__(self, project: Live) -> None:
        self.project = project

    @property
    def key(self) -> str:
        """Differs wherever a widget that takes an answer must be a new one."""
        return "one"

    def choose_class_in_view(self) -> Live:
        """Return the project with one class for each document, as the Map and Review need it."""
        return self.project

    def choose_class_to_explain(self, method: str, text: Document) -> Live:
        return self.project

    def explain(self, text: Document) -> None:
        go_to_explain(text)

    def is_in_view(self, entry: Class) -> bool:
        return True

    def class_to_offer(self, likeliest: int | None) -> int | None:
        return likeliest

    def choose_bulk_change(self, key: str) -> BulkChange:
        return BulkChange("Label", "relabel")

    def choose_label_shape(self, kind: Format) -> LabelShape | None:
        return None

    def picker_answers(self, state: State, position: int) -> dict[str, Any]:
        """Return what a document's picker starts on, and what it offers beside the classes."""
        chosen = next(iter(state.class_ids_of(position)), None)
        return {"chosen": chosen, "others": _clearing(state, position)}

    def confirming(self, held: list[int]) -> int | Toggle:
        """Return the answer that says again what a document's classes say of the class in view."""
        return held[0]

    def offer_switch(self) -> None:
        title = "Allow several classes for one document"
        if st.button(title, type="tertiary", icon=":material/checklist:"):
            _confirm_switch(self.project)


class SeveralClassesKind(OneClassKind):
    """A document has any number of classes, and the screens take one of them in view at a time."""

    picker_toggles = True
    measure_notes = ("Micro-F1 counts both the classes that are missed and those given wrongly.",)
    on_deleting_a_class = "Deleting it takes it off {n:,} documents. Their other classes stay."

    @property
    def key(self) -> str:
        return f"several-{self._in_view}"

    def choose_class_in_view(self) -> Live:
        classes = self.project.state().classes
        names = {entry.id: entry.name for entry in classes.by_name}
        if not names:
            return self.project.about(0)
        chosen = st.session_state.get(CLASS_IN_VIEW)
        chosen = None if chosen is None else classes.current[min(chosen, classes.next_id)]
        current = int(chosen) if chosen is not None and chosen in names else next(iter(names))
        class_id = st.selectbox(
            "Class in view",
            list(names),
            list(names).index(current),
            lambda class_id: f"Class: {names[class_id]}",
            key=f"{CLASS_IN_VIEW}-{current}-{names[current]}",  # See "Polling" in the docs.
            label_visibility="collapsed",
            width=220,
        )
        if class_id != current:
            st.session_state[CLASS_IN_VIEW] = class_id
            st.rerun()
        return self.project.about(class_id)

    def choose_class_to_explain(self, method: str, text: Document) -> Live:
        """Show all the classes that a text gets, and start on the likeliest."""
        line = st.container(horizontal=True, vertical_alignment="center")
        with st.container(key="unseen-classes"):
            fit = follow(lambda: self.project.fit(method), quiet=True)
        chips = ""
        if fit and text:
            check_text(text)
            scores = fit.score(Texts([text]))
            given = [entry for at, entry in enumerate(fit.classes) if scores.applies(at)[0]]
            chips = " &ensp; ".join(class_chip(entry) for entry in given) or "none"
            if st.session_state.get(LAST_CLASSED) != text:
                st.session_state[LAST_CLASSED] = text
                st.session_state[CLASS_IN_VIEW] = int(scores.ranked(0, 1)[0][0])
        with line:
            question = self.choose_class_in_view()
            if chips:
                st.html(f"All the classes that it gets: &ensp; {chips}")
        return question

    def explain(self, text: Document) -> None:
        go_to_explain(text, class_id=self._in_view)

    def is_in_view(self, entry: Class) -> bool:
        return entry.id == self._in_view

    def class_to_offer(self, likeliest: int | None) -> int | None:
        return self._in_view

    def choose_bulk_change(self, key: str) -> BulkChange:
        remark = "It says nothing about their other classes."
        changes = {
            "Add a class": BulkChange("Add to", "change", True, remark),
            "Remove a class": BulkChange("Remove from", "change", False, remark),
        }
        verb = st.segmented_control(
            "Change",
            [*changes],
            default="Add a class",
            required=True,
            key=f"{key}-verb",
            label_visibility="collapsed",
        )
        return changes[verb]

    def choose_label_shape(self, kind: Format) -> LabelShape | None:
        return st.selectbox(
            "Classes as",
            ExportScreen(self.project).label_shapes(kind),
            format_func=lambda shape: shape.title,
            label_visibility="collapsed",
            width=240,
        )

    def picker_answers(self, state: State, position: int) -> dict[str, Any]:
        others = [*_clearing(state, position), {"label": [], "name": NONE_APPLIES}]
        if (held := state.class_ids_of(position)) and state.answer_names(position)[1]:
            others.append({"label": held, "name": "No other class applies"})
        return {"others": others}

    def confirming(self, held: list[int]) -> int | Toggle:
        class_id = self._in_view
        assert class_id is not None
        return Toggle(class_id, class_id in held)

    def offer_switch(self) -> None:
        st.caption("A document can have several classes.")

    @property
    def _in_view(self) -> int | None:
        return self.project.state().asked_class


def kind_of(project: Live) -> OneClassKind:
    return (SeveralClassesKind if project.state().whole.multi_label else OneClassKind)(project)


def _clearing(state: State, position: int) -> list[dict[str, Any]]:
    is_labeled = state.labels.present[position] or state.partly_labeled[position]
    return [{"label": None, "name": "No label"}] if is_labeled else []


def choose_for_new_project() -> Callable[[Live], None]:
    """Draw the choice, and return what applies it to the project once that is made."""
    wanted = st.checkbox("A text can have several classes")
    return lambda project: commands(project).allow_several_classes() if wanted else None


@dialog("Allow several classes?")
def _confirm_switch(project: Live) -> None:
    st.markdown(
        "A document can then have any number of classes, or none. Keys tick classes, and Enter "
        "saves them. Every label that you have stays, as that one class. **There is no way back.**"
    )
    if st.button("Allow several classes", type="primary"):
        with then_rerun():
            commands(project).allow_several_classes()
