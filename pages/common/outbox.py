"""The server's end of the browser's outbox."""

from pathlib import Path
from typing import Any

import streamlit as st

from pages.common.components import UID_SCRIPT, component
from pages.common.session import library
from semisup_core.project import receipt_for

OUTBOX_SCRIPTS = UID_SCRIPT, Path(__file__).with_name("outbox.js")
_courier = component("courier", *OUTBOX_SCRIPTS, Path(__file__).with_name("courier.js"))


def message_from(key: str) -> dict[str, Any]:
    """What the component mounted under `key` last sent."""
    return st.session_state.get(key, {}).get("message") or {}


@st.fragment
def show_courier() -> None:
    """Deliver labels that were left unsent by a closed tab, a lost server or another project."""
    receipt = receipt_for(library(), message_from("courier"))
    _courier(key="courier", data=receipt, on_message_change=lambda: None)
