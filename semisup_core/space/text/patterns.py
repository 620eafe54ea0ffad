"""What counts of stems leave out: how a text is phrased, how it opens and how it is spelled."""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from operator import itemgetter
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from semisup_core.arrays import Bools, Floats, Ints, Sparse
from semisup_core.records import record
from semisup_core.space.matrices import Factored, scaled_rows, unit_rows
from semisup_core.space.text.languages import stems_of
from semisup_core.space.text.terms import SMALL_CORPUS, common_columns
from semisup_core.space.text.words import Pieces, hashed, regroup, tally, without_emoji
from semisup_core.space.views import Texts

MAX_CHARACTERS = 400
"""Only the start of a text is read. A long one has words enough to do without patterns."""
MAX_TOKENS = 50
START = "^"
PUNCTUATION = ".,:;?!"

Counts = tuple[Sparse, list[str]]
"""A texts × patterns matrix, and the pattern of each column."""


class Tokens:
    """All the texts' stems and closing punctuation in one run, as numbers."""

    def __init__(self, pieces: Pieces, language: str) -> None:
        words_in_pieces, words = pieces.words
        stems, self.names = tally([[START, *PUNCTUATION, *stems_of(words, language)]])
        stem_of_word = stems.indices[1 + len(PUNCTUATION) :]
        marks = np.array([PUNCTUATION.find(piece[-1]) + 1 for piece in pieces.distinct], np.int64)
        ends = words_in_pieces.indptr[1:][marks > 0]
        in_pieces = np.insert(stem_of_word[words_in_pieces.indices], ends, marks[marks > 0])
        sizes = np.diff(words_in_pieces.indptr) + (marks > 0)
        used, piece_starts = pieces.in_texts.indices, pieces.in_texts.indptr
        firsts = np.r_[0, sizes[used].cumsum()]
        offsets = np.repeat((sizes.cumsum() - sizes)[used] - firsts[:-1], sizes[used])
        self.ids: Ints = in_pieces[offsets + np.arange(firsts[-1])].astype(np.int64)
        self.n_texts = len(piece_starts) - 1
        self.texts = np.repeat(np.arange(self.n_texts), np.diff(firsts[piece_starts]))
        self.places = np.arange(len(self.ids)) - firsts[piece_starts][self.texts]

    def joined(self, left: Ints, left_names: list[str], chosen: Bools) -> tuple[Ints, list[str]]:
        """Return a number for each chosen token with what is to its left, and those pairs."""
        pairs, ids = np.unique(left * len(self.names) + self.ids[chosen], return_inverse=True)
        lefts, rights = (part.tolist() for part in np.divmod(pairs, len(self.names)))
        names = self.names
        return ids, [f"{left_names[a]} {names[b]}" for a, b in zip(lefts, rights, strict=True)]

    def counts(self, *kinds: tuple[Bools, Ints, list[str]]) -> Counts:
        """Count several kinds of pattern, each given as its tokens, their numbers and names."""
        blocks = []
        for chosen, ids, names in kinds:
            starts = np.searchsorted(self.texts[chosen], np.arange(self.n_texts + 1))
            cells = np.ones(len(ids), np.float32), ids.astype(np.int32), starts.astype(np.int32)
            blocks.append(sparse.csr_array(cells, (self.n_texts, len(names))))
        return sparse.hstack(blocks, format="csr"), [name for kind in kinds for name in kind[2]]


class _Starts:
    """The starts of a batch of texts, cut up once for every kind of pattern."""

    def __init__(self, texts: Texts, language: str, reads_emoji: bool) -> None:
        self.language = language
        if reads_emoji and max(map(len, texts.prose), default=0) <= MAX_CHARACTERS:
            self.pieces = texts.pieces
        else:
            starts = (text[:MAX_CHARACTERS] for text in texts.prose)
            self.pieces = Pieces(starts if reads_emoji else map(without_emoji, starts))

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens(self.pieces, self.language)

    @cached_property
    def words(self) -> Counts:
        return self.pieces.count()


_STARTS: WeakKeyDictionary[Texts, dict[tuple[str, bool], _Starts]] = WeakKeyDictionary()


def _starts_of(texts: Texts, language: str, reads_emoji: bool) -> _Starts:
    known = _STARTS.setdefault(texts, {})
    if (language, reads_emoji) not in known:
        known[language, reads_emoji] = _Starts(texts, language, reads_emoji)
    return known[language, reads_emoji]


def tokens_of(texts: Texts, language: str) -> Tokens:
    return _starts_of(texts, language, True).tokens


