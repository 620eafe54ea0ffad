"""The documents of a project that are references, and which of them are the same paper.

A missed duplicate costs one read, and a false one may lose a study. So something must speak for a
match, and nothing against it. A DOI is not enough, since a supplement's abstracts share one.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import unescape
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from semisup_core.arrays import Ints
from semisup_core.files.columns.citation import Citation, citation_of, holds_references
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.text.words import words_of
from semisup_core.store.corpus import Corpus
from semisup_core.store.events import Kind

SHORTEST_TITLE = 20
"""Letters. Many papers are called "Editorial" or "Wilson's disease"."""
SHORTEST_RESPELLED = 6
LIKE_ABSTRACTS = 0.75
"""The share of the shorter abstract's word pairs that the other must have. A conference abstract
and its later paper mostly have less, and a reviewer may include just one of them."""
MOST_COMPARED = 20

_MARKUP = re.compile(r"</?\w+>|(?<=\S)(\s*\[(review|\d+ refs|article in \w+|\w{4,})\]\.?)+$", re.I)
_NO_ABSTRACT = re.compile(r"(?i)\W*(no abstract|(abstract )?(not |un)available)[\w ]{0,15}\W*")
_FILLERS = frozenset({"al", "and", "de", "der", "et", "for", "journal", "of", "the", "van", "von"})


@dataclass(frozen=True)
class _Record:
    citation: Citation

    @cached_property
    def title(self) -> list[str]:
        return _words(_MARKUP.sub("", unescape(self.citation.title)))

    @property
    def doi(self) -> str:
        return self.citation.doi.lower()

    @cached_property
    def word_pairs(self) -> set[tuple[str, str]]:
        abstract = self.citation.abstract
        return set(pairwise([] if _NO_ABSTRACT.fullmatch(abstract) else _words(abstract)))

    @cached_property
    def surnames(self) -> set[str]:
        names = " ".join(name.partition(",")[0] for name in self.citation.authors.split(";"))
        return {word for word in _words(names) if len(word) > 1} - _FILLERS

    @property
    def keys(self) -> list[Hashable]:
        """What a duplicate shares with it: its DOI, its title, or the starts of its words."""
        starts = tuple(word[:2] for word in self.title)
        return [key for key in (self.doi, "".join(self.title), starts) if key]


def originals_of(citations: Sequence[Citation], apart: Collection[int] = ()) -> list[int]:
    """Return, for each citation, the first that is the same paper, which may be itself.

    Those at the indexes `apart` are nobody's duplicate.
    """
    records = [*map(_Record, citations)]
    originals: list[int] = []
    by_key: defaultdict[Hashable, list[int]] = defaultdict(list)
    copies: defaultdict[int, list[_Record]] = defaultdict(list)
    for at, record in enumerate(records):
        near = {other for key in record.keys for other in by_key[key][-MOST_COMPARED:]}
        alike = {originals[other] for other in near if _match(record, records[other])}
        fitting = [
            first
            for first in alike
            if not any(_conflict(record, copy) for copy in copies[first][-MOST_COMPARED:])
        ]
        # One that could be either of two papers is neither's.
        originals.append(fitting[0] if len(fitting) == 1 and at not in apart else at)
        if at not in apart:
            copies[originals[at]].append(record)
            for key in record.keys:
                by_key[key].append(at)
    return originals


def _match(first: _Record, second: _Record) -> bool:
    """Return whether enough speaks for two records being one paper."""
    same_title = _same_title(first.title, second.title)
    if first.doi and first.doi == second.doi:
        # PubMed puts a translated title in brackets.
        is_translated = first.citation.title.startswith("[") != second.citation.title.startswith(
            "["
        )
        return same_title or is_translated or _same_abstract(first, second)
    if not same_title:
        return False
    if len("".join(first.title)) < SHORTEST_TITLE:
        return bool(first.word_pairs) and first.word_pairs == second.word_pairs
    journals = first.citation.journal, second.citation.journal
    return _same_abstract(first, second) or not all(journals) or _same_journal(*journals)


def _conflict(first: _Record, second: _Record) -> bool:
    """Return whether the DOIs, years, authors or abstracts speak against it. Gaps say nothing."""
    years = first.citation.year, second.citation.year
    return bool(
        (first.doi and second.doi and first.doi != second.doi)
        # A paper may be online a year before it is in print.
        or (all(years) and abs(int(years[0]) - int(years[1])) > 1)
        or (first.surnames and second.surnames and first.surnames.isdisjoint(second.surnames))
        or (first.word_pairs and second.word_pairs and not _same_abstract(first, second))
    )


def _same_abstract(first: _Record, second: _Record) -> bool:
    one, other = first.word_pairs, second.word_pairs
    return len(one & other) >= LIKE_ABSTRACTS * min(len(one), len(other)) > 0


def _same_journal(first: str, second: str) -> bool:
    """Return whether one name may be the other's short form, as "J Hepatol" or "BMJ" is."""
    short, long = sorted(map(_words, (first, second)), key=lambda words: len("".join(words)))
    letters = iter("".join(long))
    return all(letter in letters for word in short if word not in _FILLERS for letter in word)


