"""The exports that a project has kept."""

from pathlib import Path
from typing import Literal

import streamlit as st

from pages.common.messages import plain
from semisup_core.project.screens import ExportScreen
from semisup_core.runtime.live import Live

SHOWN = 30


def download_button(path: Path, label: str, kind: Literal["primary", "secondary"]) -> None:
    st.download_button(
        label,
        path.read_bytes(),  # Not a callable: see "Polling" in docs/architecture.md.
        path.name,
        "application/octet-stream",
        key=f"download-{kind}-{path.name}",
        on_click="ignore",
        type=kind,
        icon=":material/download:",
    )


def show_earlier(project: Live) -> None:
    exports = ExportScreen(project).earlier()
    if not exports:
        return
    st.subheader("Your exports", anchor=False)
    st.caption(f"Kept in {plain(str(exports[0].path.parent))}")
    for export in exports[:SHOWN]:
        about = f"{export.at:%d %B %Y, %H:%M} · {_size(export.size)}"
        title = f"{plain(export.path.name)} :gray[· {about}]"
        row = st.expander(title, key=f"export-{export.path.name}", on_change="rerun")
        if row.open:  # So that listing the exports reads none of them.
            with row, st.container(horizontal=True):
                _show_actions(export.path)
    if exports[SHOWN:]:
        st.caption(f"{len(exports) - SHOWN:,} older ones are in that folder.")


def _show_actions(path: Path) -> None:
    download_button(path, "Download", "secondary")
    if st.button("Delete", f"delete-{path.name}", icon=":material/delete:"):
        _confirm_deletion(path)


@st.dialog("Delete this export?")
def _confirm_deletion(path: Path) -> None:
    st.text(path.name)
    if st.button("Delete for good", type="primary"):
        path.unlink(missing_ok=True)
        st.rerun()


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f} kB"
