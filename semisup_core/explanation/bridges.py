"""Which pairs of words make two texts similar in an LSI space, and where those words co-occur.

A text's vector is a weighted sum of its words' vectors. So the cosine of two texts is a sum with
one part for each pair of a word from the one and a word from the other.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy.special import pdtrc

from semisup_core.arrays import Bools, Floats, Ints, Sparse
from semisup_core.documents import text_of
from semisup_core.methods.training import Training
from semisup_core.space.lsi import Projection
from semisup_core.space.matrices import unit_rows
from semisup_core.space.text.terms import Word
from semisup_core.space.views import Texts

PASSAGES = 3
CANDIDATES = 8
SIGNIFICANCE = 0.01
"""The p-value of a count of co-occurrences, above which it proves nothing."""
MIN_VIA_EXCESS = 0.15
"""How strongly a third word must go with both. Weaker ones are mostly words of two meanings."""
CONTEXT = 90
"""Characters shown on either side of a word, and about the length of a clause."""
SEARCHED = 20_000
"""Characters from the start of a text in which its words are looked for."""

Source = Literal["background", "unlabeled", "labeled"]

LINKS = 5
SMALLEST_LINK = 0.1
"""As a share of the largest part shown."""


@dataclass(frozen=True)
class Passage:
    whole: str
    text: str
    """An excerpt, with … where something is left out."""
    marks: list[Word]
    """Where the excerpt has the two words."""
    source: Source


@dataclass(frozen=True)
class Cooccurrence:
    n_texts: int
    """How many texts have both words."""
    by_chance: float
    """How many would, if the two words had nothing to do with each other."""
    via: str | None
    """For words that co-occur no more than by chance, a word that goes with both, if any."""
    passages: list[Passage]
    """With both words, or with `via` and each in turn. Chance co-occurrences get none."""

    @property
    def is_thin(self) -> bool:
        """Whether the count is not significantly above chance, by a Poisson test."""
        return self.n_texts < 2 or bool(pdtrc(self.n_texts - 1, self.by_chance) > SIGNIFICANCE)


class CooccurrenceIndex:
    """Finds the co-occurrences among some columns of the space's terms."""

    def __init__(self, training: Training, columns: Ints, is_uninformative: Bools) -> None:
        self._training = training
        self._space = training.space
        self._counts = self._space.texts[self._space.terms]
        self._is_uninformative = is_uninformative
        self._rows: dict[int, Ints] = {}
        self._index(columns)
        self._find = cache(self._space.terms.find)

    def between(self, one: int, other: int) -> Cooccurrence:
        rows, by_chance = self._holding(one, other), self._by_chance(one, other)
        if len(rows) > by_chance:
            return Cooccurrence(len(rows), by_chance, None, self._passages(one, other, PASSAGES))
        via = self._via_term(one, other)
        if via is None:
            return Cooccurrence(len(rows), by_chance, None, [])
        passages = self._passages(one, via, 1) + self._passages(via, other, 1)
        return Cooccurrence(len(rows), by_chance, self._space.terms.spellings[via], passages)

    def _index(self, columns: Ints) -> None:
        # One pass over the corpus serves all the columns.
        by_column = self._counts[:, columns].tocsc()
        rows = np.split(by_column.indices, by_column.indptr[1:-1])
        self._rows.update(zip(columns.tolist(), rows, strict=False))

    def _holding(self, one: int, other: int) -> Ints:
        return np.intersect1d(self._rows[one], self._rows[other], assume_unique=True)

    def _by_chance(self, one: int, other: int) -> float:
        return len(self._rows[one]) * len(self._rows[other]) / len(self._space.texts)

    def _via_term(self, one: int, other: int) -> int | None:
        """Return the term whose share of each word's texts is furthest above its share of all."""
        shares = [self._share_with_each_term(self._counts[self._rows[end]]) for end in (one, other)]
        excess = (np.minimum(*shares) - self._overall_shares) * self._space.weighted.weights
        excess[self._is_uninformative] = excess[[one, other]] = 0
        if excess.max() < MIN_VIA_EXCESS:
            return None
        term = int(excess.argmax())
        self._index(np.array([term]))
        return term

    @cached_property
    def _overall_shares(self) -> Floats:
        return self._share_with_each_term(self._counts)

    @staticmethod
    def _share_with_each_term(counts: Sparse) -> Floats:
        shares: Floats = np.bincount(counts.indices, minlength=counts.shape[1]) / counts.shape[0]
        return shares

    def _passages(self, one: int, other: int, n: int) -> list[Passage]:
        """Return up to `n` excerpts with both words close together, from the background first."""
        space, rows = self._space, self._holding(one, other)
        strings = space.texts.documents
        topic = unit_rows(space.lsi.term_vectors[[one, other]]).mean(axis=0)
        relevance = unit_rows(space.texts[space.lsi][rows]) @ topic
        close: dict[str, int] = {}
        apart: dict[str, int] = {}
        for row in rows[np.lexsort((-relevance, rows < space.n_examples))[:CANDIDATES]].tolist():
            text = strings[row]
            if places := _closest(self._places(text[:SEARCHED], one, other)):
                is_close = places[1].start - places[0].end <= CONTEXT
                (close if is_close else apart).setdefault(_excerpt(text, *places), row)
            if len(close) == n:
                break
        return [
            Passage(
                text_of(strings[row]), excerpt, self._places(excerpt, one, other), self._source(row)
            )
            for excerpt, row in [*close.items(), *apart.items()][:n]
        ]

    def _places(self, text: str, one: int, other: int) -> list[Word]:
        return [word for word in self._find(text) if word.column in (one, other)]

    def _source(self, row: int) -> Source:
        if row >= self._space.n_examples:
            return "background"
        return "labeled" if row in self._training.labeled else "unlabeled"


def _closest(places: list[Word]) -> tuple[Word, Word] | None:
    """Return the closest two places of different words, the earlier first."""
    pairs = [(a, b) for a, b in pairwise(places) if a.column != b.column]
    return min(pairs, key=lambda pair: pair[1].start - pair[0].end, default=None)


def _excerpt(text: str, first: Word, second: Word) -> str:
    if second.start - first.end <= 2 * CONTEXT:
        stretches = [_widened(text, first.start, second.end, CONTEXT)]
    else:
        stretches = [_widened(text, word.start, word.end, CONTEXT // 2) for word in (first, second)]
    middle = " … ".join(" ".join(text[start:end].split()) for start, end in stretches)
    return (
        ("… " if stretches[0][0] > 0 else "")
        + middle
        + (" …" if stretches[-1][1] < len(text) else "")
    )


def _widened(text: str, start: int, end: int, by: int) -> tuple[int, int]:
    """Return a span grown on both sides, as far as a space where there is one."""
    left, right = max(0, start - by), min(len(text), end + by)
    if left > 0:
        left = max(left, text.find(" ", left, start))
    if right < len(text) and (space := text.rfind(" ", end, right)) >= 0:
        right = space
    return left, right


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
