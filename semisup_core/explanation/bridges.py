"""Which pairs of words make two texts similar in an LSI space.

A text's vector is a weighted sum of its words' vectors. So the cosine of two texts is a sum with
one part for each pair of a word from the one and a word from the other.
"""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.explanation.meetings import Meeting, Meetings
from semisup_core.methods.training import Training
from semisup_core.space.lsi import Projection
from semisup_core.space.views import Texts

LINKS = 5
SMALLEST_LINK = 0.1
"""As a share of the largest part shown."""


@dataclass(frozen=True)
class End:
    """One of a link's two words."""

    word: str
    """As its text spells it."""
    stem: str
    column: int


@dataclass(frozen=True)
class Link:
    query: End
    neighbour: End
    part: float
    meeting: Meeting | None
    """Set for a bridge: a link from a word of the query that the neighbour lacks."""


@dataclass(frozen=True)
class Route:
    """The links' parts, `common` and `rest` add up to the similarity."""

    links: list[Link]
    common: float
    """The part of all the pairs that have a stop word."""
    rest: float
    shared_words: list[str]
    """The query's words that the neighbour has too, without stop words."""
    shared_stop_words: list[str]

    @property
    def bridges(self) -> list[Link]:
        """Largest first, but those that texts bear out before those that they don't."""
        doubts = {
            index: (link.meeting.is_thin, link.meeting.n_texts <= link.meeting.by_chance)
            for index, link in enumerate(self.links)
            if link.meeting
        }
        return [self.links[index] for index in sorted(doubts, key=doubts.__getitem__)]


@dataclass(frozen=True)
class Spread:
    """A text's unit vector, spread over its terms."""

    ends: list[End]
    columns: Ints
    vectors: Floats

    @classmethod
    def of(cls, projection: Projection, text: str) -> "Spread":
        terms = projection.weighted.terms
        row = Texts([text])[projection.weighted]
        vectors = row.data[:, None] * projection.term_vectors[row.indices].astype(np.float64)
        words = {column: text[start:end] for start, end, column in reversed(terms.find(text))}
        ends = [End(words[column], terms.stems[column], column) for column in row.indices.tolist()]
        return cls(ends, row.indices, vectors / (np.linalg.norm(vectors.sum(axis=0)) or 1))

    def parts_with(self, other: "Spread") -> Floats:
        """The cosine of the two texts, as this one's terms × the other's."""
        return self.vectors @ other.vectors.T


def trace_routes(
    training: Training, projection: Projection, is_filler: Bools, text: str, neighbours: list[str]
) -> list[Route]:
    """The route from a text to each of its neighbours, in a projection of the space's terms."""
    query = Spread.of(projection, text)
    others = [Spread.of(projection, neighbour) for neighbour in neighbours]
    columns = np.unique(np.concatenate([spread.columns for spread in (query, *others)]))
    meetings = Meetings(training, columns, is_filler)
    return [_route(query, other, is_filler, meetings) for other in others]


def _route(query: Spread, other: Spread, is_filler: Bools, meetings: Meetings) -> Route:
    parts = query.parts_with(other)
    is_same = query.columns[:, None] == other.columns
    is_shared = is_same.any(axis=1)
    has_meaning = np.outer(~is_filler[query.columns], ~is_filler[other.columns])
    # A shared word is linked to all that it goes with, which tells the reader nothing new.
    is_bridge = np.outer(~is_shared, ~is_same.any(axis=0))
    showable = np.where(has_meaning & (is_same | is_bridge), parts, 0)
    largest = np.argsort(-showable, axis=None, kind="stable")[:LINKS]
    floor = max(SMALLEST_LINK * showable.max(initial=0), 0.005)

    links = []
    for i, j in zip(*np.unravel_index(largest, parts.shape), strict=True):
        if showable[i, j] >= floor:
            ends = query.ends[i], other.ends[j]
            meeting = meetings.between(ends[0].column, ends[1].column) if is_bridge[i, j] else None
            links.append(Link(*ends, float(parts[i, j]), meeting))
    shared = [query.ends[i] for i in np.flatnonzero(is_shared)]
    return Route(
        links,
        common=float(parts[~has_meaning].sum()),
        rest=float(parts[has_meaning].sum()) - sum(link.part for link in links),
        shared_words=[end.word for end in shared if not is_filler[end.column]],
        shared_stop_words=[end.word for end in shared if is_filler[end.column]],
    )
