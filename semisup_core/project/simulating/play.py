"""An answer key that labels as a person would. On a sample, the visitor can watch it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from semisup_core.labeling.suggest import suggested_rows
from semisup_core.project.commands import Commands
from semisup_core.project.samples import answer_key
from semisup_core.runtime.live import Live
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.derived.checks import CHECK_EVERY, next_checks
from semisup_core.store.events import Answer, Source
from semisup_core.store.state import State

LABELS_PER_CHECK = 50
"""A turn has one check for so many labels so far, which keeps the curves growing at one pace."""


@dataclass(frozen=True, eq=False)
class Turn:
    """The answer for each of some documents, by id, and which of them are checks."""

    state: State
    answers: dict[int, Answer]
    checks: list[int]


@dataclass(frozen=True)
class SimulatedAnnotator:
    workspace: Workspace
    key: Mapping[int, Answer]
    """The class or classes of each text, by text key."""

    def plan(self, state: State, space: Space, n_suggested: int, n_checks: int = 0) -> Turn:
        corpus = state.corpus
        checks = next_checks(corpus, state.labels, n_checks)
        rows = suggested_rows(self.workspace, n_suggested + n_checks, state, space)
        rows = rows[~np.isin(rows, corpus.rows[checks])][:n_suggested]
        positions = np.concatenate([checks, corpus.positions_of_rows(rows)])
        texts = zip(corpus.ids[positions].tolist(), corpus.text_keys[positions], strict=True)
        answers = {document_id: self.key[key] for document_id, key in texts if key in self.key}
        return Turn(state, answers, corpus.ids[checks].tolist())

    def play(self, turn: Turn) -> None:
        """Write a turn as one step. One that the project has moved on from is dropped."""
        Commands(self.workspace).simulate(turn.state, turn.answers, turn.checks)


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
