"""A project's language and encoder, and deleting it."""

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.session import library
from semisup_core.runtime.live import Live
from semisup_core.space.encoder import encoder_installed
from semisup_core.space.languages import LANGUAGES

USUAL_ENCODER = "minilm"


def choose_language(current: str, key: str) -> str:
    return st.selectbox(
        "Language of the texts", LANGUAGES, LANGUAGES.index(current), str.title, key=key
    )


def choose_encoder(current: str | None, language: str, key: str) -> str | None:
    wanted = st.checkbox(
        "Use a ready-made language model (the encoder)",
        value=current is not None,
        disabled=current is None and not encoder_installed(),
        key=key,
    )
    st.caption(
        "With few labels it adds 4 to 8 points of accuracy on average, on public English data. "
        "It is a 90 MB download, once, and your texts stay on this computer."
    )
    if not encoder_installed():
        st.caption('To get it, run `pip install ".[encoder]"` in the Semisup folder.')
    encoder = (current or USUAL_ENCODER) if wanted else None
    if encoder == USUAL_ENCODER and language != "english":
        st.warning(
            "This encoder was trained on English, and may not help with other languages.",
            icon=":material/warning:",
        )
    return encoder


def show_settings(project: Live) -> None:
    store = project.workspace.store
    settings = store.settings()
    st.subheader("Settings", anchor=False)
    with st.container(border=True):
        # Keyed by the stored values, so that a change made in another tab is shown, not undone.
        key = f"{settings.uid}-{settings.language}-{settings.encoder}"
        left, right = st.columns([1, 2], gap="large")
        with left:
            language = choose_language(settings.language, key=f"language-{key}")
        with right:
            encoder = choose_encoder(settings.encoder, language, key=f"encoder-{key}")
        if (language, encoder) != (settings.language, settings.encoder):
            project.change_settings(language=language, encoder=encoder)
            st.rerun()
        with st.expander("Another encoder"):
            other = st.text_input(
                "A Hugging Face name, or a folder with tokenizer.json and onnx/model.onnx",
                value=settings.encoder or "",
                key=f"other-{key}",
            ).strip()
            if other != (settings.encoder or ""):
                project.change_settings(encoder=other or None)
                st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"Kept in {plain(str(project.workspace.folder))}", width="stretch")
        if st.button("Delete project", icon=":material/delete:", type="tertiary"):
            _confirm_deletion(project)


@st.dialog("Delete this project?")
def _confirm_deletion(project: Live) -> None:
    workspace = project.workspace
    st.markdown(
        f"**{plain(workspace.store.settings().name)}** goes for good, with its "
        f"{len(workspace.state().labeled):,} labels and its exports. Your own files stay."
    )
    if st.button("Delete for good", type="primary"):
        with reporting_errors():
            library().delete(workspace.folder.name)
            st.session_state.clear()
            st.query_params.clear()
            st.rerun()
