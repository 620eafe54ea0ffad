"""The line above every screen: the open project, and its work in the background."""

from typing import Any

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.session import library, member, open_project
from semisup_core.project import WITHOUT_ENCODER, Job, Live, SpaceJob, Status


@st.fragment(run_every=1)
def show_activity(project: Live, *, named: bool) -> None:
    with reporting_errors():
        project.space()  # Asking starts it, so that it is ready by the time a screen needs it.
        line = st.container(horizontal=True, vertical_alignment="center", height=42, border=False)
        name = project.workspace.settings().name
        line.caption(f":material/folder_open: {plain(name)}" if named else "", width="stretch")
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
            elif status.error:
                _show_failure(project, job, status)


def _show_failure(project: Live, job: Job[Any], status: Status[Any]) -> None:
    outcome = WITHOUT_ENCODER if isinstance(job, SpaceJob) and job.encoder else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(f"{status.error} {outcome}"), icon=":material/warning:")
        st.button("Start again", key=f"retry-{job}", on_click=project.retry, args=(job,))


def show_annotator(project: Live | None) -> None:
    """Say who is labeling, and let them go to another of their projects."""
    line = st.container(horizontal=True, vertical_alignment="center", height=42, border=False)
    title = (
        f":material/folder_open: {plain(project.workspace.settings().name)} · " if project else ""
    )
    line.caption(f"{title}:material/person: {plain(member().name)}", width="stretch")
    if others := [
        n for n in library().names() if not project or n != project.workspace.folder.name
    ]:
        with line.popover("Open another", type="tertiary"):
            for name in others:
                if st.button(plain(library().title(name)), f"open-{name}", type="tertiary"):
                    open_project(name)
                    st.rerun()
