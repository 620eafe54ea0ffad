"""Which pairs of words make two texts similar in an LSI space.

A text's vector is a weighted sum of its words' vectors. So the cosine of two texts is a sum with
one part for each pair of a word from the one and a word from the other.
"""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.explanation.cooccurrence import Cooccurrence, CooccurrenceIndex
from semisup_core.methods.training import Training
from semisup_core.space.lsi import Projection
from semisup_core.space.views import Texts

LINKS = 5
SMALLEST_LINK = 0.1
"""As a share of the largest part shown."""


@dataclass(frozen=True)
class LinkEnd:
    """One of a link's two words."""

    word: str
    """As its text spells it."""
    stem: str
    column: int


@dataclass(frozen=True)
class Link:
    query: LinkEnd
    neighbour: LinkEnd
    part: float
    cooccurrence: Cooccurrence | None
    """Set for a bridge: a link from a word of the query that the neighbour lacks."""


@dataclass(frozen=True)
class Decomposition:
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
        """The links between different words: the significant ones first, each kind by size."""
        doubts = {
            index: (pair.is_thin, pair.n_texts <= pair.by_chance)
            for index, link in enumerate(self.links)
            if (pair := link.cooccurrence)
        }
        return [self.links[index] for index in sorted(doubts, key=doubts.__getitem__)]


@dataclass(frozen=True)
class TermVectors:
    """A text's unit vector, as a sum with one vector for each of its terms."""

    ends: list[LinkEnd]
    columns: Ints
    vectors: Floats

    @classmethod
    def of(cls, projection: Projection, text: str) -> "TermVectors":
        terms = projection.weighted.terms
        row = Texts([text])[projection.weighted]
        vectors = row.data[:, None] * projection.term_vectors[row.indices].astype(np.float64)
        words = {column: text[start:end] for start, end, column in reversed(terms.find(text))}
        ends = [
            LinkEnd(words[column], terms.stems[column], column) for column in row.indices.tolist()
        ]
        return cls(ends, row.indices, vectors / (np.linalg.norm(vectors.sum(axis=0)) or 1))

    def parts_with(self, other: "TermVectors") -> Floats:
        """Return the cosine of the two texts, as this one's terms × the other's."""
        return self.vectors @ other.vectors.T


def decompose_similarities(
    training: Training,
    projection: Projection,
    uninformative: Bools,
    text: str,
    neighbours: list[str],
) -> list[Decomposition]:
    """Return a text's similarity to each of its neighbours, split among pairs of words."""
    query = TermVectors.of(projection, text)
    others = [TermVectors.of(projection, neighbour) for neighbour in neighbours]
    columns = np.unique(np.concatenate([each.columns for each in (query, *others)]))
    index = CooccurrenceIndex(training, columns, uninformative)
    return [_decompose(query, other, uninformative, index) for other in others]


def _decompose(
    query: TermVectors, other: TermVectors, uninformative: Bools, index: CooccurrenceIndex
) -> Decomposition:
    parts = query.parts_with(other)
    is_same = query.columns[:, None] == other.columns
    is_shared = is_same.any(axis=1)
    has_meaning = np.outer(~uninformative[query.columns], ~uninformative[other.columns])
    # A shared word is linked to all that it goes with, which tells the reader nothing new.
    is_bridge = np.outer(~is_shared, ~is_same.any(axis=0))
    showable = np.where(has_meaning & (is_same | is_bridge), parts, 0)
    largest = np.argsort(-showable, axis=None, kind="stable")[:LINKS]
    floor = max(SMALLEST_LINK * showable.max(initial=0), 0.005)

    links = []
    for i, j in zip(*np.unravel_index(largest, parts.shape), strict=True):
        if showable[i, j] >= floor:
            ends = query.ends[i], other.ends[j]
            pair = index.between(ends[0].column, ends[1].column) if is_bridge[i, j] else None
            links.append(Link(*ends, float(parts[i, j]), pair))
    shared = [query.ends[i] for i in np.flatnonzero(is_shared)]
    return Decomposition(
        links,
        common=float(parts[~has_meaning].sum()),
        rest=float(parts[has_meaning].sum()) - sum(link.part for link in links),
        shared_words=[end.word for end in shared if not uninformative[end.column]],
        shared_stop_words=[end.word for end in shared if uninformative[end.column]],
    )
