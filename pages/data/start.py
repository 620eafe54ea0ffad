"""The three ways in: the tour, a sample and one's own file."""

from pathlib import PurePath

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.question import choose_for_new_project
from pages.common.session import SCREENS, library, open_project, open_sample
from pages.data.adding import BROUGHT
from semisup_core.files.table import Upload
from semisup_core.importing.suitability import usual_encoder
from semisup_core.locations import is_demo
from semisup_core.project.library import restore_backup
from semisup_core.project.samples import SAMPLES

LONGEST_NAME = 80
JOBS = {
    "Find the classes": "Semisup proposes themes, and you name and arrange them.",
    "Label": "One key for each text, and the texts that teach the most come first.",
    "Finish": "It says when your table is 95% right, or as right as you need.",
    "Deliver": "Take the table, a slide with the shares, and a model that runs anywhere.",
}


def show_welcome() -> None:
    st.markdown("Label a few of your texts. Semisup learns the rest from those that you didn't.")
    show_start()
    steps = "".join(f"<li><b>{job}</b><small>{how}</small></li>" for job, how in JOBS.items())
    st.html(f'<ol class="semisup-jobs">{steps}</ol>')


def show_start() -> None:
    offers = (_offer_tour, _offer_samples, _offer_upload)
    for card, offer in zip(st.columns(3, border=True), offers, strict=True):
        with card, reporting_errors():
            offer()
    others = st.container(horizontal=True)
    with others.expander("Start an empty project"), reporting_errors():
        title = st.text_input("Project name", placeholder="Support tickets", max_chars=LONGEST_NAME)
        set_kind = choose_for_new_project()
        if st.button("Create project"):
            set_kind(library().open(_create(title)))
            st.rerun()
    if not is_demo():  # A backup can name a folder or a download as its encoder.
        with others.expander("Restore a backup"), reporting_errors():
            _offer_restoring()


def _offer_tour() -> None:
    st.subheader(":material/explore: Take the tour", anchor=False)
    st.markdown(
        "In five minutes, see why a few labels fail, and watch unlabeled text move “british mule” "
        "from the cows to the donkeys."
    )
    st.space("stretch")
    if st.button("Start the tour", type="primary", width="stretch"):
        st.switch_page(SCREENS["Tour"].path)


def _offer_samples() -> None:
    st.subheader(":material/scatter_plot: Try a sample", anchor=False)
    key = st.selectbox(
        "Sample",
        [key for key, one in SAMPLES.items() if not (one.needs_download and is_demo())],
        format_func=lambda key: SAMPLES[key].title,
        label_visibility="collapsed",
        filter_mode=None,
    )
    st.caption(plain(f"{SAMPLES[key].summary} {SAMPLES[key].credit}"))
    st.space("stretch")
    if st.button("Open the sample", width="stretch"):
        open_sample(key, "Map")


def _offer_upload() -> None:
    st.subheader(":material/upload_file: Bring your own file", anchor=False)
    files = st.file_uploader(
        "A table or documents, with a few labels or none", accept_multiple_files=True
    )
    if not is_demo():
        st.caption("Your texts stay on the computer that runs Semisup.")
    if files:
        _create(PurePath(files[0].name).stem[:LONGEST_NAME].strip() or "My texts")
        st.session_state[BROUGHT] = [Upload(file.name, file.getvalue()) for file in files]
        st.rerun()


def _create(title: str) -> str:
    """Open a new project. Its first file settles its language, and so may change its encoder."""
    name = library().create(title, encoder=None if is_demo() else usual_encoder("english"))
    open_project(name)
    return name


def _offer_restoring() -> None:
    if backup := st.file_uploader("A backup from the Export screen. It opens as a new project."):
        with st.spinner("Restoring…"):
            open_project(restore_backup(library(), backup.name, backup))
        st.rerun()
