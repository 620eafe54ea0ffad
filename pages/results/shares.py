"""How much of the corpus each class makes up: in all, in each group of a column, or over time."""

from dataclasses import astuple
from functools import partial

import pandas as pd
import streamlit as st

from pages.common.charts import draw, show_percentages
from pages.common.columns import groups_or_question, read_dates_so
from pages.common.messages import plain
from pages.common.session import link_to
from pages.common.waiting import Pieces
from pages.results.figures import groups_figure, periods_figure, shares_figure
from semisup_core.assessment.groups import PERIODS, Groups
from semisup_core.assessment.shares.by_group import GroupShares
from semisup_core.assessment.shares.overall import ClassPair, Shares
from semisup_core.project.screens import ResultsScreen, SideColumns
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live

MOST_IN_CHART = 25

ALL_ROWS = "All rows together"
USUAL_CLASSES, MOST_CLASSES, MOST_GROUPS = 4, 8, 25
MARKS = {"higher": "▲ higher", "lower": "▼ lower", None: ""}


def show_shares_by(project: Live, pieces: Pieces, level: int | None) -> None:
    """Show the shares of all rows or, if the user chooses a column, of each of its groups."""
    is_split, groups = choose_groups(project)
    if groups:
        show_group_shares(pieces.add(partial(ResultsScreen(project).group_shares, groups, level)))
    elif not is_split:
        _show_shares(pieces.add(partial(ResultsScreen(project).shares, level)).value)


def _show_shares(shares: Shares | None) -> None:
    if shares is None:
        st.caption(":material/hourglass_top: Counting…")
        return
    if shares.corrected:
        st.caption(shares.caption)
    else:
        st.warning(shares.caption, icon=":material/warning:")
        link_to("Label", "Label some checks")
    chart, numbers = st.columns(2, gap="large")
    with chart:
        draw(shares_figure(shares.classes[:MOST_IN_CHART]), "results_shares")
        if len(shares.classes) > MOST_IN_CHART:
            st.caption(f"The {MOST_IN_CHART} largest classes. The table has them all.")
    table = pd.DataFrame(
        {
            "Class": entry.name,
            "Share": entry.share,
            "From": entry.low,
            "To": entry.high,
            "Uncorrected": entry.predicted,
            "Rows labeled": entry.n_known,
        }
        for entry in shares.classes
    )
    if not shares.corrected:
        table = table.drop(columns=["From", "To", "Uncorrected"])
    with numbers:
        show_percentages(table)
    if shares.pairs is not None:
        _show_pairs(shares.pairs)


def _show_pairs(pairs: list[ClassPair]) -> None:
    st.markdown("**Classes that occur together**")
    if not pairs:
        st.caption("No row has two classes so far.")
        return
    st.caption("Counted from the labels and, for the other rows, the predictions. Not corrected.")
    columns = ["One class", "The other", "Rows", "Of them labeled", "Times as often as by chance"]
    st.dataframe(
        pd.DataFrame(map(astuple, pairs), columns=columns),
        hide_index=True,
        column_config={columns[-1]: st.column_config.NumberColumn(format="%.1f")},
    )


def choose_groups(project: Live) -> tuple[bool, Groups | None]:
    """Return whether the shares are to be split, and by what, unless a question is still open."""
    if not (columns := SideColumns(project).names()):
        return False, None
    controls = st.container(horizontal=True, vertical_alignment="center")
    column = controls.selectbox(
        "Shares by",
        [None, *columns],
        format_func=lambda column: ALL_ROWS if column is None else f"By {column}",
        key="shares_by",
        label_visibility="collapsed",
        width=240,
        persist_state="session",
    )
    if column is None:
        return False, None
    groups = groups_or_question(project, column, "shares_dates")
    if groups and groups.per:
        per = controls.segmented_control(
            "Period",
            list(PERIODS),
            default=groups.per,
            format_func=str.capitalize,
            required=True,
            key=f"shares_per-{column}",
            label_visibility="collapsed",
            persist_state="session",
        )
        if (day_first := project.settings().date_orders.get(column)) is not None:
            controls.button(
                f"Read with the {'day' if day_first else 'month'} first. Change",
                on_click=read_dates_so,
                args=(project, column, None),
                type="tertiary",
            )
        groups = groups_or_question(project, column, "shares_dates", per)
    return True, groups


def show_group_shares(status: Status[GroupShares]) -> None:
    if status.error:
        st.warning(plain(str(status.error)), icon=":material/warning:")
        return
    if (found := status.value) is None:
        # As tall as what is coming, so that the page keeps its place.
        st.container(height=600, border=False).caption(":material/hourglass_top: Counting…")
        return
    if found.overall.corrected:
        st.caption(f"{found.caption} {found.overall.method}")
    else:
        st.warning(f"{found.overall.method} {found.caption}", icon=":material/warning:")
        link_to("Label", "Label some checks")
    chart, numbers = st.columns(2, gap="large")
    with chart:
        _show_chart(found)
    table = pd.DataFrame(
        {
            "Period" if found.per else "Group": entry.group,
            "Class": entry.name,
            "Share": entry.share,
            "From": entry.low,
            "To": entry.high,
            "Beside the rest": MARKS[entry.differs],
            "Of rows": entry.n_rows,
        }
        for entry in found.entries
    )
    if not found.overall.corrected:
        table = table.drop(columns=["From", "To", "Beside the rest"])
    with numbers:
        show_percentages(table)


def _show_chart(found: GroupShares) -> None:
    names = [entry.name for entry in found.overall.classes]
    if len(names) > USUAL_CLASSES:
        names = st.multiselect(
            "Classes in the chart",
            sorted(names),
            names[:USUAL_CLASSES],
            max_selections=MOST_CLASSES,
            key="shares_classes",
            label_visibility="collapsed",
        )
    groups = list(dict.fromkeys(entry.group for entry in found.entries))
    shown = set(groups if found.per else groups[:MOST_GROUPS])
    entries = [entry for entry in found.entries if entry.name in names and entry.group in shown]
    draw(periods_figure(entries, found) if found.per else groups_figure(entries), "results_groups")
    if len(shown) < len(groups):
        st.caption(f"The first {MOST_GROUPS} groups. The table has them all.")
