"""The map as HTML that needs no server and no network."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, Template
from plotly.offline import get_plotlyjs

from semisup_core.map.colouring import by_label, by_prediction
from semisup_core.map.layouts import layout_at_hand, layout_job
from semisup_core.map.scene import CHART_FILES, Scene
from semisup_core.models.fit import Fit
from semisup_core.runtime.workspace import Workspace


def map_fragment(workspace: Workspace, fit: Fit | None = None) -> str:
    """The project's map for use inside a page, coloured by `fit`'s predictions or by label."""
    state = fit.state if fit else workspace.state()
    space = workspace.results.get(workspace.space_job(with_encoder=False), state.corpus)
    layout = layout_at_hand(workspace, layout_job(workspace), state.corpus)
    colouring = by_prediction(state, fit) if fit else by_label(state)
    return _render(Scene(state, space, layout, colouring), title=None)


def map_page(scene: Scene, title: str) -> str:
    return _render(scene, title)


def _render(scene: Scene, title: str | None) -> str:
    look, parcels = scene.parts()
    style, *scripts = (file.read_text("utf-8") for file in CHART_FILES)
    return _template().render(
        title=title,
        style=style,
        plotly=get_plotlyjs(),
        script="\n".join(scripts),
        scene={**look, **{part: parcels[look[part]]() for part in ("documents", "places")}},
    )


@cache
def _template() -> Template:
    source = Path(__file__).with_name("standalone.html").read_text("utf-8")
    return Environment(autoescape=True).from_string(source)
