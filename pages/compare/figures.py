"""The learning curves and the confusion matrix."""

import numpy as np
import plotly.graph_objects as go

from pages.common.charts import SYMBOLS, class_axis, short_name
from semisup_core.assessment.statistics.estimate import Estimate
from semisup_core.assessment.statistics.f1 import Confusion
from semisup_core.methods.table import METHODS
from semisup_core.palette import COLOURS

# Translucent, so that they suit both themes: mistakes, nothing, right answers.
_CELL_COLOURS = [
    (0, "rgba(213, 94, 0, 0.65)"),
    (0.5, "rgba(213, 94, 0, 0.04)"),
    (0.5, "rgba(0, 114, 178, 0.04)"),
    (1, "rgba(0, 114, 178, 0.5)"),
]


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
            marker={"symbol": SYMBOLS[index % len(SYMBOLS)], "size": 8},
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
            f"{short_name(names[true])}, taken for {short_name(names[taken])}"
            for true, taken in cells
        ],
        hoverinfo="text",
    )
    if chosen in cells:
        y, x = (class_ids.index(class_id) for class_id in chosen)
        corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
        figure.add_shape(type="rect", line={"color": COLOURS[0], "width": 3}, **corners)
    axis = class_axis([names[class_id] for class_id in class_ids])
    figure.update_xaxes(title="Taken for", range=[-0.5, len(counts) - 0.5], **axis)
    figure.update_yaxes(title="True class", range=[len(counts) - 0.5, -0.5], **axis)
    figure.update_layout(height=max(440, 40 * len(counts)), showlegend=False)
    return figure
