"""What the charts share. Plotly reads HTML in its text, so class names are escaped."""

from collections.abc import Callable
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

LONGEST_NAME = 28
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down")


def draw(figure: go.Figure, key: str, on_click: Callable[[], None] | None = None) -> None:
    figure.update_layout(margin={"l": 0, "r": 8, "t": 8, "b": 0}, dragmode=False)
    figure.update_xaxes(fixedrange=True, automargin=True)
    figure.update_yaxes(fixedrange=True, automargin=True)
    options: dict[str, Any] = {"key": key, "config": {"displayModeBar": False}}
    if on_click:
        options |= {"on_select": on_click, "selection_mode": "points"}
    st.plotly_chart(figure, **options)


def show_percentages(table: pd.DataFrame, key: str) -> int | None:
    """Show a table whose floats are fractions, and return the row of the cell that is chosen."""
    fractions = table.select_dtypes(float).columns
    percent = st.column_config.NumberColumn(format="%.1f%%")
    shown = st.dataframe(
        table.assign(**{name: 100 * table[name] for name in fractions}),
        hide_index=True,
        column_config=dict.fromkeys(fractions, percent),
        height="content" if len(table) <= 18 else 670,
        key=key,
        on_select="rerun",
        selection_mode="single-cell",
    )
    return next((row for row, _ in shown["selection"]["cells"] if row < len(table)), None)


def class_axis(names: list[str]) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(names))), "ticktext": [short_name(name) for name in names]}
    return {**ticks, "showgrid": False, "zeroline": False}


def short_name(name: str) -> str:
    if len(name) > LONGEST_NAME:
        # Long names tend to differ at their ends.
        name = f"{name[: LONGEST_NAME // 2]}…{name[1 - LONGEST_NAME // 2 :]}"
    return escape(name, quote=False)
