"""The top of the screen: the method, what it is measured on, one figure and four questions."""

from html import escape

import streamlit as st

from pages.common.messages import plain
from pages.common.question import kind_of
from pages.common.session import link_to
from semisup_core.assessment.comparing.comparison import Score
from semisup_core.assessment.holdout import holdouts
from semisup_core.assessment.statistics.estimate import Basis, checks_needed
from semisup_core.assessment.statistics.findings import ComparisonQuestion, Finding
from semisup_core.methods.table import METHODS
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.store.state import State
from semisup_core.wording import counted

CHOSEN_BASIS = "compare_basis"
_TITLES = {
    Basis.CHECKS: "Random checks",
    Basis.TEST: "Test file",
    Basis.CROSS_VALIDATION: "Imported labels (rough)",
}


def choose_method() -> str:
    return st.selectbox(
        "Method",
        list(METHODS),
        format_func=lambda name: METHODS[name].title,
        key="compare_method",
        persist_state="session",
        width=210,
    )


def choose_basis(state: State) -> Basis | None:
    """The best that the project has, until the user chooses another."""
    found = holdouts(state)
    best = next(iter(found), None)
    bases = [each for each in Basis if each in found and each in (Basis.CHECKS, Basis.TEST, best)]
    if len(bases) < 2:
        return best
    chosen = st.session_state.get(CHOSEN_BASIS)
    current = chosen if chosen in bases else best
    basis = st.segmented_control(
        "Measured on",
        bases,
        default=current,
        format_func=_TITLES.__getitem__,
        required=True,
        key=f"{CHOSEN_BASIS}-{best}",  # See "Polling" in docs/architecture.md.
    )
    if basis != current:
        st.session_state[CHOSEN_BASIS] = basis
    return basis


def show_accuracy(project: Live, score: Score, state: State) -> None:
    estimate, basis = score.estimate, score.holdout.basis
    rough = basis == Basis.CROSS_VALIDATION
    figure, remarks = st.columns(2, gap="large", vertical_alignment="center")
    figure.html(
        f'<div class="compare-headline"><b>{"≈ " * rough}{estimate.accuracy:.0%}</b><div>'
        f"<strong>{f'Rough {estimate.measure}' if rough else estimate.title}, likely between "
        f"{estimate.low:.0%} and {estimate.high:.0%}</strong><br>"
        f"<small>{score.method.title}, from {counted(score.n_labels, 'label')}. "
        f"Measured on {estimate.rests_on}.</small></div></div>"
    )
    notes = [*kind_of(project).measure_notes, *score.caveats]
    more = checks_needed(estimate)
    if basis == Basis.CHECKS and 0 < more <= len(state.checks.population) - estimate.n:
        notes = [f"About {counted(more, 'more check')} would narrow it to ±5 points.", *notes]
    if notes:
        remarks.caption(plain(" ".join(notes)))


def show_finding(question: ComparisonQuestion, status: Status[Finding], *, has_words: bool) -> None:
    title = question if has_words else question.replace("text", "rows")
    if finding := status.value:
        answer, reason = str(finding.answer), finding.reason
    elif status.error:
        answer, reason = "No answer", str(status.error)
    else:
        answer, reason = "…", "Working it out."
    st.html(
        f'<div class="compare-finding"><span>{title}</span><b>{answer}</b>'
        f"<small>{escape(reason)}</small></div>"
    )


def show_no_basis(state: State) -> None:
    if len(state.corpus.check_order):
        st.info(
            "There is nothing to measure accuracy on yet. It comes from random checks, which the "
            "Label screen mixes in at one in five, or from a test file.",
            icon=":material/info:",
        )
        link_to("Label", "Label some checks")
    else:
        st.info(
            "There is nothing to measure accuracy on yet. Add unlabeled texts to draw random "
            "checks from, more labeled texts, or a test file.",
            icon=":material/info:",
        )
        link_to("Data", "Add texts")
