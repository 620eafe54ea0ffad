"""Names for groups of texts: the phrases that they use and the others don't."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from scipy.special import xlogy

from semisup_core.arrays import Bools, Ints
from semisup_core.space.features import at_random
from semisup_core.space.text.languages import stop_words_of
from semisup_core.space.text.terms import fit_terms
from semisup_core.space.text.words import fold, is_informative, is_unspaced

CHARACTERS = 300
TEXTS_READ, FEWEST_READ = 4_000, 6
"""The texts in which phrases are sought, over all groups and in each."""
KEYWORDS = 12
LONGEST, MOST_KEYWORDS = 6, 3
"""The words of a name, and those among them that are no fillers."""
WELL_COVERED = 0.4
"""A phrase that fewer of a group's texts bear out is joined by a second."""

# scikit-learn's stop words have some that name subjects, and lack some that never do.
_NAMING = "top up back out off bill system fire interest amount name call side front move how"
_FILLERS = """aren couldn didn doesn don hadn hasn haven isn shouldn wasn weren won wouldn cant dont
    im ive did does doing got just know like need want said says say tell use using way"""
_BEFORE_A_VERB = re.compile("i|you|we|it|to|t|not|is|are|was|were|be|been|being|get|got|still|has")
_NEVER_FIRST = ("up", "out", "off", "back")
_ADDRESS = re.compile(r"(?<!\S)\S*(?:://|@)\S+")
_JOINS = re.compile(r"[ '’-]?")

Phrase = frozenset[int]
"""A phrase's keywords, by column. Their order and the words between them are left out."""


@dataclass
class _Uses:
    """How a phrase is used in a group's texts."""

    spellings: Counter[str] = field(default_factory=Counter)
    n_whole: int = 0
    """The uses that no further word carries on, as "up" does "top"."""
    n_verbs: int = 0
    """The signs that it is no noun."""

    @property
    def n(self) -> int:
        return self.spellings.total()

    @property
    def spelling(self) -> str:
        return max(self.spellings, key=lambda each: (self.spellings[each], -len(each)))

    @property
    def is_noun(self) -> bool:
        return self.n_verbs < self.n / 4 < self.n_whole

    @property
    def fluency(self) -> float:
        """How well it reads alone. A lone verb or adjective doesn't."""
        is_lone = not (self.is_noun or " " in self.spelling)
        return float(self.n**0.1 * ((self.n_whole + 0.5) / (self.n + 1)) ** 0.5 / (1 + is_lone / 2))


