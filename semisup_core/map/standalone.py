"""The map as HTML that needs no server and no network."""

from pathlib import Path

from jinja2 import Environment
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
    return map_page(Scene(state, space, layout, colouring), title=None)


def map_page(scene: Scene, title: str | None) -> str:
    """Return the map as a page or, without a title, as a part of one."""
    source = Path(__file__).with_name("standalone.html").read_text("utf-8")
    template = Environment(autoescape=True).from_string(source)
    look, parcels = scene.parts()
    style, *scripts = (file.read_text("utf-8") for file in CHART_FILES)
    return template.render(
        title=title,
        style=style,
        plotly=get_plotlyjs(),
        script="\n".join(scripts),
        scene={**look, **{part: parcels[look[part]]() for part in ("documents", "places")}},
    )
