"""What each annotator has done, and how well they agree."""

from collections.abc import Iterable
from dataclasses import astuple
from typing import Any

import pandas as pd
import streamlit as st

from pages.common.messages import plain
from pages.common.session import SCREENS
from pages.common.waiting import follow_changes
from semisup_core.assessment.agreement import Agreement, NoOverlapError, agreement_in
from semisup_core.assessment.progress import contributions
from semisup_core.assessment.trials import best_estimate
from semisup_core.labeling.queue import Mode
from semisup_core.runtime.live import Live
from semisup_core.store.log import shown_name
from semisup_core.wording import counted


def show_progress(project: Live) -> None:
    state = project.state()
    follow_changes(project, state)
    st.subheader("Progress", anchor=False)
    if done := contributions(state):
        rows = ((shown_name(one.annotator), *astuple(one)[1:]) for one in done)
        _table(
            rows, "Annotator", "Texts labeled", "Of them, by someone else too", "Skipped or unsure"
        )
        st.caption("History, on the Label screen, lists what each has labeled, skipped or noted.")
    else:
        st.caption("Nobody has labeled anything yet.")
    if n := len(set(state.corpus.rows[state.labels.disputed & state.corpus.is_example].tolist())):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**{counted(n, 'dispute')}**, where the votes are tied. A dispute trains nothing."
            )
            if st.button("Settle disputes", type="primary"):
                st.session_state.update(label_view="Queue", label_mode=Mode.DISPUTES)
                st.switch_page(SCREENS["Label"].path)


def show_agreement(project: Live) -> None:
    st.subheader("Agreement", anchor=False)
    state = project.state()
    try:
        found = state.corpus.memo.get(("agreement", len(state.log)), lambda: agreement_in(state))
    except NoOverlapError as error:
        st.caption(plain(str(error)))
        return
    st.markdown(found.in_words)
    _show_model(project)
    st.caption(
        "Alpha and kappa are 1 for full agreement and 0 for chance. From 0.8 up, labels are "
        "usually taken as reliable. Only votes given with no suggestion in sight are counted."
    )
    _show_tables(found)


@st.fragment(run_every=3)
def _show_model(project: Live) -> None:
    if estimate := project.from_fit("best estimate", best_estimate).value:
        st.markdown(f"Beside that, the model's {estimate.measure} is {estimate.in_words}.")


def _show_tables(found: Agreement) -> None:
    pairs = (
        (shown_name(p.first), shown_name(p.second), p.n, f"{p.observed:.0%}", p.kappa)
        for p in found.pairs
    )
    _table(pairs, "One", "The other", "Documents", "Same answer", "Cohen's kappa")
    by_class, mix_ups = st.columns(2, gap="large")
    with by_class:
        st.markdown("**By class**")
        _table(map(astuple, found.classes), "Class", "Votes", "Alpha")
    with mix_ups:
        st.markdown("**Classes that people mix up**")
        if found.mix_ups:
            _table(map(astuple, found.mix_ups), "One", "The other", "Documents")
        else:
            st.caption("None so far.")


def _table(rows: Iterable[tuple[Any, ...]], *columns: str) -> None:
    figure = st.column_config.NumberColumn(format="%.2f")
    config = dict.fromkeys(("Alpha", "Cohen's kappa"), figure)
    st.dataframe(
        pd.DataFrame(rows, columns=[*columns]),
        hide_index=True,
        column_config=config,
        placeholder="",
    )
