"""What a project holds, where it came from, and what is new in its latest file."""

import re
from collections.abc import Iterable
from datetime import datetime
from html import escape

import streamlit as st

from pages.common.messages import plain, then_rerun
from pages.common.session import commands, link_to
from pages.common.waiting import dialog, follow
from semisup_core.assessment.novelty import has_later_file, novelty_in
from semisup_core.codebook.proposals import proposals
from semisup_core.project.screens import DataScreen
from semisup_core.runtime.live import Live
from semisup_core.store.corpus import Role
from semisup_core.store.imported import Import, Report
from semisup_core.store.state import State
from semisup_core.themes.proposing import Theme
from semisup_core.wording import counted, shortened

ROLES = {
    "labeled": "Rows with their classes. Those without one wait for a label.",
    "unlabeled": "Rows of the same kind that you want classified.",
    "background": "Related reading, such as manuals. Learned from, never labeled.",
    "test": "Labeled rows that are only used to measure accuracy.",
}
_FLAG = re.compile(r" \(--[a-z][^()]*\)(?=[.,]|$)")

EXCERPT, EXAMPLES = 160, 3


def without_flags(sentence: str) -> str:
    """The reader names the command-line flag that mends a guess. Here a widget does."""
    return _FLAG.sub("", sentence)


def show_notes(notes: Iterable[str]) -> None:
    if items := "".join(f"<li>{escape(without_flags(note))}</li>" for note in notes):
        st.html(f'<ul class="semisup-notes">{items}</ul>')


def news_in(report: Report) -> str:
    """Return how a file's rows stand to the project, such as "40 new, 2 changed"."""
    counts = {"new": report.added, "changed": report.changed, "already here": report.repeated}
    return ", ".join(f"{n:,} {what}" for what, n in counts.items() if n)


def show_counts(state: State, *, has_text: bool) -> None:
    corpus = state.corpus
    n_examples = int(corpus.is_example.sum())
    counts = {
        "labeled": len(state.labeled),
        "unlabeled": n_examples - len(state.labeled),
        "background": corpus.count(Role.BACKGROUND),
        "test": corpus.count(Role.TEST),
    }
    tiles = "".join(
        f'<div class="{"" if count else "none"}"><p><b>{count:,}</b> {role}</p>'
        f"<small>{ROLES[role]}</small></div>"
        for role, count in counts.items()
        if has_text or role != "background"
    )
    st.html(f'<div class="semisup-counts">{tiles}</div>')


def show_next_step(state: State, noun: str) -> None:
    if not state.corpus.examples:
        return
    if len(state.classes) < 2:
        advice = f"Let Semisup propose classes from your {noun}s, or name your own as you label."
        links = {"Codebook": "Find your classes", "Label": f"Label some {noun}s"}
    elif len(state.open_rows):
        advice = f"Label the {noun}s that teach the most, until your table is right enough."
        links = {"Label": f"Label some {noun}s", "Results": "See how right it is"}
    else:
        advice = f"Every {noun} has a label. Take the table or a model, or add more {noun}s."
        links = {"Export": "Export", "Compare": "Compare the methods"}
    with st.container(horizontal=True, vertical_alignment="center", key="next-step"):
        st.markdown(f"**Next:** {advice}", width="stretch")
        for screen, label in links.items():
            link_to(screen, label)


def show_imports(project: Live) -> None:
    imports = project.imports()
    if imports:
        st.subheader("Files in this project", anchor=False)
    for entry in reversed(imports):
        title = f"**{plain(entry.name)}** · {counted(entry.report.read, 'row')} · {entry.role}"
        with st.expander(title):
            report = entry.report
            st.caption(
                f"Added {datetime.fromisoformat(entry.at).astimezone():%d %B %Y, %H:%M}. "
                f"Read as {plain(entry.layout.describe())}: {news_in(report)}."
            )
            show_notes(report.notes)
            if st.button("Remove", key=f"remove-{entry.id}", icon=":material/delete:"):
                _confirm_removal(project, entry)


@dialog("Remove this file?")
def _confirm_removal(project: Live, entry: Import) -> None:
    loss = DataScreen(project).loss_from_removing(entry.id)
    kept = f"Another {counted(loss.n_kept, 'row')} will stay, since other files hold them too. "
    st.markdown(
        f"This takes {counted(loss.n_rows, 'row')} of **{plain(entry.name)}** out of the project, "
        f"with their notes and the labels that only this file gave. {kept * bool(loss.n_kept)}"
        "Earlier exports keep their copies."
    )
    if remark := DataScreen(project).still_holding(entry.id):
        st.info(plain(remark), icon=":material/info:")
    if loss.n_own_labels:
        st.warning(
            f"You gave those rows {counted(loss.n_own_labels, 'label')} here. They go too, and "
            "come back only if you add the same texts again.",
            icon=":material/warning:",
        )
    if st.button("Remove from project", type="primary"):
        with then_rerun():
            commands(project).remove(entry.id)
            st.session_state.pop("last_import", None)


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
        link_to("Codebook", "Rename it, or undo that, in the codebook")
    themes = [Theme(group.name, None, state.corpus, group.members) for group in found.groups]
    for proposal in proposals(state, themes):
        theme = proposal.theme
        with st.container(border=True, gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                size = counted(proposal.n_documents, "text")
                st.markdown(f"**{plain(theme.name)}** :gray[· {size}]", width="stretch")
                wanted = st.button("Make it a class", f"group-{theme.key}")
            for text in theme.examples[:EXAMPLES]:
                st.caption(plain(shortened(text, EXCERPT)))
            if wanted:
                with then_rerun():
                    commands(project).accept([theme])
                    st.session_state["class_from_group"] = theme.name
