"""On a sample, the answer key labels as a person would: suggestions, and one check in five."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.labeling.candidates import suggested_rows
from semisup_core.labeling.queue import CHECK_EVERY
from semisup_core.project.samples import answer_key
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.checks import drawn_with, next_checks
from semisup_core.store.log import NONE, Event, Kind, Source
from semisup_core.store.state import State

LABELS_PER_CHECK = 50
"""A turn has one check for so many labels so far, which keeps the curves growing at one pace."""


@dataclass(frozen=True, eq=False)
class Turn:
    """The positions of the documents to label next."""

    state: State
    checks: Ints
    suggested: Ints

    def __len__(self) -> int:
        return len(self.checks) + len(self.suggested)


def can_play(workspace: Workspace) -> bool:
    """Only on a sample with no unlabeled text of the user's own, for which there is no key."""
    sample = workspace.store.settings().sample
    if sample is None:
        return False
    corpus = workspace.state().corpus
    return set(corpus.text_keys[corpus.check_order].tolist()) <= answer_key(sample).keys()


def plan_turn(workspace: Workspace, state: State, space: Space) -> Turn:
    corpus, key = state.corpus, _key(workspace)
    n_checks = 1 + len(state.labeled) // LABELS_PER_CHECK
    checks = next_checks(corpus, state.labels, n_checks)
    rows = suggested_rows(workspace, n_checks * CHECK_EVERY, state, space)
    rows = rows[~np.isin(rows, corpus.rows[checks])][: n_checks * (CHECK_EVERY - 1)]
    suggested = [at for at in corpus.first_copies[rows].tolist() if corpus.text_keys[at] in key]
    return Turn(state, checks, np.array(suggested, np.int64))


def next_turn(project: Live) -> Status[Turn]:
    return project.derive(
        "turn", lambda state, space: plan_turn(project.workspace, state, space), quick=True
    )


def play_turn(workspace: Workspace, turn: Turn) -> None:
    """Write a turn as one step. One that the project has moved on from is dropped."""
    corpus, key = turn.state.corpus, _key(workspace)

    def event(kind: Kind, position: int, class_id: int = NONE) -> Event:
        identity = int(corpus.ids[position]), int(corpus.text_keys[position])
        return Event(kind, *identity, class_id, Source.SIMULATED if kind == Kind.LABEL else NONE)

    with workspace.store.editing() as editor:
        if editor.state is not turn.state or not len(turn):
            return
        drawn = drawn_with(corpus, turn.state.labels, turn.checks[-1]) if len(turn.checks) else ()
        asks = [event(Kind.ASK, position) for position in drawn]
        labels = [
            event(Kind.LABEL, position, editor.class_id(key[corpus.text_keys[position]]))
            for position in (*turn.checks, *turn.suggested)
        ]
        editor.write([*asks, *labels])


def n_simulated(state: State) -> int:
    return int(
        np.count_nonzero(state.labels.sources[state.corpus.first_copies] == Source.SIMULATED)
    )


def undo_play(workspace: Workspace) -> None:
    """Withdraw every simulated label. The user's own labels and checks stay."""
    with workspace.store.editing() as editor:
        log = editor.state.log
        labeling = log.where(Kind.LABEL)
        steps = np.unique(log["step"][labeling[log["source"][labeling] == Source.SIMULATED]])
        editor.write(Event(Kind.UNDO, target=step) for step in steps.tolist())
    # The user's checks count only while every document before them in key order is one too.
    with workspace.store.editing() as editor:
        order = editor.state.corpus.check_order
        if len(asked := order[editor.state.labels.asked[order]]):
            editor.draw_checks_through(int(asked[-1]))


def _key(workspace: Workspace) -> dict[int, str]:
    return answer_key(workspace.store.settings().sample or "")
