"""The texts behind a share, any of which can be pinned as a quote."""

import streamlit as st

from pages.common.messages import plain, then_rerun
from pages.common.session import commands
from semisup_core.assessment.shares.by_group import GroupShare
from semisup_core.assessment.shares.overall import Share
from semisup_core.models.fit import Fit
from semisup_core.project.screens import ResultsScreen
from semisup_core.reporting.quotes import pinned_rows, quoted
from semisup_core.runtime.live import Live
from semisup_core.store.events import NONE
from semisup_core.wording import counted, shortened

MOST_TEXTS, MOST_CHARACTERS = 30, 400


def show_texts(
    project: Live, fit: Fit, cell: Share | GroupShare, by: str | None, per: str | None
) -> None:
    group = cell.group if isinstance(cell, GroupShare) else ""
    found, state = ResultsScreen(project).texts_in(fit, cell.class_id, by, group, per), fit.state
    pinned, rows = pinned_rows(project.state()), state.corpus.rows
    positions = sorted(found.tolist(), key=lambda at: rows[at] not in pinned)[:MOST_TEXTS]
    where = f", {plain(by or '')} {plain(group)}" if group else ""
    st.markdown(
        f"**{plain(cell.name)}{where}** · {counted(len(found), 'text')}, the read ones first"
    )
    with st.container(height=330 if len(positions) > 5 else "content", key="cell_texts"):
        for at in positions:
            id_, is_pinned = int(state.corpus.ids[at]), rows[at] in pinned
            line = st.container(horizontal=True, vertical_alignment="center", wrap=False)
            line.text(shortened(quoted(state.corpus.texts[at]), MOST_CHARACTERS), width="stretch")
            line.caption("read" if state.labels.protected[at] else "predicted", width="content")
            title = "Unpin" if is_pinned else "Pin"
            if line.button(title, f"{title}-{id_}", icon=":material/keep:", width=100):
                with then_rerun():
                    commands(project).quote(id_, NONE if is_pinned else cell.class_id)
