"""Who votes on a text in the noisy-or, and with what weight."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from semisup_core.documents import Document
from semisup_core.methods.neighbors import NoisyOr
from semisup_core.methods.training import Training
from semisup_core.space.views import Texts

NEAREST = 5
LARGEST_COSINE = 1 - 1e-6
"""Where the noisy-or stops a copy of the text from having infinite weight."""


@dataclass(frozen=True)
class Neighbour:
    index: int
    """Its place in `training.labeled`."""
    text: Document
    column: int
    similarity: float
    share: float
    """Of all the voters' −log(1 − similarity). A class's shares add up to its probability."""


@dataclass(frozen=True)
class Vote:
    neighbours: list[Neighbour]
    """Every voter, nearest first. A text with no known word has none."""

    @property
    def nearest(self) -> list[Neighbour]:
        return self.neighbours[:NEAREST]

    @property
    def tally(self) -> list[tuple[int, float]]:
        """The column and the share of each class that has a vote, the winner first."""
        shares: defaultdict[int, float] = defaultdict(float)
        for neighbour in self.neighbours:
            shares[neighbour.column] += neighbour.share
        return sorted(shares.items(), key=lambda entry: (-entry[1], entry[0]))

    @property
    def answer(self) -> int:
        return self.tally[0][0]


def vote_on(predictor: NoisyOr, training: Training, text: Document) -> Vote:
    voters = predictor.neighbours(Texts([text]))
    if not voters:
        return Vote([])
    weights = -np.log1p(-np.minimum([cosine for _, cosine in voters], LARGEST_COSINE))
    strings = training.space.texts.documents
    return Vote(
        [
            Neighbour(at, strings[training.labeled[at]], int(training.classes[at]), cosine, share)
            for (at, cosine), share in zip(voters, (weights / weights.sum()).tolist(), strict=True)
        ]
    )
