"""The themes that are proposed, and accepting, merging, splitting or dismissing one."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from html import escape
from itertools import groupby

import streamlit as st

from pages.common.endpoint import choose_endpoint
from pages.common.messages import plain, reporting_errors, then_rerun
from pages.common.session import commands
from pages.common.waiting import dialog, follow
from semisup_core.codebook.describing import described, in_words
from semisup_core.codebook.proposals import Proposal, proposals
from semisup_core.project.screens import CodebookScreen
from semisup_core.runtime.live import Live
from semisup_core.store.state import State
from semisup_core.themes.proposing import Theme
from semisup_core.wording import counted, shortened

GRAINS = {0.25: "Broadest", 0.5: "Broader", 1: "Suggested", 1.5: "Finer", 2.5: "Finest"}
EXCERPT, MOST_PARTS = 170, 12
WRITTEN = "written_themes"
"""The themes as a language model has named and defined them, by their key."""


def show_themes(project: Live, state: State) -> None:
    line = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    line.subheader("Themes", anchor=False, width="content")
    grain = line.select_slider(
        "Broader or finer",
        GRAINS,
        1,
        format_func=GRAINS.__getitem__,
        key="theme_grain",
        label_visibility="collapsed",
        persist_state="session",
    )
    buttons = line.container(horizontal=True, width="content")
    remark, body = st.container(), st.container(key="themes")
    if (themes := follow(lambda: CodebookScreen(project).themes(grain))) is None:
        return
    written = st.session_state.get(WRITTEN, {})
    waiting = proposals(state, [written.get(theme.key, theme) for theme in themes])
    shown = [each for each in waiting if not each.covered_by]
    with remark.container(key=None if shown else "no-themes"):
        st.caption(_remark(len(themes), len(shown)))
    with body:
        chosen = [
            theme
            for parent, family in groupby(shown, lambda each: each.theme.parent)
            for theme in _show_family(project, state, parent, [*family], shown)
        ]
    if chosen:
        with buttons:
            _offer_language_model(chosen, [each.theme for each in shown])
            _offer(project, f"Accept all {len(chosen)}", chosen, is_main=not state.classes)


def _remark(n_themes: int, n_open: int) -> str:
    if not n_open:
        return "Every theme has a class or was dismissed. Choose finer ones to see more."
    if n_open < n_themes:
        return f"{n_open} of {counted(n_themes, 'theme')} have no class yet."
    return f"Your texts fall into {counted(n_themes, 'theme')}. Those you accept become classes."


def _show_family(
    project: Live, state: State, parent: str | None, family: list[Proposal], shown: list[Proposal]
) -> list[Theme]:
    """Draw related themes, and return them with the names that the user has typed."""
    with st.container(border=True, gap="xsmall"):
        line = st.container(
            horizontal=True, vertical_alignment="center", key=f"family-{family[0].theme.key}"
        )
        if parent:
            with line:
                parent = _name_box("Name of the family", parent, "family", ":material/folder:")
        themes = [_show_theme(project, state, each, parent, shown) for each in family]
        if parent and len(themes) > 1:
            with line:
                _offer(project, f"Accept these {len(themes)}", themes)
    return themes


def _show_theme(
    project: Live, state: State, proposal: Proposal, parent: str | None, shown: list[Proposal]
) -> Theme:
    theme, key = proposal.theme, proposal.theme.key
    _, body = st.columns([1, 30], gap=None) if parent else (None, st.container())
    with body.container(gap="xxsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            theme = replace(
                theme, name=_name_box("Name of the theme", theme.name, key), parent=parent
            )
            if proposal.fits_no_class:
                st.badge("Fits no class", color="orange")
            st.caption(counted(proposal.n_documents, "text"), width="content")
            _offer(project, "Accept", [theme])
            if st.button("More", f"more-{key}", type="tertiary"):
                others = [each.theme for each in shown if each is not proposal]
                dialog(plain(theme.name), width="medium")(_look_at)(project, state, theme, others)
        if theme.definition:
            st.caption(plain(theme.definition))
        _list(theme.examples[1:3] or theme.examples)
    return theme


def _look_at(project: Live, state: State, theme: Theme, others: list[Theme]) -> None:
    texts, merge, split = st.tabs(["Texts", "Merge", "Split"], on_change="rerun", key="theme_tab")
    with texts:
        st.markdown("Typical")
        _list(theme.examples, 3 * EXCERPT)
        st.markdown("Borderline")
        _list(theme.borderline, 3 * EXCERPT)
        if st.button("Dismiss this theme", f"dismiss-{theme.key}", icon=":material/close:"):
            with then_rerun():
                commands(project).dismiss(theme)
    with merge:
        partners = {other.name: [other] for other in others}
        partners |= {entry.name: [] for entry in state.classes.by_name}
        if name := st.selectbox("Merge with a theme or a class", partners, None):
            both = [*partners[name], theme]
            if partners[name]:
                _list(partners[name][0].examples)
                name = _name_box("Name of the class", theme.name, "merged", shows_label=True)
            _offer(
                project,
                "Merge",
                [replace(each, name=name, parent=theme.parent) for each in both],
                is_main=True,
            )
    if split.open:
        with split, reporting_errors():
            taken = [theme.name, *(other.name for other in others)]
            parts = choose_parts(lambda n: CodebookScreen(project).parts_of(theme, n, taken))
            parts = [replace(part, parent=theme.parent or theme.name) for part in parts]
            _offer(project, f"Accept these {len(parts)}", parts, is_main=True)


def choose_parts(find: Callable[[int | None], list[Theme]]) -> list[Theme]:
    """Draw the parts of a theme or a class, and return those that are ticked, as they are named."""
    with st.spinner("Looking for parts…"):
        usual = min(len(find(None)), MOST_PARTS)
        parts = find(st.slider("Parts", 2, MOST_PARTS, usual) if usual > 1 else None)
    chosen = []
    for part in parts:
        with st.container(gap="xxsmall"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                key = f"part-{part.key}"
                is_kept = st.checkbox("Keep", True, f"keep-{key}", label_visibility="collapsed")
                name = _name_box("Name of the part", part.name, key)
                st.caption(counted(len(part.ids), "text"), width="content")
            _list(part.examples[1:3] or part.examples)
        chosen += [replace(part, name=name)] if is_kept else []
    return chosen


def _offer(project: Live, label: str, themes: list[Theme], *, is_main: bool = False) -> None:
    key = f"accept-{label}-{hash(tuple(theme.key for theme in themes))}"
    if st.button(label, key, type="primary" if is_main else "secondary", disabled=not themes):
        with then_rerun():
            commands(project).accept(themes)


def _offer_language_model(named: list[Theme], proposed: list[Theme]) -> None:
    title = "Have a language model write names and definitions"
    menu = st.popover(
        ":material/auto_awesome:", help=title, type="tertiary", key="writer", on_change="rerun"
    )
    if not menu.open:
        return
    with menu, st.container(width=560), reporting_errors():
        st.markdown(f"**{title}** :gray[· any OpenAI-compatible endpoint]")
        if endpoint := choose_endpoint(st.columns([3, 2, 2])):
            st.caption(plain(in_words(proposed, endpoint)))
            if st.button("Send", f"write-{endpoint}-{len(proposed)}", type="primary"):
                with then_rerun(), st.spinner("Asking…"):
                    written = {theme.key: theme for theme in described(named, endpoint)}
                    st.session_state[WRITTEN] = st.session_state.get(WRITTEN, {}) | written


def _name_box(
    label: str, name: str, key: object, icon: str | None = None, *, shows_label: bool = False
) -> str:
    """Return what the user calls it. An emptied box gives the proposed name back."""
    typed = st.text_input(
        label,
        name,
        key=f"name-{key}-{name}",
        placeholder=name,
        icon=icon,
        label_visibility="visible" if shows_label else "collapsed",
        persist_state="session",
    )
    return typed.strip() or name


def _list(texts: Iterable[str], most: int = EXCERPT) -> None:
    items = "".join(f"<li>{escape(shortened(text, most))}</li>" for text in texts)
    st.html(f'<ul class="codebook-texts">{items}</ul>')
