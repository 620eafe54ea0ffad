"""On a sample, the answer key labels while the visitor watches."""

import numpy as np

from semisup_core.project.samples import answer_key
from semisup_core.project.simulating.annotator import SimulatedAnnotator, Turn
from semisup_core.runtime.live import Live
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.derived.checks import CHECK_EVERY
from semisup_core.store.events import Source
from semisup_core.store.state import State

LABELS_PER_CHECK = 50
"""A turn has one check for so many labels so far, which keeps the curves growing at one pace."""


def sample_annotator(workspace: Workspace) -> SimulatedAnnotator | None:
    """Return a sample's annotator, unless the user has added texts for which it has no answer."""
    if (sample := workspace.settings().sample) is None:
        return None
    corpus, key = workspace.state().corpus, answer_key(sample)
    knows_all = set(corpus.text_keys[corpus.check_order].tolist()) <= key.keys()
    return SimulatedAnnotator(workspace, key) if knows_all else None


def plan_turn(annotator: SimulatedAnnotator, state: State, space: Space) -> Turn:
    n_checks = 1 + len(state.labeled) // LABELS_PER_CHECK
    return annotator.plan(state, space, n_checks * (CHECK_EVERY - 1), n_checks)


def take_turn(project: Live, annotator: SimulatedAnnotator) -> None:
    """Play the turn that is ready, if one is, and start on the next. It never waits."""

    def next_turn() -> Turn | None:
        return project.derive("turn", lambda *at: plan_turn(annotator, *at), quick=True).value

    if turn := next_turn():
        annotator.play(turn)
        next_turn()


def n_simulated(state: State) -> int:
    return int(np.count_nonzero(state.by_row.sources == Source.SIMULATED))
