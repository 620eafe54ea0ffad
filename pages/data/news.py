"""What the newest file has that the labels don't cover."""

import streamlit as st

from pages.common.messages import plain, then_rerun
from pages.common.session import commands, link_to, member
from pages.common.waiting import follow
from semisup_core.assessment.novelty import has_later_file, novelty_in
from semisup_core.documents import shown
from semisup_core.labeling.bulk import plan_bulk
from semisup_core.runtime.live import Live
from semisup_core.store.state import State
from semisup_core.wording import counted, shortened

EXCERPT, EXAMPLES = 160, 3


def show_news(project: Live, state: State) -> None:
    if not has_later_file(state):
        return
    found = follow(lambda: project.from_fit("novelty", novelty_in), quiet=True)
    if found is None:
        return
    st.subheader("New in your latest file", anchor=False)
    st.markdown(found.in_words)
    if made := st.session_state.get("class_from_group"):
        st.success(f"Made the class “{plain(made)}”.", icon=":material/check:")
        link_to("Label", "Rename it, or undo that, under Classes and History")
    for group in found.groups:
        ids = state.corpus.ids_of_rows(group.members)
        plan, name = plan_bulk(state, ids, annotator=member().name), " ".join(group.words[:2])
        if state.by_row.present[list(group.members)].any():
            continue  # It has just become a class, and the model is catching up.
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                size = counted(plan.n_documents, "text")
                title = f"**{plain(', '.join(group.words))}** :gray[· {size}]"
                st.markdown(title, width="stretch")
                wanted = st.button("Make it a class", f"group-{hash(plan.ids)}")
            for row in group.members[:EXAMPLES]:
                st.caption(plain(shortened(shown(state.corpus.examples[row]), EXCERPT)))
            if wanted:
                with then_rerun():
                    commands(project).label_in_bulk(plan, name)
                    st.session_state["class_from_group"] = name
