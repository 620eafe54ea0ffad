"""What labeling many documents at once would change. Counts are of documents, copies and all."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import TypedDict

import numpy as np

from semisup_core.arrays import Bools
from semisup_core.errors import SemisupError
from semisup_core.store.derived.labels import Labels
from semisup_core.store.events import Source
from semisup_core.store.log import OWNER_NAME
from semisup_core.store.state import State


class PackedPlan(TypedDict):
    """A plan in few enough characters for a browser to keep."""

    selected: str
    overwrite: bool
    digest: str
    """Of what the plan does."""


@dataclass(frozen=True)
class BulkPlan:
    selected: tuple[int, ...]
    """The ids that were picked."""
    overwrite: bool
    ids: tuple[int, ...]
    """Those of them that get the label."""
    n_documents: int
    """How many documents get the label, which covers the copies of each text."""
    n_replaced: int
    """Of those, how many have a label now."""
    n_kept: int
    """How many documents keep the label that they have."""

    def packed(self) -> PackedPlan:
        steps = np.diff(np.array([0, *sorted(self.selected)])).astype("<i8")
        effect = np.array([self.n_documents, self.n_replaced, self.n_kept, *sorted(self.ids)])
        return {
            "selected": b64encode(zlib.compress(steps.tobytes(), 3)).decode(),
            "overwrite": self.overwrite,
            "digest": blake2b(effect.tobytes(), digest_size=16).hexdigest(),
        }


def unchanged_plan(state: State, packed: PackedPlan, annotator: str) -> BulkPlan:
    """Return the plan, provided that it still does what it did when it was packed."""
    selected = np.frombuffer(zlib.decompress(b64decode(packed["selected"])), "<i8").cumsum()
    plan = plan_bulk(state, selected.tolist(), overwrite=packed["overwrite"], annotator=annotator)
    if plan.packed() != packed:
        raise SemisupError("Those texts have just changed, so none was labeled. Try again.")
    return plan


def plan_bulk(
    state: State, selected: Sequence[int], *, overwrite: bool = False, annotator: str = OWNER_NAME
) -> BulkPlan:
    """Return the plan. Labels given one by one stay unless `overwrite`; answered checks always."""
    corpus, labels = state.corpus, state.labels
    ids = np.array(selected, np.int64)
    positions = corpus.positions_of(ids)
    rows = np.where(positions < 0, -1, corpus.rows[positions])
    stays = labels.held_out & labels.independent if overwrite else labels.protected
    # A bulk label is too weak to outvote anyone, or to settle a dispute.
    stays = (
        stays
        | labels.disputed
        | state.voted_by_others(annotator)
        | (labels.sources == Source.RULING)
    )
    is_taken = (rows >= 0) & ~np.isin(rows, corpus.rows[stays])
    covered = np.isin(corpus.rows, rows[is_taken])
    return BulkPlan(
        selected=tuple(selected),
        overwrite=overwrite,
        ids=tuple(ids[is_taken].tolist()),
        n_documents=int(covered.sum()),
        n_replaced=int((covered & labels.present).sum()),
        n_kept=int((np.isin(corpus.rows, rows[rows >= 0]) & ~covered).sum()),
    )


def queueable(labels: Labels) -> Bools:
    """Return which documents can be sent to the front of the queue."""
    return ~(labels.protected | labels.disputed | labels.held_out)
