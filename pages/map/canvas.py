"""The server's end of a map in the browser."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st
import streamlit.components.v1 as components
from plotly.offline import get_plotlyjs_version

from pages.common.components import component
from semisup_core.arrays import Floats, Ints
from semisup_core.map.scene import CHART_FILES, Scene, lassoed_rows

HELD = "map_parcels_in_browser"
# Plotly styles its charts from the page's head, which a shadow root would shut out.
_canvas = component("map", *CHART_FILES, Path(__file__).with_suffix(".js"), isolate_styles=False)


def show_canvas(
    slot: str,
    scene: Scene,
    *,
    on_open: Callable[[int], None],
    on_lasso: Callable[[Ints, str, Floats], None] | None = None,
    on_hide: Callable[[list[str]], None] | None = None,
) -> None:
    """Draw a scene. Each `slot` keeps its own zoom.

    `on_lasso` gets the rows inside, the layout's key and the outline. The browser sends only the
    outline, which stays small and also covers the documents that are not drawn. `on_hide` gets
    the names of the groups that the legend hides.
    """
    key = f"map-{slot}"
    look, parcels = scene.parts()
    held = st.session_state.get(HELD, ())

    def event(name: str) -> Any:
        found = st.session_state[key].get(name)
        return found if found and found["layout"] == scene.layout.key else None

    def opened() -> None:
        if found := event("open"):
            on_open(found["row"])

    def lassoed() -> None:
        if on_lasso and (found := event("lasso")):
            outline = np.array(found["outline"], float)
            rows = lassoed_rows(scene.layout.places[: scene.space.n_examples], outline)
            on_lasso(rows, scene.layout.key, outline)

    def hid() -> None:
        if on_hide and (found := st.session_state[key].get("hide")):
            on_hide(found["groups"])

    def holding() -> None:
        if found := st.session_state[key].get("holding"):
            st.session_state[HELD] = found["keys"]

    _canvas(
        key=key,
        data={
            "slot": slot,
            "plotly": _plotly_address(),
            "lasso": on_lasso is not None,
            "look": look,
            "parcels": {name: make() for name, make in parcels.items() if name not in held},
        },
        on_open_change=opened,
        on_lasso_change=lassoed,
        on_hide_change=hid,
        on_holding_change=holding,
    )


def _plotly_address() -> str:
    """Declaring a folder as a component is how Streamlit serves files from another package."""
    served = components.declare_component("plotly", path=str(files("plotly") / "package_data"))
    return f"component/{served.name}/plotly.min.js?v={get_plotlyjs_version()}"
