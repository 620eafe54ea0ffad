"""What removing a file would take out of a project."""

from dataclasses import dataclass

import numpy as np

from semisup_core.runtime.workspace import Workspace
from semisup_core.store.events import NONE, Source
from semisup_core.store.rows import (
    count_texts_in,
    documents_only_in,
)


@dataclass(frozen=True)
class Loss:
    n_rows: int
    n_kept: int
    """The file's rows that stay, since another file holds them too."""
    n_own_labels: int
    """The labels that were given in the project to the rows that go."""


def loss_from_removing(workspace: Workspace, import_id: int) -> Loss:
    with workspace.reading() as (connection, state):
        ids = documents_only_in(connection, import_id)
        n_in_file = count_texts_in(connection, import_id)
    gone = np.isin(state.corpus.ids, ids)
    is_own = ~np.isin(state.labels.sources, (NONE, Source.IMPORTED))
    return Loss(int(gone.sum()), n_in_file - int(gone.sum()), int((gone & is_own).sum()))
