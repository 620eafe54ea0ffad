"""The Team screen: the members, how their work is shared out, and how well they agree."""

import os
from collections.abc import Iterable
from dataclasses import astuple
from typing import Any

import pandas as pd
import streamlit as st

from pages.common.finishing import choose_level
from pages.common.messages import plain, reporting_errors, then_rerun
from pages.common.session import SCREENS, commands, member, project_with_texts, team
from pages.common.waiting import dialog, follow_changes
from semisup_core.assessment.agreement import Agreement, NoOverlapError, agreement_in, contributions
from semisup_core.assessment.trials import best_estimate
from semisup_core.labeling.queue import Mode, Overlap
from semisup_core.locations import JOIN_PATH, TEAM_VARIABLE
from semisup_core.runtime.live import Live
from semisup_core.store.log import shown_name
from semisup_core.store.members import OWNER, Member
from semisup_core.store.team import Team
from semisup_core.wording import counted

NEW_LINK = "team_new_link"
SIGN_OUT = ":material/logout:"

project = project_with_texts()


def show_members(project: Live, team: Team) -> None:
    st.subheader("Members", anchor=False)
    with st.form("invite", clear_on_submit=True), reporting_errors():
        line = st.container(horizontal=True, vertical_alignment="bottom")
        name = line.text_input("Name of a new member", autocomplete="off")
        role = line.selectbox("Role", ["Annotator", "Owner"], width=160)
        if line.form_submit_button("Make their link", type="primary"):
            secret = team.invite(member(), name, [project.uid], is_owner=role == "Owner")
            st.session_state[NEW_LINK] = " ".join(name.split()), secret
    if NEW_LINK in st.session_state:
        _show_link(*st.session_state[NEW_LINK])
    for one in team.members(member()):
        if one.name not in (OWNER.name, member().name):
            _show_member(project, team, one)
    elsewhere = "Your link stops working too. This browser stays signed in."
    if st.button("Sign out my other browsers", help=elsewhere, type="tertiary", icon=SIGN_OUT):
        team.sign_out_elsewhere(st.context.cookies[team.cookie])
        st.success(f"They are signed out. {elsewhere}", icon=":material/check:")


def _show_link(name: str, secret: str) -> None:
    with st.container(border=True):
        st.markdown(
            f"Send this link to **{plain(name)}** alone. Whoever opens it works in their name. "
            "It can't be shown again later."
        )
        st.code(f"{os.environ[TEAM_VARIABLE]}{JOIN_PATH}{secret}", language=None)
        st.button("Done", on_click=st.session_state.pop, args=(NEW_LINK, None))


def _show_member(project: Live, team: Team, one: Member) -> None:
    line = st.container(horizontal=True, vertical_alignment="center", key=f"member-{one.name}")
    with line, reporting_errors():
        st.markdown(f"**{plain(one.name)}**" + " · owner" * one.is_owner, width="stretch")
        added = one.may_open(project.uid)
        key = f"added-{one.name}-{added}"  # See "Polling" in docs/architecture.md.
        if st.toggle("In this project", added, key, disabled=one.is_owner) != added:
            team.assign(member(), one.name, project.uid, added=not added)
            st.rerun()
        if st.button("New link", f"renew-{one.name}", "Their old link and browsers stop working."):
            st.session_state[NEW_LINK] = one.name, team.renew(member(), one.name)
            st.rerun()
        if st.button("Revoke", f"revoke-{one.name}", "They leave the team. Their labels stay."):
            _confirm_revoking(team, one.name)


@dialog("Revoke this member?")
def _confirm_revoking(team: Team, name: str) -> None:
    st.markdown(
        f"**{plain(name)}** is signed out at once, and their link stops working. Their labels "
        "stay, but any that their browser has not saved yet will not arrive."
    )
    if st.button("Revoke for good", f"revoking-{name}", type="primary"):
        with then_rerun():
            team.revoke(member(), name)
            st.session_state.pop(NEW_LINK, None)


