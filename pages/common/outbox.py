"""The server's end of the browser's outbox."""

from pathlib import Path
from typing import Any

import streamlit as st

from pages.common.components import UID_SCRIPT, component
from pages.common.session import library
from semisup_core.project import receipt_for

RECEIPT, SAVED_IN_BULK = "courier_receipt", "saved_in_bulk"
OUTBOX_SCRIPTS = UID_SCRIPT, Path(__file__).with_name("outbox.js")
_courier = component("courier", *OUTBOX_SCRIPTS, Path(__file__).with_name("courier.js"))


def message_from(key: str) -> dict[str, Any]:
    """What the component mounted under `key` last sent."""
    return st.session_state.get(key, {}).get("message") or {}


@st.fragment
def show_courier() -> None:
    """Deliver the pickers' labels, and any that a closed tab or a lost server left unsent."""
    message, receipt = message_from("courier"), st.session_state.get(RECEIPT)
    if receipt is None or message.get("id", receipt["id"]) != receipt["id"]:
        known = receipt["done"] if receipt else []
        receipt = st.session_state[RECEIPT] = receipt_for(library(), message)
        saved = {*receipt["done"]} - {*known, *receipt["refused"]}
        if actions := [one for one in message.get("actions", ()) if one["uid"] in saved]:
            st.session_state[SAVED_IN_BULK] = [
                one["plan"]["selected"] for one in actions if "plan" in one
            ]
            st.rerun()  # The whole screen, which shows those labels.
    _courier(key="courier", data=receipt, on_message_change=lambda: None)
