"""Naming a language model's endpoint. Every screen that asks one shares what was typed."""

from collections.abc import Sequence

from streamlit.delta_generator import DeltaGenerator

from semisup_core.labeling.guessing import Endpoint
from semisup_core.locations import is_demo


def choose_endpoint(columns: Sequence[DeltaGenerator]) -> Endpoint | None:
    if is_demo():
        columns[0].caption("The demo connects to no other service. Install Semisup to use this.")
        return None
    address, name, secret = columns
    example = "http://localhost:11434/v1"
    url = address.text_input("Address", placeholder=example, key="url", persist_state="session")
    model = name.text_input("Model", key="language_model", persist_state="session")
    key = secret.text_input("Key, if it needs one", type="password", help="It is never stored.")
    is_given = url.strip() and model.strip()
    return Endpoint(url.strip(), model.strip(), key.strip() or None) if is_given else None
