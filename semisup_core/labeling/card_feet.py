"""What stands under a card's text: the chosen columns, and the annotator's own note."""

from collections.abc import Callable
from typing import Any

import numpy as np

from semisup_core.assessment.groups import cells_in
from semisup_core.labeling.cards import Card
from semisup_core.runtime.workspace import Workspace
from semisup_core.store.notes import notes_by_row
from semisup_core.store.state import State

CHARACTERS = 200


def card_feet(
    workspace: Workspace, state: State, annotator: str
) -> Callable[[Card], dict[str, Any]]:
    """Return a function that gives a card's `cells` and `note`. Another's note might lead."""
    corpus, notes = state.corpus, notes_by_row(state, annotator)
    columns = {name: cells_in(workspace, corpus, name) for name in workspace.settings().on_card}

    def foot(card: Card) -> dict[str, Any]:
        if not (columns or notes) or (at := corpus.positions_of(np.array([card.id])))[0] < 0:
            return {}
        copies = corpus.copies_of_rows(corpus.rows[at])[0][:CHARACTERS].tolist()
        shown = {
            name: ", ".join(filter(None, dict.fromkeys(cells[copy] for copy in copies)))
            for name, cells in columns.items()
        }
        cells = [(name, value[:CHARACTERS]) for name, value in shown.items() if value]
        return {"cells": cells, "note": notes.get(int(corpus.rows[at[0]]), "")}

    return foot
