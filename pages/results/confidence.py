"""Whether confidence means what it says, and how many rows a precision automates."""

from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from pages.common.charts import draw
from pages.common.messages import plain
from pages.common.session import choose_precision, link_to
from semisup_core.assessment.reliability import Automation, Bin
from semisup_core.palette import COLOURS, NO_CLASS


def show_confidence(automation_at: Callable[[float], Automation | None]) -> None:
    plot, choice = st.columns(2, gap="large")
    with choice:
        st.markdown("**Answer only when sure**")
        precision = choose_precision("How many of the answers must be right?")
        if (found := automation_at(precision)) is None:
            st.caption(":material/hourglass_top: Working it out…")
            return
        _show_automation(found)
    with plot:
        st.markdown("**Does confidence mean what it says?**")
        if not found.bins:
            st.info("That takes random checks or a test file.", icon=":material/info:")
            return
        draw(_reliability_figure(found.bins), "results_reliability")
        st.caption(
            "Each dot is a group of documents, with its 95% interval. On the dotted line, "
            "confidence is honest. Below it, the model is too sure."
        )


def _show_automation(found: Automation) -> None:
    if found.cut.confidence is None:
        st.info(plain(found.cut.in_words), icon=":material/info:")
        link_to("Label", "Label some checks" if found.cut.n_more else "Label more texts")
        return
    st.html(
        f'<div class="semisup-headline"><b>{found.share:.0%}</b><div><strong>of the rows '
        "would be answered</strong><br><small>The rest are left for a person.</small></div></div>"
    )
    st.caption(plain(found.cut.in_words))
    link_to("Export", "Export a model that keeps to it")


def _reliability_figure(bins: list[Bin]) -> go.Figure:
    figure = go.Figure()
    honest = {"color": NO_CLASS, "dash": "dot"}
    figure.add_scatter(x=[0, 1], y=[0, 1], mode="lines", line=honest, hoverinfo="skip")
    figure.add_scatter(
        x=[each.confidence for each in bins],
        y=[each.accuracy for each in bins],
        error_y={
            "array": [each.high - each.accuracy for each in bins],
            "arrayminus": [each.accuracy - each.low for each in bins],
            "thickness": 1,
        },
        customdata=[each.n for each in bins],
        mode="lines+markers",
        marker={"color": COLOURS[0], "size": 9},
        hovertemplate="%{customdata:,} documents: %{x:.0%} sure, %{y:.0%} right<extra></extra>",
    )
    figure.update_xaxes(title="Confidence", tickformat=".0%", range=[0, 1.02])
    figure.update_yaxes(title="Right", tickformat=".0%", range=[0, 1.02])
    figure.update_layout(height=340, showlegend=False)
    return figure
