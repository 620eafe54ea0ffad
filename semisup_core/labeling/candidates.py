"""The rows of a project that are most worth labeling next."""

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.labeling.suggest import suggest
from semisup_core.models.fit import TooFewLabelsError, teaching_positions
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.state import State


def suggested_rows(workspace: Workspace, n: int, state: State, space: Space) -> Ints:
    """Return the `n` open rows whose labels would teach the most, the best first."""
    try:
        probabilities = workspace.fit("auto", state, space).scores.probabilities
    except TooFewLabelsError:
        probabilities = None
    taught = np.unique(state.corpus.rows[teaching_positions(state)])
    candidates = state.open_rows
    return suggest(space, candidates, taught, probabilities, min(n, len(candidates)))
