"""Single words: which texts have them, and which words lie nearest."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from semisup_core.arrays import Bools
from semisup_core.methods.training import Training
from semisup_core.space.lsi import Projection
from semisup_core.space.text.languages import stems_of, stop_words_of
from semisup_core.space.text.terms import Terms, fit_terms
from semisup_core.space.text.words import fold
from semisup_core.space.views import Texts

NEAREST_WORDS = 10

SeenIn = Literal["labeled", "background", "nowhere"]


@dataclass(frozen=True)
class WordOrigin:
    word: str
    start: int
    end: int
    seen_in: SeenIn
    """"nowhere" is also for a word too rare to have a place in the space."""


@dataclass(frozen=True)
class NearWord:
    word: str
    stem: str
    similarity: float


class Vocabulary:
    def __init__(self, training: Training) -> None:
        self._terms = training.space.terms
        language = self._terms.language
        self._stop_words = frozenset(map(fold, stop_words_of(language)))
        # The space's own counts won't do, as it drops the words that only one text has.
        labeled = training.space.texts.take(training.labeled).prose
        terms, _ = fit_terms(labeled, language, drop_stop_words=False, min_texts=1)
        self._labeled_stems = frozenset(terms.stems)
        self.is_uninformative = self._uninformative(self._terms)
        """For each of the space's terms, whether it means too little to be shown as a link."""

    def origins(self, text: str) -> list[WordOrigin]:
        """Return each word of a text but the stop words, and where it has been seen."""
        found = self._terms.find(text)
        words = [fold(text[start:end]) for start, end, _ in found]
        stems = stems_of(words, self._terms.language)
        origins, reached = [], 0
        for (start, end, column), word, stem in zip(found, words, stems, strict=True):
            # Skipping overlaps leaves single characters in a script without spaces.
            if start >= reached and word not in self._stop_words:
                elsewhere: SeenIn = "nowhere" if column is None else "background"
                seen_in: SeenIn = "labeled" if stem in self._labeled_stems else elsewhere
                origins.append(WordOrigin(text[start:end], start, end, seen_in))
                reached = end
        return origins

    def background_first(self, text: str) -> list[str]:
        """Return a text's distinct words, starting with those that only the background knows."""
        order = ("background", "labeled", "nowhere")
        origins = sorted(self.origins(text), key=lambda seen: order.index(seen.seen_in))
        return list(dict.fromkeys(fold(seen.word) for seen in origins))

    def nearest(self, projection: Projection, texts: Texts, word: str) -> list[NearWord]:
        """Return the words whose vectors have the largest cosines with this word's."""
        terms, vectors = projection.weighted.terms, projection.term_vectors
        whole = max(terms.find(word), key=lambda found: found.end - found.start, default=None)
        if whole is None or whole.column is None:
            return []
        lengths = np.linalg.norm(vectors, axis=1)
        is_placed = lengths > 1e-6  # The direction of a shorter vector is rounding error.
        if not is_placed[whole.column]:
            return []
        cosines = vectors @ vectors[whole.column] / (lengths * lengths[whole.column] + 1e-30)
        uninformative = (
            self.is_uninformative if terms is self._terms else self._uninformative(terms)
        )
        # A word seen twice, both times beside a common one, would otherwise be the nearest to it.
        n_texts = np.bincount(texts[terms].indices, minlength=len(cosines))
        is_rare = n_texts < np.sqrt(n_texts[whole.column]).round()
        cosines[uninformative | is_rare | ~is_placed] = cosines[whole.column] = 0
        return [
            NearWord(terms.spellings[column], terms.stems[column], min(1.0, float(cosines[column])))
            for column in np.argsort(-cosines, kind="stable")[:NEAREST_WORDS].tolist()
            if cosines[column] > 0.005
        ]

    def _uninformative(self, terms: Terms) -> Bools:
        return np.array(
            [
                word in self._stop_words or word.isdigit() or (len(word) == 1 and word.isascii())
                for word in terms.spellings
            ],
            dtype=bool,
        )
