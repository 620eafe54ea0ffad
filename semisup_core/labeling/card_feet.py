"""What stands under a card's text: the chosen columns, and the annotator's own note."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from semisup_core.assessment.groups import cells_in
from semisup_core.labeling.cards import Card, Purpose
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.derived.notes import notes_by_row
from semisup_core.store.state import State

CHARACTERS = 200


def card_feet(
    workspace: Workspace, state: State, annotator: str
) -> Callable[[Card], dict[str, Any]]:
    """Return a function that gives a card's `cells` and `note`.

    Another's note might lead, so only a dispute has everyone's `notes`.
    """
    corpus, notes = state.corpus, notes_by_row(state, annotator)
    columns = {name: cells_in(workspace, corpus, name) for name in workspace.settings().on_card}
    everyones = cache(partial(notes_by_row, state, signed=True))

    def foot(card: Card) -> dict[str, Any]:
        others = everyones() if card.purpose == Purpose.DISPUTE else {}
        if not (columns or notes or others):
            return {}
        if (at := corpus.positions_of(np.array([card.id])))[0] < 0:
            return {}
        copies = corpus.copies_of_rows(corpus.rows[at])[0][:CHARACTERS].tolist()
        shown = {
            name: ", ".join(filter(None, dict.fromkeys(cells[copy] for copy in copies)))
            for name, cells in columns.items()
        }
        cells = [(name, value[:CHARACTERS]) for name, value in shown.items() if value]
        row = int(corpus.rows[at[0]])
        return {"cells": cells, "note": notes.get(row, ""), "notes": others.get(row, "")}

    return foot
