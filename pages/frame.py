"""Navigation, and the line above every screen: the project, and its work in the background."""

from contextlib import suppress

import streamlit as st

from pages.common.components import component, show_courier
from pages.common.messages import plain, reporting_errors, then_rerun
from pages.common.session import (
    SCREENS,
    commands,
    current_project,
    library,
    member,
    open_project,
    open_question,
    team,
    visit,
)
from pages.common.waiting import DIALOG_IS_OPEN
from semisup_core.errors import SemisupError
from semisup_core.locations import APP_FOLDER, is_demo
from semisup_core.project.demo import IDLE_MINUTES
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live

BRAND = APP_FOLDER / "pages" / "brand"
_watch_for_signing_out = component("signed_out", APP_FOLDER / "pages" / "common" / "signed_out.js")


def show_app() -> None:
    st.set_page_config(page_icon=str(BRAND / "mark.svg"), layout="wide")
    st.logo(str(BRAND / "logo.svg"), size="large")
    st.html(APP_FOLDER / "pages" / "common" / "style.css")
    st.session_state.pop(DIALOG_IS_OPEN, None)
    with reporting_errors():
        is_owner, project = member().is_owner, None
        # Before the navigation, or the address changes twice and Back needs two clicks.
        with suppress(SemisupError):  # The screen says why it has no project.
            project = current_project()
        if visitor := visit():
            visitor.note_activity()
        titles = [title for title in SCREENS if title != "Team" or _has_annotators(project)]
        screen = _navigate(titles if is_owner else ["Label"], lists_tour=is_demo() or not project)
        st.set_page_config(page_title=f"{screen.title} · Semisup")
        if screen.title == "Tour":  # It has no project, and nothing to wait for.
            screen.run()
            return

        if project and len(project.state().questions) > 1:
            _choose_question(project)
        with st.container(key="activity"), reporting_errors():
            if team():
                _watch_for_signing_out(key="signed_out")
            if screen.title != "Label":
                show_courier()
            if not is_owner:
                _show_annotator(project)
            elif project:
                _show_activity(project, named=screen.title != "Data")  # Its title is the name.
        screen.run()


def _navigate(titles: list[str], *, lists_tour: bool) -> st.Page:
    """Offer these screens. The first is at "/", where its own address and any other's lead."""
    # No icons: Streamlit would make them the tab's icon too, and fetch that from Google.
    first = st.Page(SCREENS[titles[0]].path, title=titles[0], url_path="", default=True)
    others = [
        st.Page(
            SCREENS[one].path,
            title=one,
            url_path=one.lower(),
            visibility="visible" if one != "Tour" or lists_tour else "hidden",
        )
        for one in titles[1:]
    ]
    detours = [
        st.Page(lambda: None, title=one, url_path=one.lower(), visibility="hidden")
        for one in SCREENS
        if one not in titles[1:]
    ]
    screen = st.navigation([first, *others, *detours], position="top")
    if screen in detours:
        st.switch_page(first, query_params=st.query_params.to_dict())
    return screen


def _choose_question(project: Live) -> None:
    names = {one.id: one.name for live in project.in_use() for one in [live.state().question]}
    current = project.state().question.id
    key = f"question-{current}-{len(names)}"  # See "Polling" in docs/architecture.md.
    with st.container(key="question"):
        chosen = st.selectbox(
            "Question",
            names,
            [*names].index(current),
            lambda id_: f"Question: {names[id_]}",
            key=key,
            label_visibility="collapsed",
            filter_mode=None,
            width=240,
        )
    if chosen != current:  # A callback could be called for a widget whose state has been cleared.
        open_question(chosen)
        st.rerun()


def _has_annotators(project: Live | None) -> bool:
    with suppress(SemisupError):
        return bool(team() or (project and len(project.state().log.annotators) > 1))
    return False


@st.fragment(run_every=1)
def _show_activity(project: Live, *, named: bool) -> None:
    with reporting_errors():
        if (visitor := visit()) and project.folder.name not in visitor.names():
            st.rerun()  # It was idle for too long, and the screen says so.
        project.space()  # Asking starts it, so that it is ready by the time a screen needs it.
        line = st.container(horizontal=True, vertical_alignment="center", height=42, border=False)
        name = project.settings().name
        notes = [f":material/folder_open: {plain(name)}"] if named else []
        notes += [f"Private, and deleted after {IDLE_MINUTES} idle minutes"] if visitor else []
        line.caption(" · ".join(notes), width="stretch")
        for job, status in project.started().items():
            if status.behind and status.step != Status().step:
                line.progress(min(status.done, 1.0), plain(status.step), width=300)
                line.button(
                    "Cancel",
                    key=f"cancel-{job}",
                    type="tertiary",
                    on_click=project.cancel,
                    args=(job,),
                )
            elif failure := project.failure(job):
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.warning(plain(failure), icon=":material/warning:")
                    st.button("Start again", f"retry-{job}", on_click=project.retry, args=(job,))
                    if failure == project.encoder_failure() and st.button(
                        "Turn the encoder off", f"off-{job}"
                    ):
                        with then_rerun():
                            commands(project).change_settings(encoder=None)
                            project.drop_unfinished()


def _show_annotator(project: Live | None) -> None:
    """Say who is labeling, and let them go to another of their projects."""
    line = st.container(horizontal=True, vertical_alignment="center", height=42, border=False)
    title = f":material/folder_open: {plain(project.settings().name)} · " if project else ""
    line.caption(f"{title}:material/person: {plain(member().name)}", width="stretch")
    if others := [n for n in library().names() if not project or n != project.folder.name]:
        with line.popover("Open another", type="tertiary"):
            for name in others:
                if st.button(plain(library().title(name)), f"open-{name}", type="tertiary"):
                    open_project(name)
                    st.rerun()
