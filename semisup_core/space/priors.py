"""What each view is worth to `auto` before any label. A view without a row here is not learned."""

from collections.abc import Collection
from dataclasses import dataclass

BESIDE_WORDS = 0.15
"""What is left of a column's weight where there is a text too. Most columns then say little."""
BESIDE_MANY_WORDS = 0.45
"""And of the encoder's where the texts are long, and so have words enough to go by."""


@dataclass(frozen=True)
class Prior:
    """Dense views need few labels, and sparse ones draw finer lines."""

    weight: float
    multi_weight: float = 0.0
    """The weight where a text has several classes. Words find a class that one clause has."""
    count: float = 0.0
    """What an occurrence counts for in naive Bayes. Phrases add word order, and repeat words."""
    of_columns: bool = False


PRIORS = {
    "smoothed": Prior(1.5, 0.3),
    "neighbours": Prior(0.3, 0.2),
    "topics": Prior(0.6, 0.7),
    "meaning": Prior(1.2, 1.3),
    "words": Prior(0.4, 1.0, count=1.0),
    "phrases": Prior(0.4, 0.7, count=0.5),
    "openings": Prior(0.3),
    "tone": Prior(0.1),
    "long_tone": Prior(0.12),
    "numbers": Prior(0.3, 0.3, of_columns=True),
    "kernel": Prior(0.8, 0.8, of_columns=True),
    "diffusion": Prior(0.5, 0.5, of_columns=True),
    "levels": Prior(1.0, 1.0, count=1.0, of_columns=True),
    "k-mers": Prior(1.0, 1.0, count=1.0, of_columns=True),
    "aligned k-mers": Prior(0.1, 0.1, of_columns=True),
}


def prior_weights(
    names: Collection[str], *, has_words: bool, several: bool = False
) -> dict[str, float]:
    """Return the weight of each of the named views that has one."""
    weights = {}
    for name, prior in PRIORS.items():
        weight = prior.multi_weight if several else prior.weight
        if has_words and prior.of_columns:
            weight *= BESIDE_WORDS
        if "long_tone" in names and name in ("meaning", "smoothed"):
            weight *= BESIDE_MANY_WORDS
        if weight and name in names and (has_words or prior.of_columns):
            weights[name] = weight
    return weights
