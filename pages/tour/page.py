"""The tour: both papers in five steps, on the veterinary sample. Each step has its own address."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.session import SCREENS, STEP, open_sample
from pages.explain.drawing import contrast_html
from pages.explain.tabs import show_sheet
from pages.tour import films
from semisup_core.project.samples import SAMPLES
from semisup_core.project.tour import SAMPLE, Tour, the_tour

MULE = SAMPLES[SAMPLE].example
SUGGESTIONS = ("lemur diet", "hairball remedy", "my first saddle", "chewing cud")
MOST_CHARACTERS = 200


def few_labels(tour: Tour) -> None:
    n_labeled, answer = len(tour.training.labeled), tour.journey(MULE)[0].vote.answer
    st.title("A few labels are not enough", anchor=False)
    st.markdown(
        f"Here are {n_labeled} page titles, each labeled with its kind of animal. A classifier "
        f"learns from them, and is asked about **“{MULE}”**. No title has the word “mule”, so it "
        f"goes by “british” and answers **{tour.pair.without.classes[answer].name}**. It gets "
        f"{_accuracy(tour, 'lsi')} of {len(tour.test)} new titles right."
    )
    films.show_journey(tour, MULE, stops=slice(1))


def background(tour: Tour) -> None:
    st.title("Background text moves “mule” beside “donkey”", anchor=False)
    st.markdown(
        "Now it reads text that nobody has labeled. Latent semantic indexing (LSI) draws words "
        "together that occur together, and some passages speak of mules and donkeys in one breath. "
        f"With not one more label, accuracy goes from {_accuracy(tour, 'lsi')} to "
        f"**{_accuracy(tour, 'lsi-bg')}**. :gray[(Zelikovitz and Hirsh, 2001)]"
    )
    films.show_journey(tour, MULE)


def sulu(tour: Tour) -> None:
    st.title("SULU grows a new example from one label", anchor=False)
    st.markdown(
        "SULU starts at a labeled title and takes in its nearest neighbours, until it comes too "
        "near another class. Their average, the **centroid**, is a made-up example of the class, "
        "and a small neural network trains on it. :gray[(Towell, 1995)]"
    )
    films.show_walk(tour)


def race(tour: Tour) -> None:
    st.title("The methods race against EM", anchor=False)
    st.markdown(
        "EM is the classic way to use unlabeled text: it guesses their classes and learns from its "
        "guesses. Each method gets the same labels, and is scored on the same "
        f"{len(tour.test)} titles that it never saw. **Auto** is Semisup's own."
    )
    films.show_race(tour)


def own_words(tour: Tour) -> None:
    st.title("Try your own words", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        box = st.container(width=380)
        picked = st.pills("Or pick some", SUGGESTIONS, label_visibility="collapsed", wrap=True)
    text = box.text_input(
        "Your words",
        picked or SUGGESTIONS[0],
        MOST_CHARACTERS,
        key=f"tour-words-{picked}",
        placeholder="Type a title about an animal, and press Enter",
        label_visibility="collapsed",
        autocomplete="off",
    ).strip()
    if not text:
        st.caption("Type a few words about an animal, and press Enter.")
        return
    films.show_journey(tour, text)
    with st.expander(f"Why does “{plain(text)}” land there?"):
        show_sheet("contrast", contrast_html(tour.pair, text))


def _accuracy(tour: Tour, method: str) -> str:
    curve = tour.curves[method]
    return f"{curve[max(curve)].accuracy:.0%}"


STEPS: dict[str, tuple[str, Callable[[Tour], None]]] = {
    "labels": ("A few labels", few_labels),
    "background": ("Background", background),
    "sulu": ("SULU", sulu),
    "race": ("The race", race),
    "words": ("Your words", own_words),
}


def link_to_step(number: int, label: str) -> None:
    st.page_link(SCREENS["Tour"].path, label=label, query_params={STEP: [*STEPS][number]})


st.html(Path(__file__).with_name("style.css"))
step = st.query_params.get(STEP, "")
at = [*STEPS].index(step) if step in STEPS else 0
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="tour-steps"):
    for number, (name, _) in enumerate(STEPS.values()):
        with st.container(width="content", key=f"tour-{'here' if number == at else number}"):
            link_to_step(number, f"{number + 1} · {name}")
    st.space("stretch")
    with st.container(width="content", key="tour-next"):
        if at + 1 < len(STEPS):
            link_to_step(at + 1, "Next :material/arrow_forward:")
        else:
            wanted = st.button("Label this sample yourself", type="primary")
if at + 1 == len(STEPS) and wanted:
    with reporting_errors():
        open_sample(SAMPLE, "Label")
with st.spinner("Training the methods…"):
    tour = the_tour()
[*STEPS.values()][at][1](tour)
st.caption(
    f"{SAMPLES[SAMPLE].credit} The sample was constructed to show the mule's case, so its figures "
    "are no benchmark. To share this step, copy the page's address."
)