def show_overlap(project: Live) -> None:
    st.subheader("Sharing the work", anchor=False)
    overlap = Overlap.of(project.settings())
    with st.container(horizontal=True):
        percent = st.number_input(
            "Documents to label more than once, in %",
            0,
            100,
            round(100 * overlap.share),
            5,
            key=f"share-{overlap}",
        )
        n_votes = st.number_input(
            "By how many people", 2, 20, overlap.n_votes, key=f"votes-{overlap}"
        )
    if Overlap(percent / 100, n_votes) != overlap:
        with then_rerun():
            commands(project).change_settings(
                overlap_share=str(percent / 100), overlap_votes=str(n_votes)
            )
    sample = f"A random {len(overlap.rows(project.state())):,} texts are asked with no suggestion"
    st.caption(
        f"{sample} and no sight of another's answer. Of the rest, everyone gets different ones."
        if overlap.share
        else "Everyone gets different documents, so there will be no agreement to measure."
    )


def show_progress(project: Live) -> None:
    state = project.state()
    follow_changes(project, state)
    st.subheader("Progress", anchor=False)
    if done := contributions(state):
        rows = ((shown_name(one.annotator), *astuple(one)[1:]) for one in done)
        _table(
            rows, "Annotator", "Texts labeled", "Of them, by someone else too", "Skipped or unsure"
        )
        st.caption("History, on the Label screen, lists what each has labeled, skipped or noted.")
    else:
        st.caption("Nobody has labeled anything yet.")
    if n := len(set(state.corpus.rows[state.labels.disputed & state.corpus.is_example].tolist())):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**{counted(n, 'dispute')}**, where the votes are tied. A dispute trains nothing."
            )
            if st.button("Settle disputes", type="primary"):
                st.session_state.update(label_view="Queue", label_mode=Mode.DISPUTES)
                st.switch_page(SCREENS["Label"].path)


def show_agreement(project: Live) -> None:
    st.subheader("Agreement", anchor=False)
    level = choose_level(project.state(), "agreement_level")
    state = project.state().at_level(level)
    try:
        found = state.corpus.memo.get(
            ("agreement", len(state.log), level), lambda: agreement_in(state)
        )
    except NoOverlapError as error:
        st.caption(plain(str(error)))
        return
    st.markdown(found.in_words)
    _show_model(project, level)
    st.caption(
        "Alpha and kappa are 1 for full agreement and 0 for chance. From 0.8 up, labels are "
        "usually taken as reliable. Only votes given with no suggestion in sight are counted."
    )
    _show_tables(found)


@st.fragment(run_every=3)
def _show_model(project: Live, level: int | None) -> None:
    status = project.from_fit(
        ("estimate at", level), lambda fit: best_estimate(fit.at_level(level))
    )
    if estimate := status.value:
        st.markdown(f"Beside that, the model's {estimate.measure} is {estimate.in_words}.")


def _show_tables(found: Agreement) -> None:
    pairs = (
        (shown_name(p.first), shown_name(p.second), p.n, f"{p.observed:.0%}", p.kappa)
        for p in found.pairs
    )
    _table(pairs, "One", "The other", "Documents", "Same answer", "Cohen's kappa")
    by_class, mix_ups = st.columns(2, gap="large")
    with by_class:
        st.markdown("**By class**")
        _table(map(astuple, found.classes), "Class", "Votes", "Alpha")
    with mix_ups:
        st.markdown("**Classes that people mix up**")
        if found.mix_ups:
            _table(map(astuple, found.mix_ups), "One", "The other", "Documents")
        else:
            st.caption("None so far.")


def _table(rows: Iterable[tuple[Any, ...]], *columns: str) -> None:
    figure = st.column_config.NumberColumn(format="%.2f")
    config = dict.fromkeys(("Alpha", "Cohen's kappa"), figure)
    st.dataframe(
        pd.DataFrame(rows, columns=[*columns]),
        hide_index=True,
        column_config=config,
        placeholder="",
    )


with st.container(horizontal_alignment="center"), st.container(width=1000):
    st.title("Team", anchor=False)
    if members := team():
        show_members(project, members)
        show_overlap(project)
    show_progress(project)
    show_agreement(project)
