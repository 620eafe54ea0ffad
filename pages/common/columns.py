"""What screens share about the columns beside the text: their dates, and the filter."""

from collections.abc import Sequence

import streamlit as st

from pages.common.messages import plain, reporting_errors
from pages.common.session import commands, member
from semisup_core.assessment.groups import Groups
from semisup_core.errors import SemisupError
from semisup_core.files.columns.dates import AmbiguousDatesError
from semisup_core.labeling.filters import NO_FILTER, Filter
from semisup_core.project.screens import SideColumns
from semisup_core.runtime.live import Live

FILTER = "column_filter"
MOST_OFFERED = 2000


def groups_or_question(
    project: Live, column: str, key: str, per: str | None = None
) -> Groups | None:
    """Return a column's groups. If its dates can be read two ways, ask, and keep the answer."""
    try:
        return SideColumns(project).groups(column, per)
    except AmbiguousDatesError as question:
        st.markdown(f"In **{plain(column)}**, which day is **{plain(question.cell)}**?")
        if not member().is_owner:
            st.caption("The project's owner has yet to say.")
            return None
        with st.container(horizontal=True):
            for reading, day_first in zip(question.readings, (True, False), strict=True):
                st.button(
                    reading,
                    f"{key}-{column}-{day_first}",
                    on_click=read_dates_so,
                    args=(project, column, day_first),
                )
    return None


def read_dates_so(project: Live, column: str, day_first: bool | None) -> None:
    with reporting_errors():
        commands(project).read_dates(column, day_first)


def current_filter(project: Live) -> Filter:
    """Return the tab's filter, which holds on every screen until its values are gone."""
    chosen: Filter = st.session_state.get(FILTER, NO_FILTER)
    try:
        SideColumns(project).passing(chosen, project.state().corpus)
    except SemisupError:
        chosen = st.session_state[FILTER] = NO_FILTER
    return chosen


def clear_filter() -> None:
    st.session_state[FILTER] = NO_FILTER


def choose_filter(project: Live, *, for_cards: bool = False, filters: bool = True) -> Filter:
    """Offer the filter, and the card's columns, in a project that has columns to choose from."""
    for_cards &= member().is_owner
    if not (columns := SideColumns(project).names()) or not (for_cards or filters):
        return NO_FILTER
    chosen = current_filter(project) if filters else NO_FILTER
    menu = st.popover(  # Any change to its look would close it, so a caption tells of the filter.
        "Columns" if for_cards else "Filter",
        icon=":material/filter_alt:",
        key="columns_menu",
        on_change="rerun",
    )
    if menu.open:
        with menu, st.container(width=340):
            if for_cards:
                _choose_card_columns(project, columns)
            if filters:
                _choose_values(project, columns, chosen)
    return chosen


def describe_filter(chosen: Filter, consequence: str = "") -> None:
    if chosen:
        st.caption(f":material/filter_alt: Only texts whose {plain(str(chosen))}. {consequence}")


def _choose_card_columns(project: Live, columns: Sequence[str]) -> None:
    def save() -> None:
        with reporting_errors():
            commands(project).show_on_card(st.session_state["card_columns"])

    shown = [each for each in project.settings().on_card if each in columns]
    st.multiselect(
        "Show on the card",
        columns,
        shown,
        key="card_columns",
        on_change=save,
        placeholder="Only the text",
    )


def _choose_values(project: Live, columns: list[str], chosen: Filter) -> None:
    def save(key: str | None) -> None:
        values = key and st.session_state[key]
        st.session_state[FILTER] = Filter.of({column: values}) if column and values else NO_FILTER

    was, values = chosen.wanted[0] if chosen else (None, ())
    column = st.selectbox(
        "Filter by",
        columns,
        columns.index(was) if was in columns else None,
        key="filter_column",
        on_change=save,
        args=(None,),
        placeholder="No filter",
    )
    if column and (groups := groups_or_question(project, column, "filter_dates")):
        key = f"filter_values-{column}"
        st.multiselect(
            "Keep",
            dict.fromkeys([*groups.names[:MOST_OFFERED], *values]),
            values,
            key=key,
            on_change=save,
            args=(key,),
            placeholder="Every value",
            accept_new_options=len(groups.names) > MOST_OFFERED,
        )
