"""Making, restoring and switching projects."""

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.question import choose_for_new_project
from pages.common.session import library, open_project
from pages.data.settings import choose_encoder, choose_language
from semisup_core.project.backup import restore_backup
from semisup_core.project.samples import SAMPLES
from semisup_core.runtime.live import Live


def show_heading(project: Live) -> None:
    settings = project.settings()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(settings.name), anchor=False, width="stretch")
        show_others(project.folder.name)
        if st.button("New project", icon=":material/add:"):
            _start_dialog()
    if settings.sample in SAMPLES:
        sample = SAMPLES[settings.sample]
        st.caption(plain(f"{sample.summary} {sample.credit}"))


def show_others(current: str | None) -> None:
    if others := [name for name in library().names() if name != current]:
        with st.popover("Open another", icon=":material/folder_open:"), reporting_errors():
            for name in others:
                if st.button(_entry(name), key=f"open-{name}", type="tertiary"):
                    _switch_to(name)


def _entry(name: str) -> str:
    """Return a project's title, with its folder's name, which tells two of one title apart."""
    title = library().title(name)
    return plain(title) + f" :gray[{plain(name)}]" * (title.lower().replace(" ", "-") != name)


@st.dialog("New project", width="large")
def _start_dialog() -> None:
    show_start()


def show_start() -> None:
    own, samples = st.columns(2, gap="large")
    with own:
        _show_form()
        _show_restore()
    with samples:
        _show_samples()


def _show_form() -> None:
    st.subheader("Start with your own texts", anchor=False)
    with st.container(border=True), reporting_errors():
        title = st.text_input("Project name", placeholder="Support tickets", max_chars=80)
        language = choose_language("english", key="new-language")
        encoder = choose_encoder(None, language, key="new-encoder")
        set_kind = choose_for_new_project()
        if st.button("Create project", type="primary"):
            name = library().create(title, language=language, encoder=encoder)
            set_kind(library().open(name))
            _switch_to(name)


def _show_restore() -> None:
    with st.expander("Restore a backup"), reporting_errors():
        backup = st.file_uploader("A backup from the Export screen. It opens as a new project.")
        if backup:
            with st.spinner("Restoring…"):
                name = restore_backup(library(), backup.name, backup)
            _switch_to(name)


def _show_samples() -> None:
    st.subheader("Or try a sample", anchor=False)
    for key, sample in SAMPLES.items():
        with st.container(border=True), reporting_errors():
            st.markdown(f"**{sample.title}**  \n{sample.summary}")
            st.caption(sample.credit)
            if st.button(f"Open {sample.title}"):
                with st.spinner("Opening the sample…"):
                    name = library().create_sample(key)
                _switch_to(name)


def _switch_to(name: str) -> None:
    open_project(name)
    st.rerun()