def _words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", re.sub("['’]", "", text))
    return words_of(re.sub("[\u0300-\u036f]", "", plain))


def _same_title(first: list[str], second: list[str]) -> bool:
    if "".join(first) == "".join(second):
        return True
    return len(first) == len(second) and all(map(_same_word, first, second))


def _same_word(first: str, second: str) -> bool:
    """Return whether long words are at most a letter apart, as "tumour" and "tumor" are."""
    longest = max(len(first), len(second))
    if longest < SHORTEST_RESPELLED or not (first + second).isalpha():
        return first == second
    at = next((at for at in range(longest) if first[at : at + 1] != second[at : at + 1]), longest)
    return first[at + (len(first) == longest) :] == second[at + (len(second) == longest) :]


@dataclass(frozen=True, eq=False)
class References:
    corpus: Corpus
    citations: dict[int, Citation]
    """By document id. A project of other texts has none."""
    apart: frozenset[int] = frozenset()
    """The ids of those that the user has said are no duplicates."""

    @cached_property
    def duplicates(self) -> dict[int, int]:
        """For the id of each duplicate, that of the copy which is kept: the first full one."""
        ids = sorted(self.citations, key=lambda id_: not self.citations[id_].abstract)
        apart = {at for at, id_ in enumerate(ids) if id_ in self.apart}
        originals = originals_of([self.citations[id_] for id_ in ids], apart)
        return {id_: ids[at] for id_, at in zip(ids, originals, strict=True) if id_ != ids[at]}

    @cached_property
    def original_rows(self) -> Ints:
        """For each row, the row that is read in its place, which is mostly itself."""
        corpus, n_rows = self.corpus, self.corpus.n_rows
        if not self.duplicates:
            return np.arange(n_rows)
        pairs = np.array([*self.duplicates.items()])
        copies, kept = corpus.rows[corpus.positions_of(pairs.ravel())].reshape(-1, 2).T
        links = sparse.csr_array((np.ones(len(kept)), (copies, kept)), (n_rows, n_rows))
        groups: Ints = connected_components(links, directed=False)[1]
        originals: Ints = np.unique(groups, return_index=True)[1]
        originals[groups[kept]] = kept
        return originals[groups]


def references_of(workspace: Workspace, corpus: Corpus) -> References:
    def read() -> References:
        layouts = [entry.layout for entry in workspace.imports() if entry.holds_examples]
        if not any(map(holds_references, layouts)):
            return References(corpus, {})
        ids = set(corpus.ids[corpus.is_example].tolist())
        found = {id_: citation_of(row) for id_, row in workspace.store.originals() if id_ in ids}
        return References(
            corpus, {id_: one for id_, one in found.items() if one.title or one.abstract}
        )

    references = corpus.memo.get("references", read)
    if not references.citations:
        return references
    log = workspace.state().log
    apart = frozenset(log["document"][log.where(Kind.KEEP_APART)].tolist())
    return corpus.memo.get(("references", apart), lambda: replace(references, apart=apart))
