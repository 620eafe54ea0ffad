"""The parts of the Explain screen."""

from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import streamlit as st

from pages.common.components import component
from pages.common.session import TEXT_TO_EXPLAIN, link_to
from pages.common.waiting import follow
from pages.explain import drawing
from pages.explain.choosing import TAB, offer_texts, sample_of
from semisup_core.documents import Document
from semisup_core.explanation.explaining import Pair, Reasons, check_text
from semisup_core.explanation.mule_cases import Cases, Outcome
from semisup_core.models.fit import Fit
from semisup_core.project.screens import ExplainScreen
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live

T = TypeVar("T")

TYPE_SOMETHING = "Type a text above and press Enter, or pick a document."
OUTCOME_TITLES: dict[Outcome, str] = {
    "better": "Put right",
    "worse": "Made wrong",
    "still wrong": "Wrong either way",
    "unknown": "No label to judge by",
}

_sheet = component(
    "explanation", Path(__file__).with_name("sheet.js"), Path(__file__).with_name("sheet.css")
)


def show_answer(project: Live, method: str, text: Document) -> Status[Fit]:
    """The method's verdict in one line. Returns how its fit stands."""
    answer, waiting = st.columns([7, 1])
    ask = partial(project.from_fit, "explained", lambda fit: fit, method, quick=method == "auto")
    with answer if ask().value is None else waiting:
        fit = follow(ask)
    if fit and text:
        check_text(text)
        with answer:
            show_sheet("answer", drawing.answer_html(fit, text, sample_of(project)))
    return Status(fit, error=ask().error)


def show_contrast(project: Live, text: str) -> None:
    if not text:
        st.caption(TYPE_SOMETHING)
    elif pair := _pair(project):
        show_sheet("contrast", _remembered(drawing.contrast_html, pair, text))
        _note_missing_background(pair)


def show_reasons(project: Live, fit: Fit | None, text: Document) -> None:
    if not text:
        st.caption(TYPE_SOMETHING)
    if not text or fit is None:
        return
    with st.spinner("Trying the text with words left out…"):
        reasons = _remembered(Reasons.of, fit, text)
    sheet, examples = st.container(), reasons.examples
    if examples.measure == "likeness" and examples.examples:
        beneath = st.columns(2)[1]
        if beneath.toggle("Weigh them, by training again without each"):
            with beneath:
                weighed = _quietly(
                    lambda: project.derive(
                        "weighed examples",
                        lambda *_: ((fit, text), reasons.weighed_examples()),
                        settings=(fit, text),
                    ),
                    is_current=lambda value: value[0] == (fit, text),
                )
            examples = weighed[1] if weighed else examples
    with sheet:
        show_sheet("reasons", drawing.reasons_html(reasons, examples))


def show_near_words(project: Live, text: str) -> None:
    if not (pair := _pair(project)):
        return
    word = st.selectbox(
        "A word of the text, or type any other",
        pair.vocabulary.background_first(text),
        accept_new_options=True,
        placeholder="Type a word",
        width=340,
    )
    if word and len(word.split()) > 1:
        st.caption("Type one word at a time.")
    elif word:
        show_sheet("near-words", drawing.near_words_html(pair, word))
        _note_missing_background(pair)


def show_cases(project: Live) -> None:
    if not (pair := _pair(project)):
        return
    if found := _quietly(ExplainScreen(project).cases):
        _show_cases(found)
        _note_missing_background(pair)


def _show_cases(found: Cases) -> None:
    counts = found.counts
    st.write(" ".join(found.summary))
    outcomes = [outcome for outcome, count in counts.items() if count]
    if not outcomes:
        return
    outcome = st.segmented_control(
        "Outcome",
        outcomes,
        default=outcomes[0],
        required=True,
        format_func=lambda outcome: f"{OUTCOME_TITLES[outcome]} ({counts[outcome]:,})",
        label_visibility="collapsed",
    )
    cases = found.cases[outcome or outcomes[0]]
    columns: dict[str, list[Any]] = {
        "Without": [case.without or "(no answer)" for case in cases],
        "With": [case.with_background or "(no answer)" for case in cases],
        **({} if outcome == "unknown" else {"Label": [case.label for case in cases]}),
        "Words that no labeled text has": [", ".join(case.new_words[:12]) for case in cases],
    }
    st.caption(
        "The answers are those of the first tab, the surest first. Click one to see it there."
    )
    if picked := offer_texts([case.text for case in cases], columns):
        st.session_state[TEXT_TO_EXPLAIN] = picked
        del st.session_state[TAB]
        st.rerun()


def _pair(project: Live) -> Pair | None:
    return _quietly(ExplainScreen(project).pair)


def _note_missing_background(pair: Pair) -> None:
    if not pair.has_background:
        has_unlabeled = len(pair.with_background.training.unlabeled) > 0
        st.caption(
            "This project has no background, so its unlabeled texts play that part."
            if has_unlabeled
            else "This project has no background and no unlabeled texts to learn more from."
        )
        link_to("Data", "Add background text")


def _quietly(
    ask: Callable[[], Status[T]], is_current: Callable[[T], bool] = lambda _: True
) -> T | None:
    """`follow`, which speaks only while there is nothing to show."""

    def ask_for_current() -> Status[T]:
        status = ask()
        return (
            status if status.value is None or is_current(status.value) else Status(step=status.step)
        )

    return follow(ask_for_current, quiet=ask_for_current().value is not None)


def _remembered(compute: Callable[..., T], *arguments: Hashable) -> T:
    """The tab's last result of `compute`, if it was for the same arguments."""
    key = f"explain-{compute.__name__}"
    if key not in st.session_state or st.session_state[key][0] != arguments:
        st.session_state[key] = arguments, compute(*arguments)
    return cast(T, st.session_state[key][1])


def show_sheet(name: str, html: str) -> None:
    _sheet(key=f"sheet-{name}", data={"html": html})
