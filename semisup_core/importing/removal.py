"""What removing a file would take out of a project."""

from dataclasses import dataclass

import numpy as np

from semisup_core.runtime.workspace import Workspace
from semisup_core.store.log import NONE, Source

ONLY_IN_IMPORT = (
    "SELECT document FROM rows GROUP BY document HAVING min(import_id) = ?1 AND max(import_id) = ?1"
)


@dataclass(frozen=True)
class Loss:
    n_rows: int
    n_kept: int
    """The file's rows that stay, since another file holds them too."""
    n_own_labels: int
    """The labels that were given in the project to the rows that go."""


def loss_from_removing(workspace: Workspace, import_id: int) -> Loss:
    with workspace.store.database.reading() as connection:
        state = workspace.store.state_in(connection)
        ids = [document for (document,) in connection.execute(ONLY_IN_IMPORT, (import_id,))]
        query = "SELECT count(text) FROM rows WHERE import_id = ?"
        (n_in_file,) = connection.execute(query, (import_id,)).fetchone()
    gone = np.isin(state.corpus.ids, ids)
    is_own = ~np.isin(state.labels.sources, (NONE, Source.IMPORTED))
    return Loss(int(gone.sum()), n_in_file - int(gone.sum()), int((gone & is_own).sum()))
