"""The server's end of the browser's outbox."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import streamlit as st

from pages.common.components import component
from pages.common.session import library
from semisup_core.project import deliver_to_projects

OUTBOX_SCRIPT = Path(__file__).with_name("outbox.js")
_courier = component("courier", OUTBOX_SCRIPT, Path(__file__).with_name("courier.js"))


def message_from(key: str) -> dict[str, Any]:
    """What the component mounted under `key` last sent."""
    return st.session_state.get(key, {}).get("message") or {}


def receipt_for(message: dict[str, Any]) -> dict[str, Any]:
    """Save a message's actions, and say which are now on disk."""
    receipt = deliver_to_projects(library(), message.get("actions", []))
    return {"id": message.get("id"), **asdict(receipt)}


@st.fragment
def show_courier() -> None:
    """Deliver labels that were left unsent by a closed tab, a lost server or another project."""
    receipt = receipt_for(message_from("courier"))
    _courier(key="courier", data=receipt, on_message_change=lambda: None)
