"""One class's share in each of many groups, most of which have few checks of their own.

This is small-area estimation with a logistic mixed model (Rao and Molina, 2015, chapter 10). The
log-odds that a row has the class are the classifier's times a slope, plus its group's intercept.
The intercepts scatter about a common one, so all checks tell how the classifier leans, and a
group's own tell how it leans there. The posterior is worked out on a grid, and then drawn from.

Borrowing is right for most groups, and wrong for one that is unlike the rest, such as a star
rating. So each group also gets an interval from its own checks alone. That is Jeffreys' interval,
narrowed by what the classifier knows of the rows. The interval that is given spans both.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit, logit, ndtr, softmax
from scipy.stats import hypergeom

from semisup_core.arrays import Bools, Floats, Ints

N_DRAWS = 2000
_N_SHARED = 40
"""The draws of what all groups share: the slope, and the intercepts' centre and scatter."""
_OWN_TAIL = 0.02
"""Under 2.5%, since Jeffreys' interval falls a little short with a handful of checks."""

_STEP = 0.1
_ODDS = np.linspace(-7, 7, 57)
_SLOPES = np.array([0, 0.15, 0.3, 0.5, 0.75, 1, 1.3, 1.7, 2.2, 3, 4.5])
_INTERCEPTS = np.arange(-80, 81) * _STEP
_CENTRES = np.linspace(-6, 6, 61)
_CENTRE_SPREAD = 2.5
# Never 0, and with Student's heavy tails: few checks can't show that no group is unlike the rest.
_SCATTERS = np.array([0.6, 1.2, 2.4])
_SCATTER_PRIOR = np.array([0.75, 0.2, 0.05])
_DEGREES = 3


@dataclass(frozen=True, eq=False)
class Rows:
    """Some texts' groups, probabilities of the class, and how many rows each stands for."""

    groups: Ints
    probabilities: Floats
    weights: Floats

    def histogram(self, n_groups: int, weights: Floats) -> Floats:
        """Return the weight in each group at each of `_ODDS`."""
        bins = np.searchsorted(expit((_ODDS[1:] + _ODDS[:-1]) / 2), self.probabilities)
        counts = np.bincount(self.groups * len(_ODDS) + bins, weights, n_groups * len(_ODDS))
        return counts.reshape(n_groups, -1).astype(float)


@dataclass(frozen=True, eq=False)
class Counts:
    """How many unread rows have the class in each group."""

    draws: Floats
    """A row for each draw from the posterior."""
    lows: Floats
    highs: Floats


