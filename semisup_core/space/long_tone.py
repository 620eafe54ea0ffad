"""The tone of a long English text as a whole.

A word list says little of one, since most of its kind and unkind words belong to the story that
it tells. So the list only teaches: each word of the corpus gets the tone of the texts that use it.
"""

from itertools import chain

import numpy as np

from semisup_core.arrays import Floats, Sparse
from semisup_core.records import record
from semisup_core.space.encoders.view import Encoder
from semisup_core.space.matrices import unit_rows
from semisup_core.space.text.passages import passages_of
from semisup_core.space.text.terms import Terms
from semisup_core.space.text.tone import fit_tone
from semisup_core.space.topics import Meaning
from semisup_core.space.views import Texts

MAX_PASSAGES = 60
MIN_TEXTS = 5
OPINIONATED = 0.3
"""The mean of both kind and unkind words in a passage from which the view counts in full."""
ENCODER_SHARE = 0.5
"""The spread of the encoder's own sense of tone, beside that of the words."""
_FRAMES = ("It was {}.", "I think that this one is {}.", "The work is {}.")
_KIND = "excellent,wonderful,great,very good,brilliant,superb,impressive,delightful"
_UNKIND = "terrible,awful,poor,very bad,stupid,dreadful,disappointing,useless"


@record
class LongTone:
    """One column, which is linear in the words that a text has and in its encoder vector."""

    terms: Terms
    weights: Floats
    valences: Floats
    meaning: Meaning | None
    axis: Floats | None
    centre: float

    def compute(self, texts: Texts) -> Floats:
        rows = _present(texts[self.terms], self.weights)
        tones = rows @ self.valences - self.centre * (rows.sum(axis=1) > 0)
        if self.meaning and self.axis is not None:
            tones += texts[self.meaning] @ self.axis
        column: Floats = tones.astype(np.float32)[:, None]
        return column


def fit_long_tone(texts: Texts, terms: Terms, meaning: Meaning | None) -> LongTone:
    """Return the view, scaled so that these texts' rows have a spread of about 1 at most."""
    counts = texts[terms]
    n_texts = np.bincount(counts.indices, minlength=counts.shape[1]).clip(min=1)
    # A word that comes in bursts names a subject, and not a feeling (Church and Gale, 1995).
    evenness = n_texts / (len(texts) * -np.expm1(-counts.sum(axis=0).clip(min=1) / len(texts)))
    weights = (n_texts >= MIN_TEXTS) * evenness**4 * np.log(len(texts) / n_texts) ** 0.5
    rows = _present(counts, weights)

    listed, strength = _listed_tones(texts)
    taught, axis = _standardised(listed), None
    if meaning:
        axis = _mean_vector(meaning.encoder, _KIND) - _mean_vector(meaning.encoder, _UNKIND)
        taught += _standardised(texts[meaning] @ axis)
        axis *= strength * ENCODER_SHARE / _spread(texts[meaning] @ axis)
    valences = rows.T @ taught
    valences *= strength / _spread(rows @ valences)
    return LongTone(terms, weights, valences, meaning, axis, float(np.mean(rows @ valences)))


def _listed_tones(texts: Texts) -> tuple[Floats, float]:
    """Return each text's tone by the word list, and from 0 to 1 how opinionated the texts are."""
    passages = [passages_of(text, MAX_PASSAGES) or [""] for text in texts.prose]
    tone = fit_tone(joined := Texts([*chain(*passages)]))
    kind, unkind, balances = joined[tone].T / tone.scale
    by_text = np.split(balances, np.cumsum([*map(len, passages)])[:-1])
    # Writers sum up at the end.
    tones = [np.average(own, weights=0.3 + np.linspace(0, 1, len(own)) ** 2) for own in by_text]
    return np.array(tones), min(float(min(kind.mean(), unkind.mean())) / OPINIONATED, 1)


def _mean_vector(encoder: Encoder, words: str) -> Floats:
    sentences = [frame.format(word) for frame in _FRAMES for word in words.split(",")]
    mean: Floats = encoder.encode(sentences).mean(axis=0)
    return mean


def _present(counts: Sparse, weights: Floats) -> Sparse:
    rows = counts.copy()
    rows.data = weights[counts.indices]
    return unit_rows(rows)


def _standardised(values: Floats) -> Floats:
    return (values - float(values.mean())) / _spread(values)


def _spread(values: Floats) -> float:
    return max(float(values.std()), 1e-3)
