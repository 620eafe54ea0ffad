"""The charts of class shares."""

from datetime import timedelta

import plotly.graph_objects as go

from pages.common.charts import SYMBOLS, class_axis, short_name
from semisup_core.assessment.groups import DAYS, PERIODS
from semisup_core.assessment.shares.by_group import GroupShare, GroupShares
from semisup_core.assessment.shares.overall import Share


def shares_figure(shares: list[Share]) -> go.Figure:
    figure = go.Figure()
    places = list(range(len(shares)))
    figure.add_bar(
        x=[entry.share for entry in shares],
        y=places,
        orientation="h",
        marker_color=[entry.colour for entry in shares],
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
    figure.update_yaxes(autorange="reversed", **class_axis([entry.name for entry in shares]))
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
    figure.update_yaxes(range=[len(groups) - 0.5, -0.5], **class_axis(groups))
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
        colour = next(iter(own.values())).colour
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
            name=short_name(name),
            legendgroup=str(class_id),
            mode="markers" if along == "y" else "lines+markers",
            line_color=colour,
            marker={"symbol": SYMBOLS[number % len(SYMBOLS)], "size": 9},
            hovertext=[
                e and f"{short_name(e.group)}, {short_name(name)}: {e.share:.1%}" for e in points
            ],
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
            textfont={"size": 13, "color": colour},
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
