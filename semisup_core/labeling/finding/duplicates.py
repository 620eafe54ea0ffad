"""Which references are the same paper, as several databases give it.

A missed duplicate costs one read, and a false one may lose a study. So titles must be all but
the same, and nothing else may speak against the match.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence
from html import unescape

from semisup_core.files.citation import Citation
from semisup_core.space.words import words_of

SHORTEST_TITLE = 20
"""Letters. Many papers are called "Editorial" or "Wilson's disease"."""
SHORTEST_RESPELLED = 6
LIKE_ABSTRACTS = 0.5
"""The share of the shorter abstract's words that the other must have."""
MOST_COMPARED = 20

_MARKUP = re.compile(r"</?\w+>|(?<=\S)(\s*\[(review|\d+ refs|article in \w+|\w{4,})\]\.?)+$", re.I)


def originals_of(citations: Sequence[Citation]) -> list[int]:
    """Return, for each citation, the first that is the same paper, which may be itself."""
    titles = [_words(_MARKUP.sub("", unescape(citation.title))) for citation in citations]
    originals: list[int] = []
    by_doi: dict[str, int] = {}
    by_title: defaultdict[Hashable, list[int]] = defaultdict(list)
    dois: dict[int, str] = {}
    for at, (citation, title) in enumerate(zip(citations, titles, strict=True)):
        doi = citation.doi.lower()
        keys = "".join(title), tuple(word[:2] for word in title)
        alike = (
            originals[other]
            for key in keys
            for other in by_title[key][-MOST_COMPARED:]
            if (not doi or dois.get(originals[other], doi) == doi)
            and _same_title(title, titles[other])
            and _same_paper(citation, citations[other], len(keys[0]) >= SHORTEST_TITLE)
        )
        originals.append(original := by_doi[doi] if doi in by_doi else next(alike, at))
        if doi:
            by_doi[doi], dois[original] = original, doi
        for key in keys:
            by_title[key].append(at)
    return originals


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


def _same_paper(first: Citation, second: Citation, is_telling: bool) -> bool:
    """Return whether all else allows two citations of one title to be the same."""
    gap = abs(int(first.year) - int(second.year)) if first.year and second.year else None
    if gap and gap > 1:  # A paper may be online a year before it is in print.
        return False
    if first.abstract and second.abstract:
        one, other = set(words_of(first.abstract)), set(words_of(second.abstract))
        if len(one & other) >= LIKE_ABSTRACTS * min(len(one), len(other)):
            return is_telling or one == other
        return is_telling and gap == 0
    return is_telling
