"""How much each annotator has done."""

from dataclasses import dataclass

import numpy as np

from semisup_core.store.events import NONE, Kind, Source
from semisup_core.store.state import State


@dataclass(frozen=True)
class Contribution:
    annotator: str
    n_labeled: int
    n_shared: int
    """Of those texts, the ones that someone else has labeled too."""
    n_passed: int
    """The texts that they skipped, or were unsure of."""


def contributions(state: State) -> list[Contribution]:
    """Return the counts of everyone who has labeled or skipped, the busiest first.

    Copies of a text count once.
    """
    votes, found = state.votes, []
    is_read = ~np.isin(votes.sources, (Source.BULK, Source.RULING)) & (votes.classes != NONE)
    is_read &= state.corpus.is_example[votes.positions]
    rows = state.corpus.rows[votes.positions[is_read]]
    rows, annotators = np.unique([rows, votes.annotators[is_read]], axis=1)
    is_shared = np.bincount(rows, minlength=state.corpus.n_rows) > 1
    passed = state.log["annotator"][state.log.where(Kind.SKIP, Kind.UNSURE)]
    for number, name in enumerate(state.log.annotators):
        own = rows[annotators == number]
        labels = state.of(name).by_row if number in passed else None
        n_passed = int((labels.skipped | labels.unsure).sum()) if labels else 0
        if len(own) or n_passed:
            found.append(Contribution(name, len(own), int(is_shared[own].sum()), n_passed))
    return sorted(found, key=lambda each: -each.n_labeled)
