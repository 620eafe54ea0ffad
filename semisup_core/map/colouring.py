"""The ways to colour a map. Each sorts the examples into named groups."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np
import pandas as pd
from plotly.colors import hex_to_rgb

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.groups import Groups, cells_in, groups_by
from semisup_core.documents import runs_of
from semisup_core.models.fit import Fit
from semisup_core.palette import COLOURS, NO_CLASS
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.corpus import Corpus
from semisup_core.store.events import NONE, Source
from semisup_core.store.state import State

# Steps of viridis, without its darkest and lightest ends, which vanish on one theme or the other.
SCALE = ("#5B4A9E", "#31688E", "#21918C", "#5EC962", "#D9C91A")
CONFIDENCE_STEPS = (0.4, 0.6, 0.8, 0.95)


@dataclass(frozen=True)
class Group:
    name: str
    colour: str = NO_CLASS
    symbol: int = 0
    """Picks the shape of the group's large markers, so that colour is not the only cue."""
    family: "Group | None" = None
    """The top parent of a class, under which the legend folds it."""


OPEN_CHECK = Group("Check, not yet answered")


@dataclass(frozen=True, eq=False)
class Colouring:
    groups: list[Group]
    codes: Ints
    """Each example row's index in `groups`."""
    title: str = ""

    def shown(self, hidden: Collection[str]) -> Bools:
        """Return whether each example row is in a group other than the `hidden` ones."""
        return np.array([group.name not in hidden for group in self.groups])[self.codes]


def predicted_classes(state: State, fit: Fit) -> Ints:
    """Each row's predicted class as it is called now, or `NONE` where none may be shown."""
    return np.where(state.by_row.unanswered, NONE, state.classes.current[fit.scores.answers])


def by_label(state: State) -> Colouring:
    return _by_class("Label", state, state.by_row.classes, Group("No label"))


def by_prediction(state: State, fit: Fit) -> Colouring:
    colouring = _by_class(
        "Predicted", state, predicted_classes(state, fit), Group("No prediction yet")
    )
    return _without_open_checks(state, colouring)


def by_confidence(state: State, fit: Fit) -> Colouring:
    steps = CONFIDENCE_STEPS
    names = [f"Under {steps[0]:.0%}", *(f"{a:.0%} to {b:.0%}" for a, b in pairwise([*steps, 1]))]
    groups = [Group(name, SCALE[at], at) for at, name in enumerate(names)]
    codes = np.digitize(fit.scores.confidences, steps)
    return _without_open_checks(state, Colouring(groups, codes, "Confidence"))


def by_role(state: State) -> Colouring:
    labels = state.by_row
    kinds = {
        "Check": labels.held_out,
        "Labeled in a file": labels.sources == Source.IMPORTED,
        "Labeled in bulk": labels.in_bulk,
        "Labeled one by one": labels.present,
        "Queued": labels.queued != NONE,
    }
    groups = [Group(name, COLOURS[at], at) for at, name in enumerate(kinds)]
    codes = np.select(list(kinds.values()), list(range(len(kinds))), len(kinds))
    return Colouring([*groups, Group("Unlabeled")], codes, "Role")


def uploaded_columns(workspace: Workspace) -> list[str]:
    """The columns of the examples' files, other than their texts and ids."""
    columns = [
        column
        for imported in workspace.imports()
        if imported.holds_examples
        for series in [set().union(*runs_of(imported.layout.feature_columns))]
        for column in imported.columns
        if column not in series
        if column not in (*imported.layout.text_columns, imported.layout.id_column)
    ]
    return list(dict.fromkeys(columns))


def by_column(workspace: Workspace, corpus: Corpus, column: str) -> Colouring:
    """By a text's first copy's cell: dates by period, numbers in ranges, rare values as one."""
    if (periods := groups_by(workspace, corpus, column)).per:
        return _by_period(periods, corpus)

    def colour() -> Colouring:
        cells = np.array(cells_in(workspace, corpus, column), object)
        return _by_values(column, corpus.by_row(cells).tolist())

    return corpus.memo.get(("colouring", column), colour)


def _by_period(periods: Groups, corpus: Corpus) -> Colouring:
    """The colours run along the scale as time does."""
    stops, steps = np.array([*map(hex_to_rgb, SCALE)]), np.arange(len(SCALE))
    places = np.linspace(0, steps[-1], len(periods.starts))
    shades = np.column_stack([np.interp(places, steps, channel) for channel in stops.T])
    colours = ["#" + bytes(shade).hex().upper() for shade in shades.round().astype(np.uint8)]
    groups = [Group(*pair) for pair in zip_longest(periods.names, colours, fillvalue=NO_CLASS)]
    return Colouring(groups, corpus.by_row(periods.codes), periods.column)


def _by_values(title: str, values: list[str]) -> Colouring:
    empty = np.array([not value for value in values])
    distinct = [value for value, _ in Counter(filter(None, values)).most_common()]
    numbers = pd.to_numeric(pd.Series(values), errors="coerce").to_numpy(float)
    if len(distinct) > len(COLOURS) and np.isfinite(numbers[~empty]).all():
        shares = np.arange(1, len(SCALE)) / len(SCALE)
        codes = np.digitize(numbers, np.quantile(numbers[~empty], shares), right=True)
        ranges = [numbers[~empty & (codes == code)] for code in range(len(SCALE))]
        names = [f"{each.min():.10g} to {each.max():.10g}" if len(each) else "" for each in ranges]
        groups = [Group(name, SCALE[at], at) for at, name in enumerate(names)]
    else:
        common = {value: at for at, value in enumerate(sorted(distinct[: len(COLOURS)]))}
        codes = np.array([common.get(value, len(common)) for value in values])
        groups = [Group(value, COLOURS[at], at) for value, at in common.items()]
        groups.append(Group("Other values"))
    return Colouring([*groups, Group("Empty")], np.where(empty, len(groups), codes), title)


def _by_class(title: str, state: State, class_ids: Ints, otherwise: Group) -> Colouring:
    classes = sorted(
        state.classes.by_name,
        key=lambda each: state.classes.name(state.classes.path(each.id)[0]).casefold(),
    )
    codes = np.full(state.classes.next_id + 1, len(classes))
    codes[[entry.id for entry in classes]] = np.arange(len(classes))
    tops = [state.classes.nodes.get(state.classes.path(each.id)[0], each) for each in classes]
    groups = [
        Group(
            each.name,
            each.colour,
            each.id,
            Group(top.name, top.colour) if top.family_colour else None,
        )
        for each, top in zip(classes, tops, strict=True)
    ]
    return Colouring([*groups, otherwise], codes[class_ids], title)


def _without_open_checks(state: State, colouring: Colouring) -> Colouring:
    codes = np.where(state.by_row.unanswered, len(colouring.groups), colouring.codes)
    return Colouring([*colouring.groups, OPEN_CHECK], codes, colouring.title)
