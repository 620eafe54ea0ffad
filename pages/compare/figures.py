"""The screen's charts. Plotly reads HTML in its text, so class names are escaped."""

from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from semisup_core.assessment import NO_DATE, Confusion, Estimate, GroupShare, Share
from semisup_core.palette import COLOURS, class_colour
from semisup_core.project import METHODS

LONGEST_NAME = 28
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down")
# Translucent, so that they suit both themes: mistakes, nothing, right answers.
_CELL_COLOURS = [
    (0, "rgba(213, 94, 0, 0.65)"),
    (0.5, "rgba(213, 94, 0, 0.04)"),
    (0.5, "rgba(0, 114, 178, 0.04)"),
    (1, "rgba(0, 114, 178, 0.5)"),
]


def draw(figure: go.Figure, key: str, on_click: Callable[[], None] | None = None) -> None:
    figure.update_layout(margin={"l": 0, "r": 8, "t": 8, "b": 0}, dragmode=False)
    figure.update_xaxes(fixedrange=True, automargin=True)
    figure.update_yaxes(fixedrange=True, automargin=True)
    options: dict[str, Any] = {"key": key, "config": {"displayModeBar": False}}
    if on_click:
        options |= {"on_select": on_click, "selection_mode": "points"}
    st.plotly_chart(figure, **options)


def show_percentages(table: pd.DataFrame) -> None:
    """Show a table whose floats are fractions."""
    fractions = table.select_dtypes(float).columns
    percent = st.column_config.NumberColumn(format="%.1f%%")
    st.dataframe(
        table.assign(**{name: 100 * table[name] for name in fractions}),
        hide_index=True,
        column_config=dict.fromkeys(fractions, percent),
        height="content" if len(table) <= 18 else 670,
    )


def curves_figure(curves: dict[str, dict[int, Estimate]]) -> go.Figure:
    """The first curve has its interval shaded."""
    figure = go.Figure()
    for name, curve in curves.items():
        index = list(METHODS).index(name)
        counts, colour = list(curve), COLOURS[index % len(COLOURS)]
        lows, highs = [at.low for at in curve.values()], [at.high for at in curve.values()]
        if not figure.data:
            figure.add_scatter(
                x=counts + counts[::-1],
                y=lows + highs[::-1],
                mode="none",
                fill="toself",
                fillcolor=colour,
                opacity=0.15,
                hoverinfo="skip",
                showlegend=False,
            )
        figure.add_scatter(
            x=counts,
            y=[at.accuracy for at in curve.values()],
            name=METHODS[name].title,
            mode="lines+markers",
            line_color=colour,
            marker={"symbol": _SYMBOLS[index % len(_SYMBOLS)], "size": 8},
            customdata=list(zip(lows, highs, strict=True)),
            hovertemplate="%{x:,} labels: %{y:.1%} (%{customdata[0]:.0%} to %{customdata[1]:.0%})",
        )
    ticks = sorted(next(iter(curves.values()), {}))
    if len(ticks) > 1 and ticks[-1] < 1.4 * ticks[-2]:
        del ticks[-2]  # Or their labels would overlap.
    figure.update_xaxes(type="log", title="Labels spent", tickvals=ticks, tickformat=",d")
    figure.update_yaxes(tickformat=".0%", range=[0, 1.02])
    figure.update_layout(height=380, showlegend=True, legend={"orientation": "h", "y": 1.1})
    return figure