class PhraseNamer:
    """Names groups of some texts, by what sets each apart from all of those texts."""

    def __init__(self, texts: Sequence[str], language: str) -> None:
        self._texts = [" ".join(_ADDRESS.sub(".", text[:CHARACTERS]).split()) for text in texts]
        self._terms, counts = fit_terms(self._texts, language, drop_stop_words=False, min_texts=1)
        self._has = (counts > 0).astype(np.float32)
        # One text more than there are, so that all texts together still have their commonest words.
        self._shares = self._has.sum(axis=0) / (len(texts) + 1)
        self._fillers = stop_words_of(self._terms.language)
        if self._terms.language == "english":
            self._fillers = self._fillers - {*_NAMING.split()} | {*_FILLERS.split()}
        self._is_keyword = np.array([*map(self._says_something, self._terms.spellings)], bool)

    def names(
        self, groups: Sequence[Ints], taken: Collection[str] = (), *, broad: bool = False
    ) -> list[str]:
        """Return a name for each group of indexes. No two have the same words, in any order.

        A group that nothing sets apart gets an empty one. `broad` names are shorter, and true of
        more of a group.
        """
        used = {self._words(name) for name in taken}
        n_read = max(TEXTS_READ // max(len(groups), 25) // (3 if broad else 1), FEWEST_READ)
        offers = [
            (-score, at, name)
            for at, group in enumerate(groups)
            for score, name in self._offers(group, n_read, broad)
        ]
        names: dict[int, str] = {}
        for _, at, name in sorted(offers):
            if at not in names and (words := self._words(name)) not in used:
                names[at] = name[0].upper() + name[1:] if name.split()[0].islower() else name
                used.add(words)
        return [names.get(at, "") for at in range(len(groups))]

    def uses_keyword(self, group: Ints) -> Bools:
        """Return whether each of all the texts has the word that best sets a group apart."""
        uses: Bools = self._has[:, [*self._keywords(group)][:1]].sum(axis=1) > 0
        return uses

    def _offers(self, group: Ints, n_read: int, broad: bool) -> Iterator[tuple[float, str]]:
        """Yield possible names with their scores: phrases, and pairs of nouns for unlike texts."""
        weights = self._keywords(group)
        has = dict(zip(weights, self._has[group][:, [*weights]].toarray().T > 0, strict=True))
        phrases = self._phrases(group[at_random(len(group), n_read)], weights)
        covers = {one: np.all([has[word] for word in one], axis=0) for one in phrases}
        scores = {
            one: sum(weights[word] ** 0.5 for word in one)
            * covers[one].mean() ** (0.8 if broad else 0.2)
            * uses.fluency
            for one, uses in phrases.items()
        }
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)[:KEYWORDS]
        nouns = [one for one in ranked if phrases[one].is_noun]
        joint = " and " if self._terms.language == "english" else ", "
        for one in ranked:
            yield scores[one], phrases[one].spelling
            for other in nouns if one in nouns and covers[one].mean() < WELL_COVERED else ():
                gain = (covers[other] > covers[one]).sum() / covers[one].sum()
                if (
                    len(one | other) == len(one) + len(other) <= MOST_KEYWORDS + 1
                    and gain > 0.3
                    and scores[other] < scores[one]
                ):
                    pair = phrases[one].spelling, phrases[other].spelling
                    yield scores[one] + scores[other] * min(gain, 1) / 10, joint.join(pair)

    def _keywords(self, group: Ints) -> dict[int, float]:
        """Return the best columns by p log(p / q), for shares p of the group and q of all texts."""
        n_using = self._has[group].sum(axis=0)
        columns = np.flatnonzero(self._is_keyword & (n_using >= min(2, len(group))) & (n_using > 0))
        shares = n_using[columns] / len(group)
        scores = xlogy(shares, shares / self._shares[columns])
        best = np.argsort(-scores, kind="stable")[: min(KEYWORDS, np.sum(scores > 0))]
        return dict(zip(columns[best].tolist(), scores[best].tolist(), strict=True))

    def _phrases(self, group: Ints, keywords: Collection[int]) -> dict[Phrase, _Uses]:
        """Return the phrases of a group's texts: single keywords, and longer ones that recur."""
        found: defaultdict[Phrase, _Uses] = defaultdict(_Uses)
        for text in map(self._texts.__getitem__, group.tolist()):
            spans = [w for w in self._terms.find(text) if not _is_syllable(text[w.start : w.end])]
            words = [fold(text[span.start : span.end]) for span in spans]
            ends = [
                *(not _JOINS.fullmatch(text[a.end : b.start]) for a, b in pairwise(spans)),
                True,
            ]
            columns = [span.column if span.column in keywords else None for span in spans]
            for first, last, phrase in self._runs(words, columns, ends):
                uses = found[phrase]
                uses.spellings[text[spans[first].start : spans[last].end]] += 1
                uses.n_whole += ends[last] or words[last + 1] in self._fillers
                is_verb = first > 0 and _BEFORE_A_VERB.fullmatch(words[first - 1])
                is_clause = words[first] == "how" or not self._fillers.isdisjoint(words[first:last])
                uses.n_verbs += bool(is_verb or is_clause)
        return {one: uses for one, uses in found.items() if len(one) == 1 or uses.n > 1}

    def _runs(
        self, words: list[str], columns: list[int | None], ends: list[bool]
    ) -> Iterator[tuple[int, int, Phrase]]:
        """Yield the runs from keyword to keyword, with no other words between them than fillers."""
        for first, word in enumerate(words):
            if columns[first] is None or word in _NEVER_FIRST:
                continue
            phrase = Phrase()
            for last, column in enumerate(columns[first : first + LONGEST], first):
                if column is not None and column not in phrase:
                    phrase |= {column}
                    if words[last] != "how":
                        yield first, last, phrase
                elif words[last] not in self._fillers:
                    break
                if ends[last] or len(phrase) == MOST_KEYWORDS:
                    break

    def _words(self, name: str) -> frozenset[int | None]:
        columns = (word.column for word in self._terms.find(name))
        return frozenset(each for each in columns if each is None or self._is_keyword[each])

    def _says_something(self, word: str) -> bool:
        return is_informative(word) and word not in self._fillers and not _is_syllable(word)


def _is_syllable(word: str) -> bool:
    """Return whether a word is one character of a script without spaces, whose pairs say more."""
    return len(word) == 1 and is_unspaced(word)
