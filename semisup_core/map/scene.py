"""A map as plain data for `chart.js` to draw, what is picked on it, and its page in HTML."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment
from plotly.offline import get_plotlyjs

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.documents import Document, shown
from semisup_core.map.colouring import Colouring, Group, by_label, by_prediction, predicted_classes
from semisup_core.map.layouts import Embedding, layout_at_hand, layout_job
from semisup_core.models.fit import Fit
from semisup_core.palette import NO_CLASS
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.derived.classes import Class
from semisup_core.store.events import NONE, Source
from semisup_core.store.state import State

MAX_POINTS = 50_000
MAX_BACKGROUND_POINTS = 20_000
HOVER_CHARACTERS = 200
DECIMALS = 4
BACKGROUND = Group("Background", NO_CLASS)
CHART_FILES = tuple(map(Path(__file__).with_name, ("chart.css", "traces.js", "chart.js")))
"""The style and the scripts, in order, that define `MapChart`."""


@dataclass(frozen=True)
class Mark:
    """Points or lines over the map, whether or not their documents are among the drawn."""

    style: str
    """A key of `MARK_STYLES` in traces.js."""
    places: Floats
    """Points, or for lines the two ends of each in turn."""
    colours: Sequence[str] = ()
    """One for each point, or one for all. By default the theme's ink."""
    name: str = ""
    """What the legend and the hover call it."""
    rows: Ints | None = None
    """The document that each point opens."""


@dataclass(frozen=True, eq=False)
class Scene:
    state: State
    space: Space
    layout: Embedding
    colouring: Colouring
    background: bool = False
    words: bool = True
    lit: Ints | None = None
    """The rows that keep their colour while the others fade."""
    marks: Sequence[Mark] = ()
    frame: tuple[str, Floats] | None = None
    """Places to zoom to, each time that the name beside them changes."""
    note: str = ""
    hidden: frozenset[str] = frozenset()
    """The groups that the legend hides."""

    def colours(self, rows: Ints) -> list[str]:
        groups, codes = self.colouring.groups, self.colouring.codes
        return [groups[codes[row]].colour if row < len(codes) else NO_CLASS for row in rows]

    def parts(self) -> tuple[dict[str, Any], dict[str, Callable[[], Any]]]:
        """The small part that changes often, and by key the large parcels that it refers to.

        A browser that has a parcel needs it neither made nor sent again.
        """
        rows = drawn_rows(self.state, len(self.space.texts) if self.background else 0)
        documents = blake2b(self.state.corpus.key.encode() + rows.tobytes(), digest_size=8)
        keys = {"documents": documents.hexdigest()}
        keys["places"] = f"{self.layout.key}-{keys['documents']}"
        parcels = {
            keys["documents"]: lambda: {"rows": rows.tolist(), "texts": self._texts(rows)},
            keys["places"]: lambda: {
                **_coordinates(self.layout.places[rows]),
                "regions": [asdict(region) for region in self.layout.regions],
            },
        }
        return {**keys, **self._look(rows)}, parcels

    def _look(self, rows: Ints) -> dict[str, Any]:
        groups = [*self.colouring.groups, BACKGROUND]
        n_background = len(self.space.texts) - self.space.n_examples if self.background else 0
        codes = np.append(self.colouring.codes, np.full(n_background, len(groups) - 1))
        counts = np.bincount(codes, minlength=len(groups)).tolist()
        labeled = np.flatnonzero(self.state.by_row.protected)
        return {
            "layout": self.layout.key,
            "provisional": self.layout.provisional,
            "title": self.colouring.title,
            "words": self.words,
            "hidden": sorted(self.hidden),
            "note": self.note or _sample_note(rows, self.space.n_examples),
            "groups": [
                {**asdict(group), "count": count, "grey": group.colour == NO_CLASS}
                for group, count in zip(groups, counts, strict=True)
            ],
            "codes": codes[rows].tolist(),
            "labeled": _points_of(rows, labeled),
            "lit": None if self.lit is None else _points_of(rows, self.lit),
            "frame": self.frame and {"key": self.frame[0], **_coordinates(self.frame[1])},
            "marks": [
                {
                    **_coordinates(mark.places),
                    "style": mark.style,
                    "name": mark.name,
                    "colours": list(mark.colours),
                    "rows": [] if mark.rows is None else mark.rows.tolist(),
                    "texts": [] if mark.rows is None else self._texts(mark.rows),
                }
                for mark in self.marks
            ],
        }

    def _texts(self, rows: Ints) -> list[str]:
        strings = self.space.texts.documents
        return [clipped(strings[row], HOVER_CHARACTERS) for row in rows.tolist()]


