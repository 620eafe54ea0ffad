"""The tree of classes: adding, defining, merging and splitting them, and codebook files."""

from html import escape

import streamlit as st

from pages.codebook.themes import choose_parts
from pages.common.changes import show_changes
from pages.common.messages import class_chip, plain, reporting_errors, then_rerun
from pages.common.question import kind_of
from pages.common.session import commands, link_to
from pages.common.waiting import dialog, follow
from pages.export.offers import offer_file
from semisup_core.codebook.outline import Confusion, entries_of, labeled_counts, overview
from semisup_core.files.codebooks import read_codebook, write_codebook
from semisup_core.files.table import Upload
from semisup_core.project.screens import CodebookScreen
from semisup_core.runtime.live import Live
from semisup_core.store.derived.classes import Class
from semisup_core.store.events import NONE
from semisup_core.store.state import State
from semisup_core.wording import counted

PAGE_SIZE = 100
KEYWORDS_HELP = "Words that this class's texts use. They guide the model until it has examples."
FORMATS = {".xlsx": "Excel", ".csv": "CSV", ".qdc": "REFI-QDA, for NVivo or MAXQDA"}


def show_classes(project: Live, state: State) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Your classes", anchor=False, width="stretch")
        _offer_new_class(project)
        _offer_files(project, state)
    show_changes(project, of_classes=True)
    if not (nodes := state.classes.in_tree_order):
        st.info(
            "No classes yet. Accept some themes, add your own, or import a codebook.",
            icon=":material/info:",
        )
        return
    with st.container(key="unseen-overview"):
        found = follow(lambda: project.from_fit("overview", overview), quiet=True)
    counts, sizes = labeled_counts(state), found.sizes if found else {}
    with st.container(key="classes", gap="xxsmall"):
        if found:
            _show_confusions(project, state, found.confusions)
        n_pages = -(-len(nodes) // PAGE_SIZE)
        page = st.pagination(n_pages, key="page-classes") if n_pages > 1 else 1
        for node in nodes[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(_row(state, node, counts[node.id], sizes.get(node.id)), width="stretch")
                if st.button("Edit", f"edit-{node.id}", type="tertiary"):
                    dialog(plain(node.name), width="medium")(_edit)(
                        project, state, node, counts[node.id]
                    )
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if n_open := len({*state.corpus.rows[state.labels.reopened & state.corpus.is_example]}):
            st.caption(f"A split has left {counted(n_open, 'text')} to label again.")
        elif found and not len(state.checks.answered):
            st.caption("The model predicts these already, but its answers are unchecked.")
        link_to("Label", "Label texts")


def _row(state: State, node: Class, n_labeled: int, n_predicted: int | None) -> str:
    figures = [f"{n_labeled:,} labeled"] if n_labeled or n_predicted is None else []
    figures += [] if n_predicted is None else [f"{n_predicted:,} predicted"]
    about = node.definition.partition("\n")[0] or node.keywords or ""
    kind = "parent" if node.id in state.classes.headings else ""
    depth = len(state.classes.path(node.id)) - 1
    return (
        f'<div class="codebook-node {kind}" style="--depth: {depth}">'
        f'{class_chip(node)}<small class="about">{escape(f"{node.code} {about}")}</small>'
        f"<small>{' · '.join(figures)}</small></div>"
    )


def _show_confusions(project: Live, state: State, confusions: list[Confusion]) -> None:
    ids = state.classes.by_id.keys()
    if not (pairs := [each for each in confusions if {each.first.id, each.second.id} <= ids]):
        return
    with st.expander(f"{counted(len(pairs), 'pair')} of classes to tell apart or merge"):
        for at, pair in enumerate(pairs):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                chips = f"{class_chip(pair.first)} &ensp; {class_chip(pair.second)}"
                st.html(f"{chips}<br><small>{pair.evidence}</small>", width="stretch")
                key = f"join-{at}-{pair.first.id}-{pair.second.id}"
                if st.button("Merge", key, type="tertiary"):
                    with then_rerun():
                        commands(project).merge_class(pair.second.id, pair.first.id)


def _offer_new_class(project: Live) -> None:
    with st.popover("Add"), st.form("new class", clear_on_submit=True, border=False, width=320):
        name = st.text_input("New class")
        keywords = st.text_input("Keywords", help=KEYWORDS_HELP)
        if st.form_submit_button("Add class", type="primary"):
            with then_rerun():
                commands(project).add_class(name, keywords)


def _offer_files(project: Live, state: State) -> None:
    menu = st.popover("Import or export", key="codebook_files", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=420), reporting_errors():
        if state.classes:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                suffix = st.selectbox("Export as", FORMATS, format_func=FORMATS.__getitem__)
                entries = entries_of(state.classes)
                offer_file(
                    project, "codebook", "codebook", suffix, lambda to: write_codebook(to, entries)
                )
        if file := st.file_uploader("Import a CSV, Excel or .qdc file"):
            found = read_codebook(Upload(file.name, file.getvalue()))
            n_new = sum(state.classes.node_of(entry.name) == NONE for entry in found.entries)
            listing = f"It lists {len(found.entries):,} classes and parents, {n_new:,} of them new."
            st.caption(plain(" ".join([listing, *found.notes])))
            if st.button("Import", f"import-{file.file_id}", type="primary"):
                with then_rerun():
                    commands(project).describe_classes(found.entries)


def _edit(project: Live, state: State, node: Class, n_labeled: int) -> None:
    is_parent = node.id in state.classes.headings
    titles = ["Define", "Merge or delete", *([] if is_parent else ["Split"])]
    define, merge, *split = st.tabs(titles, on_change="rerun", key=f"class_tab-{node.id}")
    with define:
        _offer_definition(project, state, node)
    with merge:
        alike = [
            n for n in state.classes.in_tree_order if (n.id in state.classes.headings) == is_parent
        ]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            others = [other for other in alike if other.id != node.id]
            target = st.selectbox("Merge into", others, None, lambda other: other.name)
            if st.button("Merge", f"merge-{target and target.id}", disabled=not target) and target:
                with then_rerun():
                    commands(project).merge_class(node.id, target.id)
        on_deleting = kind_of(project).on_deleting_a_class.format(n=n_labeled)
        st.caption("Deleting it moves its classes up a level." if is_parent else on_deleting)
        if st.button(f"Delete “{plain(node.name)}”", f"delete-{node.id}", icon=":material/delete:"):
            with then_rerun():
                commands(project).delete_class(node.id)
    if split and split[0].open:
        with split[0], reporting_errors():
            parts = choose_parts(lambda n: CodebookScreen(project).themes_within(node.id, n))
            if n_labeled:
                st.caption(f"Its {counted(n_labeled, 'label')} will be asked for again.")
            if st.button("Split", f"split-{node.id}", type="primary", disabled=not parts):
                with then_rerun():
                    commands(project).accept(parts, splitting=node.id)


def _offer_definition(project: Live, state: State, node: Class) -> None:
    classes = state.classes
    parents = [
        each
        for each in classes.in_tree_order
        if each.id in {n.parent for n in classes.nodes.values()}
    ]
    names = [each.name for each in parents if each.id != node.id]
    with st.form("edit class", border=False):
        first, second, third = st.columns([3, 3, 1])
        name = first.text_input("Name", node.name)
        parent = second.selectbox(
            "Parent",
            names,
            None if node.parent == NONE else names.index(classes.name(node.parent)),
            placeholder="Choose or type one",
            accept_new_options=True,
        )
        details = {"parent": parent or "", "code": third.text_input("Code", node.code)}
        left, right = st.columns(2)
        details["definition"] = left.text_area("Definition", node.definition)
        details["leave_out"] = right.text_area("What to leave out", node.leave_out)
        details["examples"] = st.text_area("Pinned examples, one on each line", node.examples)
        keywords = st.text_input("Keywords", node.keywords or "", help=KEYWORDS_HELP)
        if st.form_submit_button("Save", type="primary"):
            with then_rerun():
                commands(project).edit_class(node.id, name, keywords, **details)
