"""An answer key that labels as a person would: whatever is suggested, and the checks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from semisup_core.files.table import Table
from semisup_core.labeling.candidates import suggested_rows
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.answering import Answer
from semisup_core.store.derived.checks import next_checks
from semisup_core.store.encoding import text_key
from semisup_core.store.state import State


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


def answer_key_of(table: Table) -> dict[int, Answer]:
    """Return the class or classes of each of a table's labeled texts, by text key."""
    return {
        text_key(row.text): row.label or row.labels for row in table.rows if row.names is not None
    }