def drawn_rows(state: State, n_with_background: int = 0) -> Ints:
    """The rows that get a point, in order. Past the limits they are a sample that seldom changes.

    It keeps every label that was given one by one in the project, and imported labels too
    unless there are so many that they would crowd out the rest.
    """
    n = state.corpus.n_rows
    rows: Ints = np.arange(n)
    if n > MAX_POINTS:
        kept = state.by_row.protected
        if kept.sum() > MAX_POINTS // 2:
            kept = kept & (state.by_row.sources != Source.IMPORTED)
        shuffled = np.random.default_rng(0).permutation(n)
        others = shuffled[~kept[shuffled]][: max(MAX_POINTS - int(kept.sum()), 0)]
        rows = np.union1d(rows[kept], others)
    background = np.random.default_rng(0).permutation(np.arange(n, n_with_background))
    return np.append(rows, np.sort(background[:MAX_BACKGROUND_POINTS]))


def neighbour_marks(scene: Scene, row: int, neighbours: Ints) -> list[Mark]:
    places, own = scene.layout.places, np.array([row])
    return [
        Mark("link", links(places[own], places[neighbours])),
        Mark("neighbour", places[neighbours], scene.colours(neighbours), "Neighbour", neighbours),
        Mark("opened", places[own], scene.colours(own), "Open text", own),
    ]


def links(starts: Floats, ends: Floats) -> Floats:
    """The `places` of a mark made of lines."""
    return np.stack(np.broadcast_arrays(starts, ends), axis=1).reshape(-1, 2)


def clipped(text: Document, limit: int) -> str:
    """On one line, and cut short if it is longer than `limit`."""
    text = shown(text)
    line = " ".join(text[: 4 * limit].split())
    return line if len(line) <= limit and len(text) <= 4 * limit else f"{line[: limit - 1]}…"


def _sample_note(drawn: Ints, n_examples: int) -> str:
    n_drawn = np.count_nonzero(drawn < n_examples)
    return f"A sample: {n_drawn:,} of {n_examples:,} texts" if n_drawn < n_examples else ""


def _points_of(drawn: Ints, rows: Ints) -> list[int]:
    return np.flatnonzero(np.isin(drawn, rows, kind="table")).tolist()


def _coordinates(places: Floats) -> dict[str, list[float]]:
    x, y = places.astype(float).round(DECIMALS).T.tolist()
    return {"x": x, "y": y}


def lassoed_rows(places: Floats, outline: Floats) -> Ints:
    """Return the indexes of the places that lie inside an outline."""
    in_box = ((places >= outline.min(axis=0)) & (places <= outline.max(axis=0))).all(axis=1)
    rows = np.flatnonzero(in_box)
    return rows[_inside(places[rows], outline)]


def predicted_counts(state: State, fit: Fit, rows: Ints) -> list[tuple[Class, int]]:
    """How many of these rows each class is predicted for, the commonest first."""
    predicted = predicted_classes(state, fit)[rows]
    ids, counts = np.unique(predicted[predicted != NONE], return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return [(state.classes.by_id[int(ids[at])], int(counts[at])) for at in order]


def _inside(places: Floats, outline: Floats) -> Bools:
    """The even-odd rule: a ray from a place inside crosses the outline an odd number of times."""
    x, y = places.T
    inside = np.zeros(len(places), bool)
    for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        level = np.flatnonzero((y0 > y) != (y1 > y))
        if len(level):
            inside[level] ^= x[level] < x0 + (y[level] - y0) * (x1 - x0) / (y1 - y0)
    return inside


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
