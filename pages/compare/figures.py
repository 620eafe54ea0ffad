"""The screen's charts. Plotly reads HTML in its text, so class names are escaped."""

from collections.abc import Callable
from datetime import timedelta
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from semisup_core.assessment.groups import DAYS, PERIODS
from semisup_core.assessment.shares.by_group import GroupShare, GroupShares
from semisup_core.assessment.shares.overall import Share
from semisup_core.assessment.statistics.estimate import Estimate
from semisup_core.assessment.statistics.f1 import Confusion
from semisup_core.methods.table import METHODS
from semisup_core.palette import COLOURS, class_colour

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
    """A band for each group, in which each class has a line with its point and interval."""
    groups = list(dict.fromkeys(entry.group for entry in entries))
    figure = _points_by_group(entries, {group: at for at, group in enumerate(groups)}, along="y")
    for place in range(0, len(groups), 2):
        figure.add_hrect(place - 0.5, place + 0.5, fillcolor="#888888", opacity=0.07, line_width=0)
    figure.update_xaxes(
        tickformat=".0%", showgrid=True, rangemode="tozero", title="Share of the group"
    )
    figure.update_yaxes(range=[len(groups) - 0.5, -0.5], **_class_axis(groups))
    figure.update_layout(height=max(16 * len(entries) + 14 * len(groups), 200) + 110)
    return figure


def periods_figure(entries: list[GroupShare], found: GroupShares) -> go.Figure:
    """A line for each class over time, which breaks where periods have no rows."""
    per, first = found.per or "day", min(found.starts.values())
    places = {name: round((day - first).days / DAYS[per]) for name, day in found.starts.items()}
    dated = [entry for entry in entries if entry.group in places]
    figure = _points_by_group(dated, places, along="x")
    n_periods = max(places.values()) + 1
    ticks = list(range(0, n_periods, n_periods // 12 + 1))
    # A third of the way in, a day is in its period however long the months before it were.
    days = (first + timedelta((tick + 0.3) * DAYS[per]) for tick in ticks)
    figure.update_xaxes(tickvals=ticks, ticktext=[*map(PERIODS[per], days)])
    figure.update_yaxes(tickformat=".0%", rangemode="tozero", title="Share of the period")
    figure.update_layout(height=460)
    return figure


def _points_by_group(entries: list[GroupShare], places: dict[str, int], along: str) -> go.Figure:
    figure, names = go.Figure(), {entry.class_id: entry.name for entry in entries}
    across, spread = ("x", 0.8) if along == "y" else ("y", 0.3)
    for number, (class_id, name) in enumerate(names.items()):
        own = {places[entry.group]: entry for entry in entries if entry.class_id == class_id}
        aside = spread * ((number + 0.5) / len(names) - 0.5)  # So that no bar hides another.
        # A point without a share breaks the line.
        at = sorted({*own, *(place + 1 for place in own if place < max(own))})
        points = [own.get(place) for place in at]
        bars = {
            "array": [e and (e.high or e.share) - e.share for e in points],
            "arrayminus": [e and e.share - (e.low or 0) for e in points],
            "visible": entries[0].low is not None,
            "thickness": 1.2,
            "width": 2,
        }
        figure.add_scatter(
            name=_name(name),
            legendgroup=str(class_id),
            mode="markers" if along == "y" else "lines+markers",
            line_color=class_colour(class_id),
            marker={"symbol": _SYMBOLS[number % len(_SYMBOLS)], "size": 9},
            hovertext=[e and f"{_name(e.group)}, {_name(name)}: {e.share:.1%}" for e in points],
            hoverinfo="text",
            **{
                along: [place + aside for place in at],
                across: [e and e.share for e in points],
                f"error_{across}": bars,
            },
        )
        marked = {place: entry for place, entry in own.items() if entry.differs}
        figure.add_scatter(  # Past the end of its own interval, where no other class is drawn.
            legendgroup=str(class_id),
            showlegend=False,
            mode="text",
            text=[" ▲ " if entry.differs == "higher" else " ▼ " for entry in marked.values()],
            textposition="middle right" if along == "y" else "top center",
            textfont={"size": 13, "color": class_colour(class_id)},
            cliponaxis=False,
            hoverinfo="skip",
            **{
                along: [place + aside for place in marked],
                across: [entry.high for entry in marked.values()],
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