def draw_counts(unread: Rows, checked: Rows, truth: Bools, n_groups: int) -> Counts:
    """Return the unread rows that have the class, given which of the `checked` ones do."""
    rng = np.random.default_rng(0)
    base = logit(np.clip(np.average(unread.probabilities, weights=unread.weights), 1e-3, 1 - 1e-3))
    # By bin, slope and intercept.
    odds = base + (_ODDS[:, None, None] - base) * _SLOPES[:, None] + _INTERCEPTS
    worth = checked.weights * checked.weights.sum() / (checked.weights**2).sum()  # Kish's size.
    fit = np.tensordot(checked.histogram(n_groups, worth * truth), log_expit(odds), 1)
    fit += np.tensordot(checked.histogram(n_groups, worth * ~truth), log_expit(-odds), 1)
    likelihood = np.exp(fit - fit.max(axis=(1, 2), keepdims=True))

    # By scatter, centre and intercept.
    distance = (_INTERCEPTS - _CENTRES[:, None]) / _SCATTERS[:, None, None]
    kernel = (1 + distance**2 / _DEGREES) ** (-(_DEGREES + 1) / 2)
    kernel /= kernel.sum(axis=2, keepdims=True)
    evidence = np.log(np.tensordot(likelihood, kernel, (2, 2)) + 1e-300).sum(axis=0)
    prior = np.log(_SCATTER_PRIOR)[:, None] - (_CENTRES / _CENTRE_SPREAD) ** 2 / 2
    # Evenly spaced, so that a few stand for the posterior. Each costs a table for every group.
    places = (np.arange(_N_SHARED) + 0.5) / _N_SHARED
    drawn = np.searchsorted(softmax(evidence + prior).cumsum(), places).repeat(N_DRAWS // _N_SHARED)
    distinct, which = np.unique(drawn, return_inverse=True)
    of_distinct, scatters, centres = np.unravel_index(distinct, evidence.shape)
    slopes = of_distinct[which]

    histogram, priors = unread.histogram(n_groups, unread.weights), kernel[scatters, centres]
    expected, sizes = np.tensordot(histogram, expit(odds), 1), histogram.sum(axis=1)
    squares = np.bincount(unread.groups, unread.weights**2, n_groups)
    hits, misses = (np.bincount(checked.groups, worth * part, n_groups) for part in (truth, ~truth))

    def draw(group: int, posteriors: Floats, rows: Ints) -> Floats:
        """Return counts, each for an intercept that is drawn from one row of `posteriors`."""
        below = np.cumsum(posteriors + 1e-300, axis=1)
        joined = (below / below[:, -1:] + np.arange(len(below))[:, None]).ravel()
        at = np.searchsorted(joined, rows + rng.random(N_DRAWS)) % len(_INTERCEPTS)
        steps = np.gradient(expected[group], axis=1)[slopes, at]
        means = expected[group, slopes, at] + steps * rng.uniform(-0.5, 0.5, N_DRAWS)
        # The rows are themselves a finite draw, in which copies of a text go together.
        n_texts = max(round(sizes[group] ** 2 / squares[group]), 1)
        rates = np.clip(means / sizes[group], 0, 1)
        counts: Floats = rng.binomial(n_texts, rates) * sizes[group] / n_texts
        return counts

    draws, own = np.zeros((N_DRAWS, n_groups)), np.zeros((2, n_groups))
    for group in np.flatnonzero(sizes).tolist():
        draws[:, group] = draw(group, priors * likelihood[group, of_distinct], which)
        angles = np.arcsin(np.sqrt(np.clip(expected[group] / sizes[group], 0, 1)))
        alone = draw(group, np.gradient(angles, axis=1).clip(0) * likelihood[group], slopes)
        own[:, group] = np.quantile(alone, [_OWN_TAIL, 1 - _OWN_TAIL])
    lows, highs = np.quantile(draws, [0.025, 0.975], axis=0)
    # A class that a group's checks never showed may be missing from it altogether.
    lows = np.where(hits < 0.5, 0, np.minimum(lows, own[0]))
    highs = np.where(misses < 0.5, sizes, np.maximum(highs, own[1]))
    return Counts(draws, lows, highs)


def raked(counts: Floats, group_totals: Floats, class_totals: Floats) -> Floats:
    """Scale a table of groups by classes to these totals (iterative proportional fitting)."""
    counts = counts + 1e-9
    for _ in range(100):
        counts *= class_totals / np.maximum(counts.sum(axis=0), 1e-300)
        counts *= (group_totals / np.maximum(counts.sum(axis=1), 1e-300))[:, None]
    return counts


def leads_over_the_rest(counts: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Return each group's share less that of all other rows, and its two-sided p-value.

    Noise is the doubt between the draws of `counts`, and the chance by which rows fell into groups.
    """
    total, others = counts.sum(axis=1, keepdims=True), np.maximum(sizes.sum() - sizes, 1)
    leads = counts / sizes - (total - counts) / others
    share = total.mean() / sizes.sum()
    variance = leads.var(axis=0) + share * (1 - share) * (1 / sizes + 1 / others)
    normal = ndtr(-np.abs(leads.mean(axis=0)) / np.sqrt(np.maximum(variance, 1e-12)))
    # Fisher's exact test is the stricter in a small group.
    found, urn = (
        counts.mean(axis=0).round(),
        (sizes.sum().round(), total.mean().round(), sizes.round()),
    )
    exact = np.nan_to_num(np.minimum(hypergeom.cdf(found, *urn), hypergeom.sf(found - 1, *urn)))
    return leads.mean(axis=0), np.minimum(2 * np.maximum(normal, exact), 1)
