"""A finished review is read again in the ranking's order, to see how much reading that saves."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.errors import SemisupError
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Table
from semisup_core.labeling.finding.screening import TARGET, Screening
from semisup_core.project.commands import Commands
from semisup_core.runtime.workspace import Workspace
from semisup_core.wording import listed

BATCH = 10
FOUND, OTHER = "found", "other"


@dataclass(frozen=True)
class Replay:
    n_records: int
    n_relevant: int
    reads_to_target: int
    work_saved: float
    """The target less the share of the records that were read to reach it: WSS@95."""
    reads_to_stop: int
    recall_at_stop: float
    finds: list[int]
    """How many records had been read at each find."""


def replay_review(
    workspace: Workspace, pool: Table, name: str, seed: int = 0, keywords: str | None = None
) -> Replay:
    """Read until the target is reached and the rule says stop, whichever comes later.

    The start is one random record of the class and one other or, given `keywords`, those alone.
    """
    commands = Commands(workspace)
    is_relevant = _import_hidden(commands, pool, name)
    commands.add_class(FOUND, keywords or "")
    state = workspace.state()
    corpus, class_id = state.corpus, state.classes.id_of(FOUND)
    space, screening = workspace.space(corpus), Screening.of(workspace, state, class_id)
    relevant = np.unique(screening.originals[is_relevant])
    others = np.setdiff1d(screening.originals, relevant)
    if not len(others):
        raise SemisupError(f"Every row of {pool.name} has the class {name!r}. Choose a rarer one.")

    def read(rows: Ints) -> Screening:
        answers = np.where(np.isin(rows, relevant), FOUND, OTHER).tolist()
        by_id = dict(zip(corpus.ids_of_rows(rows), answers, strict=True))
        commands.simulate(workspace.state(), by_id)
        return Screening.of(workspace, workspace.state(), class_id)

    if keywords is None:
        rng = np.random.default_rng(seed)
        screening = read(np.array([rng.choice(relevant), rng.choice(others)]))
    n_records, needed = len(relevant) + len(others), ceil(TARGET * len(relevant))
    stop = None
    while True:
        n_read, n_found = int(screening.is_read.sum()), int(screening.is_found.sum())
        if stop is None and screening.is_reached():
            stop = n_read, n_found / len(relevant)
        if stop and n_found >= needed:
            break
        workspace.progress("Reading", n_read / n_records)
        rows = screening.ranked(space)[:BATCH]
        commands.offer(corpus.ids_of_rows(rows), class_id)
        screening = read(rows)
    finds = screening.finds.tolist()
    saved = TARGET - finds[needed - 1] / n_records
    return Replay(n_records, len(relevant), finds[needed - 1], saved, *stop, finds)


def _import_hidden(commands: Commands, pool: Table, name: str) -> Bools:
    """Import the labeled rows without their labels. Return whether each text has the class."""
    rows = [row for row in pool.rows if row.names is not None]
    has_class = np.array([class_key(name) in map(class_key, row.names or ()) for row in rows], bool)
    if not has_class.any():
        names = sorted({each for row in rows for each in row.names or ()})
        remedy = f"Its classes are {listed(names)}." if names else "Check its label column."
        raise SemisupError(f"No row of {pool.name} has the class {name!r}. {remedy}")
    hidden = [replace(row, label=None, labels=None, votes=()) for row in rows]
    ids, _ = commands.add(replace(pool, rows=hidden, textless={}), "unlabeled")
    corpus = commands.workspace.state().corpus
    relevant = corpus.rows[corpus.positions_of(np.array(ids))][has_class]
    return np.isin(np.arange(corpus.n_rows), relevant)
