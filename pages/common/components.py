"""Components in plain JavaScript, with no build step, and the courier of what they save."""

from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from pages.common.session import library
from semisup_core.project.delivery import receipt_for

RECEIPT, SAVED_IN_BULK = "courier_receipt", "saved_in_bulk"
OUTBOX_SCRIPT = Path(__file__).with_name("outbox.js")


def component(name: str, *files: Path, isolate_styles: bool = True) -> ComponentRenderer:
    """Files of one kind are joined in order, so a later script can use an earlier one's names."""

    def joined(suffix: str) -> str | None:
        return "\n".join(file.read_text("utf-8") for file in files if file.suffix == suffix) or None

    return st.components.v2.component(
        name,
        html=joined(".html"),
        css=joined(".css"),
        js=joined(".js"),
        isolate_styles=isolate_styles,
    )


def message_from(key: str) -> dict[str, Any]:
    """What the component mounted under `key` last sent."""
    return st.session_state.get(key, {}).get("message") or {}


_courier = component("courier", OUTBOX_SCRIPT, Path(__file__).with_name("courier.js"))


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
