"""How much of the corpus each class makes up: in all, in each group of a column, or over time."""

from dataclasses import astuple
from functools import partial

import pandas as pd
import streamlit as st

from pages.common.charts import draw, show_percentages
from pages.common.columns import groups_or_question, read_dates_so
from pages.common.messages import plain, then_rerun
from pages.common.session import commands, link_to
from pages.common.waiting import Pieces
from pages.results.figures import groups_figure, periods_figure, shares_figure
from pages.results.texts import show_texts
from semisup_core.assessment.groups import PERIODS
from semisup_core.assessment.shares.by_group import GroupShare, GroupShares
from semisup_core.assessment.shares.overall import ClassPair, Share, Shares
from semisup_core.project.screens import ResultsScreen, SideColumns
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live

MOST_IN_CHART = 25

ALL_ROWS = "All rows together"
USUAL_CLASSES, MOST_CLASSES, MOST_GROUPS = 4, 8, 25
MARKS = {"higher": "▲ higher", "lower": "▼ lower", None: ""}


def show_shares_by(project: Live, pieces: Pieces, level: int | None) -> None:
    """Show the shares of all rows or, if the user chooses a column, of each of its groups."""
    screen, controls = (
        ResultsScreen(project),
        st.container(horizontal=True, vertical_alignment="center"),
    )
    with controls:
        by, per, is_settled = choose_groups(project)
        _choose_weights(project)
    if not is_settled:
        return
    status: Status[Shares | GroupShares] = pieces.add(
        partial(screen.group_shares, by, per, level) if by else partial(screen.shares, level)
    )
    if status.error:
        st.warning(plain(str(status.error)), icon=":material/warning:")
    elif status.value is None:
        # As tall as what is coming, so that the page keeps its place.
        st.container(height=600 if by else 300, border=False).caption(
            ":material/hourglass_top: Counting…"
        )
    else:
        found = status.value
        chosen = (
            _show_group_shares(found) if isinstance(found, GroupShares) else _show_shares(found)
        )
        if chosen and (fit := project.fit("auto").value):
            show_texts(project, fit.at_level(level), chosen, by, per)
        else:
            st.caption("Click a row of the table to read its texts, and to pin quotes.")


def _choose_weights(project: Live) -> None:
    if not (columns := SideColumns(project).numeric()):
        return
    settings = project.settings()
    with st.popover("Weights", icon=":material/balance:", type="tertiary"):
        key = f"{settings.weight}-{settings.sampling}"  # So that another tab's change is shown.
        options = ["", *columns]
        chosen = st.selectbox(
            "Weigh the rows by",
            options,
            options.index(settings.weight) if settings.weight in columns else 0,
            lambda column: column or "Nothing",
            key=f"weight-{key}",
        )
        weight = chosen or None
        title = "Let the intervals also cover the sampling of respondents"
        sampling = "yes" if st.checkbox(title, bool(settings.sampling), f"sampling-{key}") else None
    if (weight, sampling) != (settings.weight, settings.sampling):
        with then_rerun():
            commands(project).change_settings(weight=weight, sampling=sampling)


def _show_shares(shares: Shares) -> Share | None:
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
        row = show_percentages(table, "shares_table")
    if shares.pairs is not None:
        _show_pairs(shares.pairs)
    return None if row is None else shares.classes[row]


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


def choose_groups(project: Live) -> tuple[str | None, str | None, bool]:
    """Return the column or question to split by, any period, and whether nothing is left to ask."""
    questions = [one.state().question.name for one in project.in_use() if one is not project]
    if not (names := [*dict.fromkeys([*questions, *SideColumns(project).names()])]):
        return None, None, True
    by = st.selectbox(
        "Shares by",
        ["", *names],
        format_func=lambda name: f"By {name}" if name else ALL_ROWS,
        key="shares_by",
        label_visibility="collapsed",
        width=240,
        persist_state="session",
    )
    if not by or by in questions:
        return by or None, None, True
    groups = groups_or_question(project, by, "shares_dates")
    if not (groups and groups.per):
        return by, None, groups is not None
    per = st.segmented_control(
        "Period",
        list(PERIODS),
        default=groups.per,
        format_func=str.capitalize,
        required=True,
        key=f"shares_per-{by}",
        label_visibility="collapsed",
        persist_state="session",
    )
    if (day_first := project.settings().date_orders.get(by)) is not None:
        st.button(
            f"Read with the {'day' if day_first else 'month'} first. Change",
            on_click=read_dates_so,
            args=(project, by, None),
            type="tertiary",
        )
    return by, per, True


def _show_group_shares(found: GroupShares) -> GroupShare | None:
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
        row = show_percentages(table, f"shares_table-{found.title}")
    return None if row is None else found.entries[row]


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
