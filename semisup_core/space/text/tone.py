"""How pleased or displeased an English text sounds, by the word list of Hutto and Gilbert (2014).

A few labels can't teach which of thousands of words are kind. With this view they need only teach
whether kindness matters.
"""

from collections import defaultdict
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from semisup_core.arrays import Floats
from semisup_core.records import record
from semisup_core.space.text.languages import stems_of
from semisup_core.space.text.patterns import tokens_of
from semisup_core.space.text.words import fold
from semisup_core.space.views import Texts

NEGATIONS = frozenset({"not", "no", "t", "never", "cannot", "without", "noth", "dont", "cant"})
"""As stems. The "t" is what is left of "don't"."""
NEGATION_REACH, NEGATED, NEGATION_VALENCE = 3, -0.5, -0.7


@record
class Tone:
    """Three columns: the text's kind words, its unkind ones, and their balance."""

    stems: tuple[str, ...]
    valences: Floats
    """The whole list, from -4 to 4, so it says nothing of the corpus."""
    scale: float

    def compute(self, texts: Texts) -> Floats:
        tokens = tokens_of(texts, "english")
        valences = np.array([self._by_stem.get(name, 0.0) for name in tokens.names])[tokens.ids]
        negates = np.array([name in NEGATIONS for name in tokens.names])[tokens.ids]
        negated = np.zeros(len(valences), bool)
        for back in range(1, NEGATION_REACH + 1):
            negated |= np.roll(negates, back) & (tokens.places >= back)
        valences = np.where(negated, NEGATED, 1) * valences + NEGATION_VALENCE * negates
        kind, unkind, lengths = (
            np.bincount(tokens.texts, part, len(texts))
            for part in (valences.clip(0), -valences.clip(max=0), None)
        )
        sums = np.column_stack([kind, unkind, kind - unkind])
        columns = np.tanh(sums / (0.75 * np.sqrt(lengths + 4))[:, None])
        rows: Floats = self.scale * columns
        return rows.astype(np.float32)

    @cached_property
    def _by_stem(self) -> dict[str, float]:
        return dict(zip(self.stems, self.valences.tolist(), strict=True))


def fit_tone(texts: Texts) -> Tone:
    """Return the view, scaled so that these texts' rows have a spread of 1."""
    rows = Tone(*_lexicon(), 1.0).compute(texts)
    # The floor keeps a corpus with hardly a feeling in it from magnifying the few that it has.
    length = max(float(np.sqrt(rows.var(axis=0).sum())), 0.3)
    return Tone(*_lexicon(), 1 / length)


@cache
def _lexicon() -> tuple[tuple[str, ...], Floats]:
    def table(name: str) -> list[list[str]]:
        lines = (files("vaderSentiment") / name).read_text("utf-8").splitlines()
        return [line.split("\t")[:2] for line in lines]

    words = {word: float(value) for word, value in table("vader_lexicon.txt") if word.isalpha()}
    by_stem = defaultdict(list)
    for stem, valence in zip(stems_of(words, "english"), words.values(), strict=True):
        by_stem[stem].append(valence)
    for emoji, name in table("emoji_utf8_lexicon.txt"):
        if valence := sum(words.get(word, 0) for word in name.split()):
            by_stem[fold(emoji)].append(valence)
    stems = tuple(sorted(by_stem))
    return stems, np.array([sum(by_stem[s]) / len(by_stem[s]) for s in stems], np.float16)
