"""Which method the screen is about, and what it is measured on."""

import streamlit as st

from semisup_core.assessment import Basis, holdouts
from semisup_core.project import METHODS, State

CHOSEN_BASIS = "compare_basis"
_TITLES = {
    Basis.CHECKS: "Random checks",
    Basis.TEST: "Test file",
    Basis.CROSS_VALIDATION: "Imported labels (rough)",
}


def choose_method() -> str:
    return st.selectbox(
        "Method",
        list(METHODS),
        format_func=lambda name: METHODS[name].title,
        key="compare_method",
        persist_state="session",
        width=210,
    )


def choose_basis(state: State) -> Basis | None:
    """The best that the project has, until the user chooses another."""
    found = holdouts(state)
    best = next(iter(found), None)
    bases = [each for each in Basis if each in found and each in (Basis.CHECKS, Basis.TEST, best)]
    if len(bases) < 2:
        return best
    chosen = st.session_state.get(CHOSEN_BASIS)
    current = chosen if chosen in bases else best
    basis = st.segmented_control(
        "Measured on",
        bases,
        default=current,
        format_func=_TITLES.__getitem__,
        required=True,
        key=f"{CHOSEN_BASIS}-{best}",  # See "Polling" in docs/architecture.md.
    )
    if basis != current:
        st.session_state[CHOSEN_BASIS] = basis
    return basis
