"""The methods' figures: the one on top with its four questions, and then all side by side."""

from html import escape

import streamlit as st

from pages.common.charts import draw
from pages.common.messages import plain
from pages.common.question import kind_of
from pages.common.session import link_to
from pages.compare.figures import curves_figure
from semisup_core.assessment.comparing.comparison import RIVALS, Score
from semisup_core.assessment.comparing.questions import ComparisonQuestion, Finding
from semisup_core.assessment.comparing.standings import ALWAYS_LIVE
from semisup_core.assessment.holdout import holdouts
from semisup_core.assessment.statistics.estimate import Basis, Estimate, checks_needed
from semisup_core.assessment.statistics.intervals import Difference, Verdict, signed
from semisup_core.methods.table import METHODS, Method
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

_HEADINGS = (
    "<th>Method</th><th colspan='2'>{measure}</th>"
    "<th title='The mean of the F1 scores of the classes, so rare classes count as much as any'>"
    "Macro-F1</th>" + "".join(f"<th>Against {METHODS[rival].title}</th>" for rival in RIVALS)
)
_MARKS = {Verdict.BETTER: "▲ ", Verdict.WORSE: "▼ "}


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
        f'<div class="semisup-headline"><b>{"≈ " * rough}{estimate.accuracy:.0%}</b><div>'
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


def show_table(
    methods: dict[str, Method], scores: dict[str, Status[Score]], chosen: str, measure: str
) -> None:
    newest = scores[ALWAYS_LIVE[0]].value
    rows = "".join(
        _row(methods[name], status, name == chosen, newest) for name, status in scores.items()
    )
    headings = _HEADINGS.format(measure=measure)
    st.html(f'<table class="compare-table"><tr>{headings}</tr>{rows}</table>')
    st.caption(
        "Under each figure is its 95% interval. Differences are in points, on the same "
        "documents; ▲ and ▼ mark those too large to be chance."
    )


def _row(method: Method, status: Status[Score], chosen: bool, newest: Score | None) -> str:
    score = status.value
    remark = method.summary
    if score is None:
        cells = f'<td colspan="5"><small>{escape(str(status.error or "Training…"))}</small></td>'
    else:
        estimate, f1 = score.estimate, score.outcome.macro_f1
        cells = (
            _rate(estimate.accuracy, estimate.low, estimate.high)
            + _bar(estimate)
            + _rate(f1.value, f1.low, f1.high)
            + "".join(_lead(score.against.get(rival)) for rival in RIVALS)
        )
        if status.behind and newest and newest.n_labels != score.n_labels:
            remark = f"As it was at {score.n_labels:,} labels. {remark}"
    return (
        f'<tr class="{"chosen" * chosen}"><th scope="row">{method.title}<small>{remark}</small>'
        f"</th>{cells}</tr>"
    )


def _rate(value: float, low: float, high: float) -> str:
    return f"<td>{value:.1%}<small>{100 * low:.0f} to {100 * high:.0f}</small></td>"


def _bar(estimate: Estimate) -> str:
    ends = (
        f"--low: {estimate.low:.1%}; --value: {estimate.accuracy:.1%}; --high: {estimate.high:.1%}"
    )
    return f'<td><div class="compare-bar" style="{ends}"></div></td>'


def _lead(lead: Difference | None) -> str:
    if lead is None:
        return "<td></td>"
    return (
        f'<td class="{lead.verdict}">{_MARKS.get(lead.verdict, "")}{signed(lead.gain)}'
        f"<small>{signed(lead.low)} to {signed(lead.high)}</small></td>"
    )


def choose_curves(method: str, basis: Basis) -> list[str]:
    if basis == Basis.CROSS_VALIDATION:
        st.info("Learning curves need random checks or a test file.", icon=":material/info:")
        return []
    names = st.pills(
        "Curves to draw",
        list(METHODS),
        format_func=lambda name: METHODS[name].title,
        selection_mode="multi",
        default=list(dict.fromkeys([method, *RIVALS])),
        key=f"compare_curves_{method}",
        wrap=True,
    )
    return sorted(names, key=lambda name: name != method)


def show_curves(curves: dict[str, Status[dict[int, Estimate]]], measure: str) -> None:
    if curves:
        ready = {name: status.value for name, status in curves.items() if status.value}
        st.markdown(f"**{measure} as labels were added**")
        draw(curves_figure(ready), "compare_curves")
