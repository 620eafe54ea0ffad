"""What the tour shows, worked out from the veterinary sample by the methods themselves.

It changes nothing, so every visitor shares one.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.spatial.distance import pdist

from semisup_core.arrays import Floats, Ints
from semisup_core.assessment.comparing.comparison import Comparison
from semisup_core.assessment.holdout import holdout_on
from semisup_core.assessment.statistics.estimate import Basis
from semisup_core.explanation.examples import Vote, vote_on
from semisup_core.explanation.explaining import Pair
from semisup_core.map.blends import blends_of
from semisup_core.map.layouts import layout_at_hand, layout_job
from semisup_core.methods.neighbors import NoisyOr
from semisup_core.methods.sulu import MAX_NEIGHBOURS
from semisup_core.methods.synthesis import SyntheticExample
from semisup_core.methods.table import METHODS
from semisup_core.project.samples import answer_key, prepared_sample
from semisup_core.space.lsi import refit_projection
from semisup_core.store.encoding import text_key

SAMPLE = "veterinary"
PASSAGES_READ = (0, 8, 16, 32, 64, 128)
"""At the stages between the labeled titles alone and all the text."""
N_NEAREST = 3


@dataclass(frozen=True, eq=False)
class Stop:
    """Where a text lies once LSI has read some of the corpus."""

    added: Ints
    """The rows that were read since the last stop."""
    n_passages: int
    vote: Vote
    nearest: Ints
    place: Floats | None
    """Among its nearest labeled texts on the map. A text with no known word has none."""


class Tour:
    def __init__(self) -> None:
        workspace = prepared_sample(SAMPLE)
        state = workspace.state()
        self.space = space = workspace.space(state.corpus)
        self.places = layout_at_hand(workspace, layout_job(workspace), state.corpus).places
        self.pair = Pair.fit(workspace, state, space)
        self.training = self.pair.with_background.training
        self.blends = blends_of(state, space, MAX_NEIGHBOURS, rate=1, seed=0)
        self.test = holdout_on(Basis.TEST, state)
        comparison = Comparison(state, space, self.test, workspace)
        self.curves = {method: comparison.curve(method) for method in METHODS}

        labeled, background = self.training.labeled, self.training.background
        titles = np.r_[labeled, self.training.unlabeled]
        read = [labeled, *(np.r_[titles, background[:n]] for n in PASSAGES_READ)]
        self._stages = [(rows, self._voters(rows)) for rows in read]
        self._stages.append((np.r_[titles, background], self._voters(None)))

    def journey(self, text: str) -> list[Stop]:
        """Return a text's stops, from the labeled titles alone to all the text."""
        stops, n_read = [], 0
        for rows, voters in self._stages:
            vote = vote_on(voters, self.training, text)
            nearest = vote.neighbours[:N_NEAREST]
            near_rows = self.training.labeled[[one.index for one in nearest]]
            # Cubed, or a text would fall in the gap between its nearest title and a stray one.
            weights = [one.similarity**3 for one in nearest]
            place = np.average(self.places[near_rows], 0, weights) if nearest else None
            n_passages = int((rows >= self.space.n_examples).sum())
            stops.append(Stop(rows[n_read:], n_passages, vote, near_rows, place))
            n_read = len(rows)
        return stops

    def walk(self) -> SyntheticExample:
        """Return a clear case: a long blend of one true class, which another class stopped."""
        key, texts = answer_key(SAMPLE), self.space.texts.documents

        def is_clear(walk: SyntheticExample) -> bool:
            name = self.blends.class_of(walk.seed).name
            classes = {key.get(text_key(texts[row]), name) for row in walk.members}
            return walk.rival is not None and classes == {name}

        def room(walk: SyntheticExample) -> float:
            """Return how many members a picture of the walk has, and how far apart they lie."""
            places = self.places[np.r_[walk.members, walk.stopped_by]]
            gaps = pdist(places / np.ptp(places, axis=0))
            return len(walk.members) ** 2 * float(np.quantile(gaps, 0.2))

        return max(filter(is_clear, self.blends.walks.values()), key=room)

    def _voters(self, rows: Ints | None) -> NoisyOr:
        """Return the labeled texts in an LSI space of some rows, or by default of all."""
        training, projection = self.training, self.space.lsi
        if rows is not None:
            texts = self.space.texts.take(rows)
            projection, _ = refit_projection(projection, texts, training.n_classes)
        vectors = self.space.texts.take(training.labeled)[projection]
        return NoisyOr(projection, vectors, training.classes, np.arange(len(vectors)))


@cache
def the_tour() -> Tour:
    return Tour()
