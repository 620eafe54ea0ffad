"""Class shares from a model's predictions, corrected by a random sample of true classes.

For each class the rows fall into two strata: those predicted to be of it, and the rest. Their
sizes are known, and the sample tells how much of each truly is of the class (post-stratification).
The better the model, the purer the strata and the narrower the interval. A bad model costs
width, and not coverage.
"""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.assessment.statistics.intervals import jeffreys
from semisup_core.models.scores import Scores

MOST_BANDS = 5
CHECKS_PER_BAND = 10
FEW_SIGHTINGS = 2.5
TAIL = 0.02
"""Of each stratum's interval. At 2.5%, their sum holds in about 94% of whole projects."""


@dataclass(frozen=True, eq=False)
class Guesses:
    """Some rows' predicted classes, and how far ahead of the runner-up each was."""

    classes: Ints
    margins: Floats

    @classmethod
    def of(cls, scores: Scores[np.integer]) -> "Guesses":
        second, first = np.partition(scores.probabilities, -2, axis=1)[:, -2:].T
        return cls(scores.answers, first - second)

    def __getitem__(self, rows: Ints) -> "Guesses":
        return Guesses(self.classes[rows], self.margins[rows])


def corrected_shares(
    unread: Guesses,
    checked: Guesses,
    truth: Ints,
    n_classes: int,
    weights: Floats | None = None,
    copies: float = 1,
    unread_weights: Floats | None = None,
) -> tuple[Floats, Floats, Floats]:
    """Each class's share of the unread rows, with the ends of its 95% interval.

    `truth` has the classes of the checked rows, a random sample of others like them, and
    `weights` how many rows each stands for. `copies` is how many unread rows share the text of a
    typical one, in the `unread_weights` of a survey if there are any.
    """
    weights = matched(checked.margins, unread.margins, weights, unread_weights)

    def count(classes: Ints, among: Floats | None = None) -> Floats:
        return np.bincount(classes, among, n_classes).astype(float)

    # Row 0 is the stratum of each class's predictions, and row 1 is the rest.
    right = checked.classes == truth
    sizes, sampled = (
        np.array([counts, counts.sum() - counts])
        for counts in (count(unread.classes, unread_weights), count(checked.classes, weights))
    )
    found = np.array([count(truth, weights * right), count(truth, weights * ~right)])
    parts = sizes / sizes[:, 0].sum()

    # A stratum that the sample missed is taken at the model's word, with an interval of 0 to 1.
    seen = sampled > 1e-6
    rates = np.where(seen, found / np.where(seen, sampled, 1), [[1], [0]]).clip(0, 1)
    # The unread rows are themselves a finite draw, which adds 1 / size to the sample's 1 / n.
    # Copies of a text go together, so they count as one in that size.
    draws = sizes / copies
    lows, highs = jeffreys(rates, seen * sampled * draws / np.maximum(sampled + draws, 1), TAIL)

    # The strata's margins add in quadrature, each side by itself (the MOVER rule). That fails
    # below a rate that rests on a sighting or two, where the margins add in full.
    corrected = (parts * rates).sum(axis=0)
    below = parts * (rates - lows)
    is_thin = np.minimum(sampled[0], found[1]) < FEW_SIGHTINGS
    low = corrected - np.where(is_thin, below.sum(axis=0), np.linalg.norm(below, axis=0))
    high = corrected + np.linalg.norm(parts * (highs - rates), axis=0)

    noise = np.sum(parts**2 * rates * (1 - rates) / np.maximum(sampled, 1))
    shares = _shrunk(corrected, parts[0], noise)
    return shares, low.clip(0, shares), high.clip(shares, 1)


def matched(
    checked: Floats, unread: Floats, weights: Floats | None, unread_weights: Floats | None = None
) -> Floats:
    """Weights under which the checks' margins are spread like those of the unread rows.

    The queue takes the doubtful rows for labeling, so the rest are easier than a random sample.
    The weights add up to the number of checks that they are worth (Kish's effective size).
    """
    weights = np.ones(len(checked)) if weights is None else weights
    n_bands = int(np.clip(len(checked) // CHECKS_PER_BAND, 1, MOST_BANDS))
    edges = np.quantile(checked, np.arange(1, n_bands) / n_bands)
    bands = np.searchsorted(edges, checked)
    # One extra row in each band, so that no check's weight is zero.
    wanted = np.bincount(np.searchsorted(edges, unread), unread_weights, n_bands) + 1
    worth: Floats = weights * wanted[bands] / np.bincount(bands, weights)[bands]
    return worth * float(worth.sum() / (worth**2).sum())


def _shrunk(corrected: Floats, counted: Floats, noise: float) -> Floats:
    """As much of the correction as stands out from its own noise, as James and Stein would.

    With 30 checks, one mistake would otherwise move a class by three points.
    """
    signal = float(np.sum((corrected - counted) ** 2))
    shares: Floats = counted + (corrected - counted) * (1 - noise / signal if signal > noise else 0)
    return shares / shares.sum() if shares.any() else counted
