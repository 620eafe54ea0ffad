"""How right the table is, and the choice of how right it must be. Label and Results share them."""

import streamlit as st

from pages.common.messages import reporting_errors, then_rerun
from pages.common.session import SCREENS, commands, link_to
from semisup_core.labeling.finishing import Completion
from semisup_core.labeling.target import TARGETS, Target, target_of
from semisup_core.models.risk_control import percent
from semisup_core.runtime.live import Live
from semisup_core.store.state import State


def choose_level(state: State, key: str, usual: int | None = None) -> int | None:
    """Return a level of the tree, or None for the classes themselves. A flat list offers none."""
    if state.classes.depth < 2:
        return None
    levels = range(state.classes.depth)  # With None among them, the box would offer to be cleared.
    level = st.selectbox(
        "Level",
        levels,
        usual if usual in levels else 0,
        format_func=lambda level: {0: "By class", 1: "By top parent"}.get(level, "By parent"),
        key=key,
        label_visibility="collapsed",
        width=170,
        persist_state="session",
    )
    return level or None


def choose_target_level(state: State) -> int | None:
    wanted = target_of(state)
    return choose_level(state, "results_level", wanted.level if wanted else None)


def show_completion(completion: Completion | None) -> None:
    if completion is None:
        st.caption(":material/hourglass_top: Measuring the table…")
        return
    figure, words = f"{int(100 * completion.accuracy)}%", "of the table is right, by our estimate"
    if not completion.is_measured:
        figure, words = "?", "The table has too few random checks to be measured"
    st.html(
        f'<div class="semisup-headline"><b>{figure}</b><div><strong>{words}</strong><br>'
        f"<small>{completion.evidence}</small></div></div>"
    )


def choose_target(
    project: Live, completions: dict[float, Completion] | None, level: int | None
) -> float:
    """Offer the targets with the reading that each would take, and return the one in view."""
    wanted = target_of(project.state())
    share: float = st.radio(
        "How right must the table be?",
        TARGETS,
        TARGETS.index(wanted.share if wanted else 0.95),
        format_func=percent,
        captions=[_cost(completions[each]) if completions else "" for each in TARGETS],
        horizontal=True,
        key="table_target",
        persist_state="session",
    )
    if completions and completions[share].reached:
        st.success(str(completions[share]), icon=":material/check:")
        link_to("Export", "Export the table")
    elif st.button(f"Read until {share:.0%} is right", f"finish-{share}-{level}", type="primary"):
        with reporting_errors():
            commands(project).finish(Target(share, level))
            st.session_state.pop("usual_label_mode", None)
            st.switch_page(SCREENS["Label"].path)
    if wanted and st.button("Drop the target", type="tertiary"):
        with then_rerun():
            commands(project).finish(None)
    return share


def _cost(completion: Completion) -> str:
    if not completion.is_measured:
        return ""
    return "reached" if completion.reached else f"{completion.about_left} to read"
