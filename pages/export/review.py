"""The decisions and counts of a review, for a project that has references or has found a class."""

import streamlit as st

from pages.common.messages import plain
from pages.export.offers import offer_file
from semisup_core.project import Live, State
from semisup_core.reporting import references_of, review_of

MOST_SHOWN = 50


def offer_review(project: Live, state: State) -> None:
    workspace = project.workspace
    review, has_references = (
        review_of(workspace, state),
        references_of(workspace, state.corpus).citations,
    )
    if not review and not (has_references and len(state.classes)):
        return
    with st.container(border=True):
        st.subheader("Screening", anchor=False)
        sizes = state.class_sizes(state.labeled)
        first = review.goal.class_id if review else min(sizes, key=sizes.__getitem__)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            class_id = st.selectbox(
                "The class that is included",
                sizes,
                [*sizes].index(first),
                state.classes.name,
                width=240,
            )
            review = review_of(workspace, state, class_id)
            if review is None:
                return
            if has_references:
                offer_file(project, "RIS", "decisions", ".ris", review.write_ris, class_id)
                st.caption("Each reference once, for Zotero, EndNote or ASReview.")
        counts, methods = st.columns([2, 3], gap="large")
        rows = (f"| {title} | {n:,} |" for title, n in review.counts.items())
        counts.markdown("\n".join(["| For a PRISMA diagram | |", "|---|--:|", *rows]))
        with methods:
            st.caption("For a methods section")
            st.code(review.methods, language=None, wrap_lines=True)
            if duplicates := review.duplicates:
                with st.expander(plain(f"Duplicates ({len(duplicates):,})")):
                    for copy, kept in duplicates[:MOST_SHOWN]:
                        st.markdown(f"{plain(copy)}  \n:gray[Kept: {plain(kept)}]")
                    if duplicates[MOST_SHOWN:]:
                        st.caption("The report lists them all.")
