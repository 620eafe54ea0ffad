"""What a tab is looking at on the map, and all that a view needs to draw it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np
import streamlit as st

from pages.common.columns import clear_filter
from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.labeling.filters import (
    NO_FILTER,
    Filter,
    matching_passages,
    matching_rows,
    similar_rows,
)
from semisup_core.map.layouts import Embedding
from semisup_core.map.scene import Mark, Scene, neighbour_marks
from semisup_core.models.fit import Fit
from semisup_core.palette import NO_CLASS
from semisup_core.runtime.live import Live

FOCUS = "map_focus"
NEIGHBOURS = 8
MOST_MARKED = 500


@dataclass
class Focus:
    """Kept in rows, which hold until the corpus changes."""

    corpus_key: str
    opened: int | None = None
    neighbours: tuple[Ints, Floats] | None = None
    lassoed: Ints | None = None
    outlines: dict[str, Floats] = field(default_factory=dict)
    """The lasso's outline, under the key of the layout that it was drawn on."""
    query: str = ""
    matches: Ints | None = None
    within: Filter = NO_FILTER
    filtered: Ints | None = None
    exceptions: set[int] = field(default_factory=set)
    page: int = 0
    version: int = 0
    """Counts selections, so that each gets widgets of its own."""
    n_cleared: int = 0
    """Counts the times that the selection was closed, each of which empties the search box."""
    hidden: dict[str, frozenset[str]] = field(default_factory=dict)
    """The groups that the legend hides, under the title of their colouring."""
    sulu_pass: int = 0
    seed: int | None = None
    """The labeled text whose SULU neighbourhood is being stepped through."""
    step: int = 0

    @property
    def picked(self) -> Ints | None:
        """The rows that are lassoed, found and filtered, those that the legend hides among them."""
        parts = [rows for rows in (self.lassoed, self.matches, self.filtered) if rows is not None]
        return reduce(np.intersect1d, parts) if parts else None

    def open(self, row: int | None) -> None:
        self.opened, self.neighbours = row, None

    def lasso(self, rows: Ints, layout_key: str, outline: Floats) -> None:
        self._start_selection()
        self.lassoed, self.outlines = rows, {layout_key: outline}

    def search(self, scene: Scene, query: str) -> None:
        if query != self.query:
            self._start_selection()
            self.query = query
            self.matches = matching_rows(scene.state, scene.space, query) if query else None

    def narrow(self, within: Filter, passes: Bools) -> None:
        if within != self.within:
            self._start_selection()
        self.within, self.filtered = within, np.flatnonzero(passes) if within else None

    def clear(self) -> None:
        """Close the lasso and the search or, with neither, the filter."""
        if self.lassoed is None and self.matches is None:
            clear_filter()
        self._start_selection()
        self.lassoed, self.outlines = None, {}
        self.query, self.matches = "", None
        self.n_cleared += 1

    def walk_from(self, seed: int | None, step: int = 0) -> None:
        self.seed, self.step = seed, step

    def next_pass(self) -> None:
        self.sulu_pass += 1

    def _start_selection(self) -> None:
        self.open(None)
        self.exceptions, self.page = set(), 0
        self.version += 1


@dataclass(frozen=True)
class Desk:
    project: Live
    scene: Scene
    """The whole map, as the user has chosen to colour it, with nothing picked out."""
    fit: Fit | None
    focus: Focus

    @property
    def hidden(self) -> frozenset[str]:
        return self.focus.hidden.get(self.scene.colouring.title, frozenset())

    @cached_property
    def selected(self) -> Ints | None:
        """The picked rows that are in sight."""
        rows = self.focus.picked
        return None if rows is None else rows[self.scene.colouring.shown(self.hidden)[rows]]

    @cached_property
    def found_in_background(self) -> Ints:
        """The background passages that match a search which finds nothing else."""
        focus = self.focus
        if focus.matches is None or len(focus.matches):
            return np.arange(0)
        return matching_passages(self.scene.space, focus.query)

    def hide(self, groups: list[str]) -> None:
        self.focus.hidden = {self.scene.colouring.title: frozenset(groups)}

    def neighbours(self, row: int) -> tuple[Ints, Floats]:
        if self.focus.neighbours is None:
            self.focus.neighbours = similar_rows(self.scene.space, row, NEIGHBOURS)
        return self.focus.neighbours

    def focused_scene(self, layout: Embedding, *, background: bool) -> Scene:
        """The map on this layout, with the selection lit and the open document marked."""
        scene, focus = replace(self.scene, layout=layout, background=background), self.focus
        marks: Sequence[Mark] = []
        if (outline := focus.outlines.get(layout.key)) is not None:
            marks = [Mark("outline", np.vstack([outline, outline[:1]]))]
        if focus.opened is not None and focus.opened < len(layout.places):
            rows, _ = self.neighbours(focus.opened)
            marks = [*marks, *neighbour_marks(scene, focus.opened, rows)]
        lit = self.selected
        if lit is not None:
            lit = np.setdiff1d(lit, list(focus.exceptions), assume_unique=True)
        if len(passages := self.found_in_background) and passages[-1] < len(layout.places):
            shown = passages[:MOST_MARKED]
            marks = [
                Mark("neighbour", layout.places[shown], [NO_CLASS], "In the background", shown),
                *marks,
            ]
        return replace(scene, lit=lit, marks=marks, hidden=self.hidden)


def focus_on(corpus_key: str) -> Focus:
    focus: Focus | None = st.session_state.get(FOCUS)
    if focus is None or focus.corpus_key != corpus_key:
        focus = st.session_state[FOCUS] = Focus(corpus_key)
    return focus
