"""The methods side by side, and their learning curves."""

from html import escape

import streamlit as st

from pages.compare.figures import curves_figure, draw
from semisup_core.assessment.comparing.comparison import RIVALS, Score
from semisup_core.assessment.comparing.standings import ALWAYS_LIVE
from semisup_core.assessment.statistics.differences import Difference, Verdict, signed
from semisup_core.assessment.statistics.estimate import Basis, Estimate
from semisup_core.methods.table import METHODS, Method
from semisup_core.runtime.background import Status

_HEADINGS = (
    "<th>Method</th><th colspan='2'>{measure}</th>"
    "<th title='The mean of the F1 scores of the classes, so rare classes count as much as any'>"
    "Macro-F1</th>" + "".join(f"<th>Against {METHODS[rival].title}</th>" for rival in RIVALS)
)
_MARKS = {Verdict.BETTER: "▲ ", Verdict.WORSE: "▼ "}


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
