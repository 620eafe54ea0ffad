"""The decisions and counts of a review, for a project that has references or has found a class."""

import streamlit as st

from pages.common.changes import show_changes
from pages.common.messages import plain, reporting_errors
from pages.common.session import commands
from pages.export.offers import offer_file
from semisup_core.labeling.finding.references import References
from semisup_core.project.screens import ExportScreen
from semisup_core.runtime.live import Live
from semisup_core.store.state import State

PAGE_SIZE = 10


def offer_review(project: Live, state: State) -> None:
    screen = ExportScreen(project)
    review, has_references = screen.review(state), screen.references(state.corpus).citations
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
            review = screen.review(state, class_id)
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
        _show_duplicates(project, review.references)


def _show_duplicates(project: Live, references: References) -> None:
    pairs = [*references.duplicates.items()]
    if not (pairs or references.apart):
        return
    panel = st.expander("Duplicates that were merged", key="duplicates", on_change="rerun")
    if not panel.open:
        return
    with panel:
        st.caption("Only the record that is kept is read and exported, unless you part the two.")
        if references.apart:
            show_changes(project)
        listed = st.container()
        n_pages = -(-len(pairs) // PAGE_SIZE)
        page = st.pagination(n_pages, key=f"page-duplicates-{n_pages}") if n_pages > 1 else 1
        for copy, kept in pairs[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
            with listed.container(border=True), reporting_errors():
                sides = zip(st.columns(2), ("Kept", "Its duplicate"), (kept, copy), strict=True)
                for column, title, id_ in sides:
                    one = references.citations[id_]
                    facts = " · ".join(filter(None, [one.authors, one.source, one.doi]))
                    column.markdown(f":gray[{title}]  \n**{plain(one.title or 'No title')}**")
                    with column.container(height=150, border=False, gap="xsmall"):
                        if facts:
                            st.caption(plain(facts))
                        st.text(one.abstract or "No abstract")
                if st.button("These are different papers", f"apart-{copy}"):
                    commands(project).keep_apart(copy)
                    st.rerun()
