"""The top of the screen: one figure, and four questions in plain words."""

from html import escape

import streamlit as st

from pages.common.messages import plain
from pages.common.session import link_to
from semisup_core.assessment import Basis, Finding, Question, Score, checks_needed
from semisup_core.project import State, Status
from semisup_core.wording import counted


def show_accuracy(score: Score, state: State) -> None:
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
    notes = score.caveats
    if state.multi_label:
        notes = [
            "Micro-F1 counts both the classes that are missed and those given wrongly.",
            *notes,
        ]
    more = checks_needed(estimate)
    if basis == Basis.CHECKS and 0 < more <= len(state.checks.population) - estimate.n:
        notes = [f"About {counted(more, 'more check')} would narrow it to ±5 points.", *notes]
    if notes:
        remarks.caption(plain(" ".join(notes)))


def show_finding(question: Question, status: Status[Finding], *, has_words: bool) -> None:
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