def confusion_figure(
    confusion: Confusion, names: dict[int, str], chosen: tuple[int, int]
) -> go.Figure:
    counts, class_ids = confusion.counts, confusion.class_ids.tolist()
    right = np.eye(len(counts), dtype=bool)
    # Mistakes have a scale of their own, or the diagonal would outshine them.
    shades = np.where(
        right, counts / max(counts.max(), 1), -counts / max(counts[~right].max(initial=0), 3)
    )
    figure = go.Figure()
    figure.add_heatmap(
        z=np.where(counts > 0, shades, 0).tolist(),
        zmin=-1,
        zmax=1,
        colorscale=_CELL_COLOURS,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    # A heatmap can't be clicked, so unseen markers lie over it.
    rows, columns = np.nonzero(counts)
    cells = [(class_ids[row], class_ids[column]) for row, column in zip(rows, columns, strict=True)]
    figure.add_scatter(
        x=columns.tolist(),
        y=rows.tolist(),
        mode="markers+text",
        text=[f"{count:,}" for count in counts[rows, columns]],
        textfont_size=14,
        marker={"symbol": "square", "size": 380 / len(counts), "color": "rgba(0, 0, 0, 0)"},
        customdata=cells,
        hovertext=[
            f"{_name(names[true])}, taken for {_name(names[taken])}" for true, taken in cells
        ],
        hoverinfo="text",
    )
    if chosen in cells:
        y, x = (class_ids.index(class_id) for class_id in chosen)
        corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        figure.add_shape(type="rect", line={"color": COLOURS[0], "width": 3}, **corners)
    axis = _class_axis([names[class_id] for class_id in class_ids])
    figure.update_xaxes(title="Taken for", range=[-0.5, len(counts) - 0.5], **axis)
    figure.update_yaxes(title="True class", range=[len(counts) - 0.5, -0.5], **axis)
    figure.update_layout(height=max(440, 40 * len(counts)), showlegend=False)
    return figure


def shares_figure(shares: list[Share]) -> go.Figure:
    figure = go.Figure()
    places = list(range(len(shares)))
    figure.add_bar(
        x=[entry.share for entry in shares],
        y=places,
        orientation="h",
        marker_color=[class_colour(entry.class_id) for entry in shares],
        marker_opacity=0.55,
        error_x={
            "array": [entry.high and entry.high - entry.share for entry in shares],
            "arrayminus": [entry.share - (entry.low or 0) for entry in shares],
            "visible": shares[0].low is not None,
            "color": "#777777",
        },
        hovertemplate="%{x:.1%}<extra></extra>",
    )
    figure.update_xaxes(tickformat=".0%", showgrid=True, title="Share of all rows")
    figure.update_yaxes(autorange="reversed", **_class_axis([entry.name for entry in shares]))
    figure.update_layout(height=max(24 * len(shares), 200) + 70)
    return figure


def groups_figure(entries: list[GroupShare]) -> go.Figure:
    """A line for each group, on which each class has a point with its interval."""
    groups = list(dict.fromkeys(entry.group for entry in entries))
    figure = _points_by_group(entries, groups, along="y")
    for place in range(0, len(groups), 2):
        figure.add_hrect(place - 0.5, place + 0.5, fillcolor="#888888", opacity=0.07, line_width=0)
    figure.update_xaxes(
        tickformat=".0%", showgrid=True, rangemode="tozero", title="Share of the group"
    )
    figure.update_yaxes(range=[len(groups) - 0.5, -0.5], **_class_axis(groups))
    figure.update_layout(height=max(16 * len(entries) + 14 * len(groups), 200) + 110)
    return figure


def periods_figure(entries: list[GroupShare]) -> go.Figure:
    """A line for each class, through the periods that have rows."""
    dated = [entry for entry in entries if entry.group != NO_DATE]
    periods = list(dict.fromkeys(entry.group for entry in dated))
    figure = _points_by_group(dated, periods, along="x")
    step = len(periods) // 12 + 1
    figure.update_xaxes(tickvals=list(range(len(periods)))[::step], ticktext=periods[::step])
    figure.update_yaxes(tickformat=".0%", rangemode="tozero", title="Share of the period")
    figure.update_layout(height=460)
    return figure


def _points_by_group(entries: list[GroupShare], groups: list[str], along: str) -> go.Figure:
    figure, places = go.Figure(), {group: place for place, group in enumerate(groups)}
    names = {entry.class_id: entry.name for entry in entries}
    across, spread = ("x", 0.8) if along == "y" else ("y", 0.3)
    for number, (class_id, name) in enumerate(names.items()):
        own = [entry for entry in entries if entry.class_id == class_id]
        aside = spread * ((number + 0.5) / len(names) - 0.5)  # So that no bar hides another.
        bars = {
            "array": [(entry.high or entry.share) - entry.share for entry in own],
            "arrayminus": [entry.share - (entry.low or 0) for entry in own],
            "visible": own[0].low is not None,
            "thickness": 1.2,
            "width": 2,
        }
        figure.add_scatter(
            name=_name(name),
            mode="markers+text" if along == "y" else "lines+markers+text",
            line_color=class_colour(class_id),
            marker={"symbol": _SYMBOLS[number % len(_SYMBOLS)], "size": 9},
            text=[{"higher": "▲", "lower": "▼", None: ""}[entry.differs] for entry in own],
            textposition="top right",
            textfont_size=15,
            hovertext=[f"{_name(e.group)}, {_name(name)}: {e.share:.1%}" for e in own],
            hoverinfo="text",
            **{
                along: [places[entry.group] + aside for entry in own],
                across: [entry.share for entry in own],
                f"error_{across}": bars,
            },
        )
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    figure.update_layout(showlegend=True, legend=legend)
    return figure


def _class_axis(names: list[str]) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(names))), "ticktext": [_name(name) for name in names]}
    return {**ticks, "showgrid": False, "zeroline": False}


def _name(name: str) -> str:
    if len(name) > LONGEST_NAME:
        # Long names tend to differ at their ends.
        name = f"{name[: LONGEST_NAME // 2]}…{name[1 - LONGEST_NAME // 2 :]}"
    return escape(name, quote=False)
