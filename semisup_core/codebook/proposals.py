"""A project's themes, and how each stands to its classes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from semisup_core.arrays import Bools
from semisup_core.codebook.outline import is_catch_all
from semisup_core.errors import SemisupError, TooFewLabelsError
from semisup_core.models.fit import Fit
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.events import NONE, Kind
from semisup_core.store.state import State
from semisup_core.themes.naming import distinct
from semisup_core.themes.proposing import EXEMPLARS, Theme, find_themes

SHORTFALL = 3
"""The labels have missed a theme if chance would have put so many times more of them in it."""


def themes_in(
    workspace: Workspace, state: State, space: Space, n: int | None, within: int | None = None
) -> list[Theme]:
    """Return the themes of the corpus, or of the rows that are labeled or predicted as a class."""
    if within is None:
        return parts_of(state, space, np.ones(state.corpus.n_rows, bool), n, ())
    if not (chosen := rows_of_class(workspace, state, space, within)).any():
        name = state.classes.name(within)
        raise SemisupError(f"No text is labeled or predicted as {name!r}. Label a few first.")
    taken = tuple(node.name for node in state.classes.nodes.values())
    return parts_of(state, space, chosen, n, taken)


def parts_of(
    state: State, space: Space, chosen: Bools, n: int | None, taken: tuple[str, ...]
) -> list[Theme]:
    key = "themes", blake2b(chosen.tobytes()).digest(), repr(n), taken, state.corpus.imports
    rows = np.flatnonzero(chosen)
    return space.memo.get(key, lambda: find_themes(state.corpus, space, rows, n, taken))


def blind(state: State, themes: list[Theme]) -> list[Theme]:
    """Return the themes so that no example gives away a check that awaits its answer."""
    return [replace(theme, hidden=state.by_row.unanswered) for theme in themes]


def rows_of_class(workspace: Workspace, state: State, space: Space, class_id: int) -> Bools:
    """Return which rows have a class, or one under a parent, by their label or else the model."""
    corpus, class_ids = state.corpus, state.classes.under(class_id)
    has = np.any([state.has_class(each) for each in class_ids], axis=0)
    chosen: Bools = has[state.labels.row_positions(corpus)]
    with suppress(TooFewLabelsError):
        fit = workspace.fit("auto", state, space)
        chosen |= predicted_as(state, fit, class_id) & ~state.by_row.present
    return chosen


def predicted_as(state: State, fit: Fit, class_id: int) -> Bools:
    """Return which rows a fit, which may be older than `state`, puts in or under a class."""
    is_under = np.isin(state.classes.current[fit.class_ids], state.classes.under(class_id))
    chosen = np.zeros(state.corpus.n_rows, bool)
    for column in np.flatnonzero(is_under).tolist():
        chosen |= fit.scores.applies(column)
    return chosen


@dataclass(frozen=True)
class Proposal:
    """A theme that is still to be accepted or dismissed."""

    theme: Theme
    n_documents: int
    fits_no_class: bool
    covered_by: str | None
    """The class that most of its labels give, if they agree."""


def proposals(state: State, themes: list[Theme]) -> list[Proposal]:
    """Return the themes that no exemplars stand for."""
    corpus, log, labels, classes = state.corpus, state.log, state.by_row, state.classes
    events = log.where(Kind.EXEMPLAR)
    given = log["class_id"][events]
    events = events[(given == NONE) | (classes.current[given] != NONE)]
    decided = np.zeros(corpus.n_rows + 1, bool)
    decided[corpus.rows_of_keys(log["text_key"][events])] = True
    n_copies = np.bincount(corpus.rows[corpus.is_example])
    is_read = labels.present | labels.unsure
    # A theme is no parent, so it can't take the name of one.
    names = distinct((theme.name for theme in themes), map(classes.name, classes.headings))
    is_flat, found = classes.depth == 1 and len(state.labeled) > 0, []
    for theme, name in zip(blind(state, themes), names, strict=True):
        if 2 * decided[theme.rows].sum() >= min(EXEMPLARS, len(theme.rows)):
            continue
        read = theme.rows[is_read[theme.rows]]
        sizes = state.class_sizes(corpus.positions_of_rows(read))
        sizes = {id_: n for id_, n in sizes.items() if not is_catch_all(classes.name(id_))}
        is_bare = is_read.mean() * len(theme.rows) >= SHORTFALL * (len(read) + 1)
        is_misfit = is_bare or (len(read) >= 3 and 2 * sum(sizes.values()) < len(read))
        best = max(sizes, key=sizes.__getitem__, default=NONE)
        covered_by = classes.name(best) if 2 * sizes.get(best, 0) > max(len(read), 3) else None
        theme = replace(theme, name=name, parent=None if is_flat else theme.parent)
        found.append(Proposal(theme, int(n_copies[theme.rows].sum()), is_misfit, covered_by))
    return found