def _phrases(starts: _Starts) -> Counts:
    """Return words, stop words and punctuation, and each pair of them."""
    tokens = starts.tokens
    read = tokens.places < MAX_TOKENS
    before = np.where(tokens.places == 0, 0, np.roll(tokens.ids, 1))[read]
    pairs = tokens.joined(before, tokens.names, read)
    return tokens.counts((read, tokens.ids[read], tokens.names), (read, *pairs))


def _openings(starts: _Starts) -> Counts:
    """Return the first four words, and the first one, two and three as wholes: "how many"."""
    tokens = starts.tokens
    kinds = [(tokens.places < 4, tokens.ids[tokens.places < 4], tokens.names)]
    so_far, names = np.zeros(tokens.n_texts, np.int64), [START]
    for place in range(3):
        here = tokens.places == place
        so_far[tokens.texts[here]], names = tokens.joined(so_far[tokens.texts[here]], names, here)
        kinds.append((here, so_far[tokens.texts[here]], names))
    return tokens.counts(*kinds)


def _spellings(starts: _Starts) -> Counts:
    """Return the runs of three to five letters in each word, and not in each text.

    They see through typing errors and compounds.
    """
    padded = map(" {} ".format, starts.words[1])
    return tally(_cutter(len(word))(word) for word in padded)


@lru_cache(64)
def _cutter(length: int) -> Callable[[str], Iterable[str]]:
    """Return a function that cuts a word of this length into all its runs in one quick call."""
    runs = [slice(at, at + n) for n in (3, 4, 5) for at in range(length - n + 1)]
    return itemgetter(*runs) if len(runs) > 1 else lambda word: map(word.__getitem__, runs)


COUNTERS: dict[str, Callable[[_Starts], Counts]] = {
    "phrases": _phrases,
    "openings": _openings,
    "spellings": _spellings,
}


@record
class Patterns:
    """The view of texts as TF-IDF rows of one kind of pattern."""

    kind: str
    """A key of `COUNTERS`."""
    language: str
    patterns: tuple[str, ...]
    idf: Floats
    reads_emoji: bool = False
    """False in older model files, whose phrases pass over emoji."""
    salt: str = ""
    """Set in a model file, which has hashes in place of the patterns."""

    def compute(self, texts: Texts) -> Sparse | Factored:
        if not self.patterns:
            return sparse.csr_array((len(texts), 0), dtype=np.float32)
        starts = _starts_of(texts, self.language, self.reads_emoji)
        return self.weigh(COUNTERS[self.kind](starts), starts)

    def weigh(self, counts: Counts, starts: _Starts) -> Sparse | Factored:
        rows = regroup(counts[0], hashed(counts[1], self.salt), self._columns)
        if self.kind == "spellings":
            return self._through_words(starts.words[0], rows)
        rows.data = (1 + np.log(rows.data)) * self.idf[rows.indices]
        return unit_rows(rows)

    def _through_words(self, words: Sparse, runs: Sparse) -> Factored:
        """A text has ten runs to a word, so its rows are kept as the sum of its words' rows.

        That is exact but for the runs that a text repeats, which `rest` puts right.
        """
        rest = words @ runs
        idf = self.idf[rest.indices]
        counted, rest.data = rest.data * idf, (1 + np.log(rest.data)) * idf
        lengths = row_norms(rest)
        scales = 1 / np.where(lengths > 0, lengths, np.inf)
        rest.data -= counted
        rest.eliminate_zeros()
        runs.data *= self.idf[runs.indices]
        return Factored(scaled_rows(words, scales), runs, scaled_rows(rest, scales))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {pattern: column for column, pattern in enumerate(self.patterns)}


def fit_patterns(kind: str, texts: Texts, language: str) -> Patterns:
    """Return the view, and leave `texts` knowing its matrix."""
    starts = _starts_of(texts, language, True)
    found, seen = COUNTERS[kind](starts)
    found.sum_duplicates()
    counts = starts.words[0] @ found if kind == "spellings" else found
    columns = {*common_columns(counts, names=seen).tolist()}
    if kind == "phrases" and len(texts) < SMALL_CORPUS:
        # Single words only, since the pairs that only one text has would spell it out.
        columns.update(at for at in common_columns(counts, 1, seen).tolist() if " " not in seen[at])
    # In alphabetical order. In the order that they were met, phrases would spell the texts out.
    kept = sorted(columns, key=seen.__getitem__)
    n_texts = np.bincount(counts.indices, minlength=len(seen))[kept]
    # An opening matters for being first, and the common ones ("who", "why") matter most.
    idf = np.ones(len(kept)) if kind == "openings" else 1 + np.log(len(texts) / n_texts)
    view = Patterns(kind, language, (*map(seen.__getitem__, kept),), idf.astype(np.float32), True)
    texts.known[view] = view.weigh((found, seen), starts)
    return view
