"""The random sample of documents that several annotators label, so that they can be compared."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.store.corpus import Role
from semisup_core.store.state import State
from semisup_core.store.store import Settings


@dataclass(frozen=True)
class Overlap:
    share: float = 0.0
    n_votes: int = 2

    @classmethod
    def of(cls, settings: Settings) -> "Overlap":
        return cls(float(settings.overlap_share or 0), int(settings.overlap_votes or 2))

    @property
    def share_of_cards(self) -> float:
        """The part of one person's work that goes to the sample."""
        return self.n_votes * self.share / (self.n_votes * self.share + 1 - self.share)

    def rows(self, state: State) -> Ints:
        """Return the sample, in the one random order that everyone goes through.

        It is chosen by the texts' hashes, so it stays the same as files come and the share grows.
        """
        corpus = state.corpus
        rows = corpus.shuffled_rows
        is_drawn = corpus.by_row(corpus.text_keys)[rows] % 2**16 < self.share * 2**16
        return np.extract(is_drawn & (corpus.by_row(corpus.roles)[rows] == Role.UNLABELED), rows)
