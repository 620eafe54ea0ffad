"""How much of the corpus each class makes up."""

from dataclasses import astuple
from functools import partial

import pandas as pd
import streamlit as st

from pages.common.session import link_to
from pages.common.waiting import Pieces
from pages.compare.figures import draw, shares_figure, show_percentages
from pages.compare.groups import choose_groups, show_group_shares
from semisup_core.assessment.comparing.standings import LiveStandings
from semisup_core.assessment.shares.cooccurrence import ClassPair
from semisup_core.assessment.shares.overall import Shares

MOST_IN_CHART = 25


def show_shares_by(standings: LiveStandings, pieces: Pieces, method: str) -> None:
    """Show the shares of all rows or, if the user chooses a column, of each of its groups."""
    is_split, groups = choose_groups(standings.project)
    if groups:
        show_group_shares(pieces.add(partial(standings.group_shares, method, groups)))
    elif not is_split:
        _show_shares(pieces.add(partial(standings.shares, method)).value)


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
        draw(shares_figure(shares.classes[:MOST_IN_CHART]), "compare_shares")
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
