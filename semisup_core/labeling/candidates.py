"""The rows of a project that are most worth labeling next."""

import numpy as np

from semisup_core.arrays import UNKNOWN, Ints
from semisup_core.errors import TooFewLabelsError
from semisup_core.labeling.filters import NO_FILTER, Filter
from semisup_core.labeling.suggest import suggest, suggest_multi
from semisup_core.models.fit import Fit
from semisup_core.models.teaching import teaching_positions
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.state import State


def suggested_rows(
    workspace: Workspace, n: int, state: State, space: Space, within: Filter = NO_FILTER
) -> Ints:
    """Return the `n` open rows whose labels would teach the most, the best first."""
    candidates = state.open_rows[within.rows(workspace, state.corpus)[state.open_rows]]
    if within and not len(candidates):
        return candidates
    n = min(n, len(candidates))
    try:
        fit = workspace.fit("auto", state, space)
    except TooFewLabelsError:
        taught = np.unique(state.corpus.rows[teaching_positions(state)])
        return suggest(space, candidates, np.setdiff1d(taught, candidates), None, n)
    if fit.training.multi_label:
        return suggest_multi(space, candidates, fit.training, fit.scores.centred, n)
    labeled, guesses = np.unique(fit.training.labeled), fit.training.guesses
    return suggest(space, candidates, labeled, fit.scores.probabilities, n, guesses=guesses)


def second_looks(state: State, fit: Fit, n: int) -> Ints:
    """Return up to `n` labeled rows that likely have a class made since, the likeliest first."""
    if not fit.training.multi_label:
        return np.arange(0)
    labels = state.by_row
    rows = np.flatnonzero(labels.protected & ~(labels.held_out | labels.skipped | labels.unsure))
    columns = np.flatnonzero(state.classes.current[fit.class_ids] == fit.class_ids)
    ticks = state.answers.of(state.corpus.positions_of_rows(rows), fit.class_ids[columns])
    cells = np.ix_(rows, columns)
    is_likely = (ticks == UNKNOWN) & fit.scores.answers[cells]
    likelihood = (is_likely * fit.scores.probabilities[cells]).max(axis=1, initial=0)
    order = np.argsort(-likelihood, kind="stable")[:n]
    return rows[order][: np.count_nonzero(likelihood)]
