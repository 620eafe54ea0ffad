"""Labeling many documents at once, from a search or from the map."""

from collections.abc import Callable

import streamlit as st

from pages.common.components import SAVED_IN_BULK
from pages.common.picker import pick_class
from pages.common.question import kind_of
from pages.common.session import member
from semisup_core.arrays import Ints
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.runtime.live import Live
from semisup_core.store.state import State
from semisup_core.wording import counted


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
