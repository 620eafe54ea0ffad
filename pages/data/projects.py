"""Switching and deleting projects, and their settings."""

import streamlit as st

from pages.common.messages import plain, reporting_errors, then_rerun
from pages.common.question import kind_of
from pages.common.session import commands, forget_all_but, library, open_project
from pages.common.waiting import dialog
from pages.data.start import LONGEST_NAME, show_start
from semisup_core.importing.suitability import encoder_for
from semisup_core.locations import is_demo
from semisup_core.project.samples import SAMPLES
from semisup_core.project.screens import DataScreen
from semisup_core.runtime.live import Live
from semisup_core.space.encoders import catalogue
from semisup_core.space.text.languages import LANGUAGES


def show_heading(project: Live) -> None:
    settings = project.settings()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(settings.name), anchor=False, width="stretch")
        show_others(project.folder.name)
        if st.button("New project", icon=":material/add:"):
            dialog("New project", width="large")(show_start)()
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


def _switch_to(name: str) -> None:
    open_project(name)
    st.rerun()


def choose_language(current: str, key: str) -> str:
    return st.selectbox(
        "Language of the texts", LANGUAGES, LANGUAGES.index(current), str.title, key=key
    )


def choose_encoder(current: str | None, language: str, key: str) -> str | None:
    wanted = st.checkbox(
        "Use a ready-made language model (the encoder)",
        value=current is not None,
        disabled=current is None and not catalogue.is_installed(catalogue.ONNX),
        key=key,
    )
    encoder = current or encoder_for(language)
    if wanted and current:
        names = list(dict.fromkeys([*catalogue.NAMED, current]))
        encoder = st.selectbox(
            "Encoder",
            names,
            names.index(current),
            _described,
            key=f"{key}-name",
            label_visibility="collapsed",
        )
    if named := catalogue.NAMED.get(encoder):
        st.caption(
            "With few labels it adds several points of accuracy. It is a "
            f"{named.megabytes} MB download, once, and your texts stay on this computer."
        )
        if not catalogue.is_installed(named.extra):
            st.caption(f'To get it, run `pip install ".[{named.extra}]"` in the Semisup folder.')
    return encoder if wanted else None


def _described(name: str) -> str:
    named = catalogue.NAMED.get(name)
    return f"{name}: {named.summary} ({named.megabytes} MB)" if named else name


def show_language_advice(project: Live) -> None:
    if advice := DataScreen(project).language_advice():
        st.info(plain(f"{advice} See Settings, below."), icon=":material/translate:")


def _choose_other_encoder(project: Live, current: str | None, key: str) -> None:
    title = "A sentence-transformers or ONNX model: its Hugging Face name, or its folder"
    name = catalogue.lasting_name(st.text_input(title, key=f"other-{key}").strip())
    if not name or name == current:
        return
    if st.session_state.get("encoder_size", (None,))[0] != name:
        size = catalogue.megabytes_to_download(name, catalogue.extra_for(name))
        st.session_state["encoder_size"] = name, size
    size = st.session_state["encoder_size"][1]
    cost = " (a download of unknown size)" if size is None else f" (a {size:,} MB download)"
    if st.button("Use it" + cost * (size != 0), f"use-{name}"):
        _change(project, encoder=name)


def show_settings(project: Live, *, has_text: bool) -> None:
    settings = project.settings()
    st.subheader("Settings", anchor=False)
    with st.container(border=True):
        # Keyed by the stored values, so that a change made in another tab is shown, not undone.
        key = f"{settings.uid}-{settings.name}-{settings.language}-{settings.encoder}"
        left, right = st.columns([1, 2], gap="large")
        name = left.text_input("Project name", settings.name, LONGEST_NAME, f"name-{key}").strip()
        language, encoder = settings.language, settings.encoder
        if has_text:
            with left:
                language = choose_language(language, key=f"language-{key}")
        if has_encoder := has_text and not is_demo():
            with right:
                encoder = choose_encoder(encoder, language, key=f"encoder-{key}")
        if (name, language, encoder) != (settings.name, settings.language, settings.encoder):
            _change(project, name=name, language=language, encoder=encoder)
        kind_of(project).offer_switch()
        if has_encoder:
            with st.expander("Another encoder"):
                _choose_other_encoder(project, settings.encoder, key)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("" if is_demo() else f"Kept in {plain(str(project.folder))}", width="stretch")
        if st.button("Delete project", icon=":material/delete:", type="tertiary"):
            _confirm_deletion(project)


def _change(project: Live, **values: str | None) -> None:
    with then_rerun():
        before = project.settings()
        commands(project).change_settings(**values)
        after = project.settings()
        if (after.language, after.encoder) != (before.language, before.encoder):
            project.drop_unfinished()


@dialog("Delete this project?")
def _confirm_deletion(project: Live) -> None:
    st.markdown(
        f"**{plain(project.settings().name)}** goes for good, with its "
        f"{len(project.state().labeled):,} labels and its exports. Your own files stay."
    )
    if st.button("Delete for good", type="primary"):
        with then_rerun():
            project.state()  # Raises if another project has taken the folder's name since.
            library().delete(project.folder.name)
            forget_all_but()
            st.query_params.clear()
