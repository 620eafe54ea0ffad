"""Components made of plain JavaScript and CSS files, with no build step."""

from pathlib import Path

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

UID_SCRIPT = Path(__file__).with_name("uid.js")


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
