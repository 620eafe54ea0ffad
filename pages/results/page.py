"""The Results screen: how right the table is, what it says, and what a model would answer."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.common.finishing import choose_target, choose_target_level, show_completion
from pages.common.session import project_with_texts
from pages.common.waiting import Pieces
from pages.results.confidence import show_confidence
from pages.results.shares import show_shares_by
from semisup_core.project.screens import ResultsScreen
from semisup_core.reporting.roll_up import COLUMNS

project = project_with_texts()
screen, pieces = ResultsScreen(project), Pieces()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Results", anchor=False, width="stretch")
    level = choose_target_level(project.state())
status_line = st.container(key="status_line")

if pieces.add(partial(project.fit, "auto")).value:
    figure, targets = st.container(border=True).columns(2, gap="large", vertical_alignment="center")
    completions = pieces.add(partial(screen.completions, level)).value
    with targets:
        target = choose_target(project, completions, level)
    with figure:
        show_completion(completions[target] if completions else None)

    st.subheader("Class shares", anchor=False)
    show_shares_by(project, pieces, level)

    if project.state().corpus.has_passages:
        st.subheader("By document", anchor=False)
        st.caption("How many of each document's paragraphs have each class, as read or predicted.")
        if counted := pieces.add(partial(screen.roll_up, level)).value:
            titles = {name: name.replace("_", " ").capitalize() for name in COLUMNS}
            frame = pd.DataFrame(counted[1], columns=counted[0])
            st.dataframe(frame, hide_index=True, column_config=titles)

    st.subheader("A model for new texts", anchor=False)
    show_confidence(lambda wanted: pieces.add(partial(screen.automation, wanted)).value)

with status_line:
    pieces.follow()
