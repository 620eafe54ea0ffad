"""Class shares in each group of a column, or in each period of its dates."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
from scipy.stats import false_discovery_control

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.assessment.groups import Groups
from semisup_core.assessment.shares.overall import (
    MIN_CHECKS,
    Shares,
    class_shares,
    questions,
    sample_of,
    summed,
)
from semisup_core.assessment.shares.weights import UNWEIGHTED, Weighting
from semisup_core.assessment.statistics.group_shares import (
    Counts,
    Rows,
    draw_counts,
    leads_over_the_rest,
    raked,
)
from semisup_core.errors import SemisupError
from semisup_core.models.fit import Fit
from semisup_core.models.scores import Scores
from semisup_core.store.state import State

MOST_GROUPS = 400
OTHERS = "(other values)"
FALSE_DISCOVERIES = 0.05


@dataclass(frozen=True)
class GroupShare:
    group: str
    class_id: int
    name: str
    colour: str
    n_rows: int
    """The group's rows, of any class."""
    share: float
    low: float | None
    high: float | None
    lead: float
    """The share less that of all other groups' rows."""
    p_value: float
    """Of the lead. `GroupShares` has it adjusted for the number of leads."""

    @property
    def differs(self) -> str | None:
        """Whether the share is "higher" or "lower" than elsewhere, by more than noise."""
        if self.p_value > FALSE_DISCOVERIES:
            return None
        return "higher" if self.lead > 0 else "lower"


@dataclass(frozen=True)
class GroupShares:
    column: str
    per: str | None
    entries: list[GroupShare]
    """Group by group, with the classes in the order of `overall`."""
    overall: Shares
    starts: dict[str, date]
    """The first day of each period, if the groups are periods."""

    @property
    def title(self) -> str:
        return f"{self.column}, per {self.per}" if self.per else self.column

    @property
    def caption(self) -> str:
        if not self.overall.corrected:
            return "Without checks there is no telling which differences are more than noise."
        rest = f"the other {self.per}s" if self.per else "the other groups"
        if any(entry.differs for entry in self.entries):
            return f"A share is marked where it differs from {rest} by more than noise."
        advice = " More checks may show one." if self.overall.n_known < self.overall.n_rows else ""
        return f"No share differs from {rest} by more than noise.{advice}"


def group_shares(fit: Fit, groups: Groups, weighting: Weighting = UNWEIGHTED) -> GroupShares:
    """Return the shares in each group. Over all groups they come to those of `class_shares`."""
    overall, groups = class_shares(fit, weighting), _without_rare_values(groups)
    entries = [
        entry
        for state, scores in questions(fit)
        for entry in _shares(state, scores, groups, overall, fit.is_asked, weighting)
    ]
    if fit.leaves is not fit and overall.pairs is None:  # Several classes overlap, so don't add up.
        entries = summed(entries, group_shares(fit.leaves, groups, weighting).entries, fit)
    return GroupShares(
        groups.column, groups.per, in_order(entries, groups.names, overall), overall, groups.starts
    )


def in_order(entries: list[GroupShare], names: list[str], overall: Shares) -> list[GroupShare]:
    """Return the entries by group and class, with p-values that allow for their number."""
    places = {name: at for at, name in enumerate(names)}
    ranks = {entry.class_id: at for at, entry in enumerate(overall.classes)}
    entries.sort(key=lambda entry: (places[entry.group], ranks[entry.class_id]))
    adjusted = false_discovery_control([entry.p_value for entry in entries]).tolist()
    return [replace(entry, p_value=p) for entry, p in zip(entries, adjusted, strict=True)]


def _without_rare_values(groups: Groups) -> Groups:
    if len(groups.names) <= MOST_GROUPS:
        return groups
    if groups.per:
        raise SemisupError(
            f'The column "{groups.column}" has {len(groups.names):,} {groups.per}s, and the most '
            f"is {MOST_GROUPS}. Choose a longer period."
        )
    names = [*groups.names[: MOST_GROUPS - 1], OTHERS]
    return replace(groups, names=names, codes=np.minimum(groups.codes, MOST_GROUPS - 1))


def _shares(
    state: State,
    scores: Scores[np.integer],
    groups: Groups,
    overall: Shares,
    is_asked: Bools,
    weighting: Weighting,
) -> list[GroupShare]:
    corpus, labels = state.corpus, state.labels
    weights, checks, worth = sample_of(state, is_asked, weighting)
    counted = weights > 0
    # A newer file's groups may have no row that is counted yet.
    present = np.unique(groups.codes[counted])
    codes, n_groups = np.searchsorted(present, groups.codes), len(present)
    wanted = [each for each in overall.classes if each.class_id in state.classes.by_id]

    def tally(positions: Ints, classes: Ints) -> Floats:
        parts = (positions[classes == each.class_id] for each in wanted)
        return (
            np.column_stack([np.bincount(codes[at], weights[at], n_groups) for at in parts]) * 1.0
        )

    read, unread = (
        np.flatnonzero(counted & part) for part in (labels.protected, ~labels.protected)
    )
    sizes = np.bincount(codes[counted], weights[counted]).astype(float)
    members = [weights[counted & (codes == group)] for group in range(n_groups)]
    known = tally(read, labels.classes[read])
    guessed = tally(unread, scores.answers[corpus.rows[unread]])
    counts = [Counts(column[None], column, column) for column in guessed.T]
    if is_corrected := len(unread) and len(checks) >= MIN_CHECKS:
        pairs = np.column_stack([codes[unread], corpus.rows[unread]])
        texts, which = np.unique(pairs, axis=0, return_inverse=True)
        n_copies = np.bincount(which, weights[unread])
        columns = dict(zip(scores.classes.tolist(), scores.probabilities.T, strict=True))
        for at, entry in enumerate(wanted):
            chances = columns.get(entry.class_id, np.zeros(corpus.n_rows))
            counts[at] = draw_counts(
                Rows(texts[:, 0], chances[texts[:, 1]], n_copies * 1.0),
                Rows(codes[checks].clip(max=n_groups - 1), chances[corpus.rows[checks]], worth),
                labels.classes[checks] == entry.class_id,
                n_groups,
            )
        totals = np.array([each.share for each in wanted]) * sizes.sum() - known.sum(axis=0)
        guessed = _fitted(
            counts, np.bincount(codes[unread], weights[unread], n_groups) * 1.0, totals
        )

    entries, has_interval = [], is_corrected or not len(unread)
    for at, entry in enumerate(wanted):
        parts = guessed[:, at], counts[at].lows, counts[at].highs
        shares, lows, highs = ((known[:, at] + part) / sizes for part in parts)
        leads, p_values = leads_over_the_rest(known[:, at] + counts[at].draws, sizes)
        for group, code in enumerate(present.tolist()):
            share = float(shares[group])
            ends = weighting.interval(share, lows[group], highs[group], members[group])
            low, high = ends if has_interval else (None, None)
            test = float(leads[group]), float(p_values[group]) if has_interval else 1.0
            named = groups.names[code], entry.class_id, entry.name, entry.colour
            entries.append(GroupShare(*named, len(members[group]), share, low, high, *test))
    return entries


def _fitted(counts: list[Counts], n_unread: Floats, totals: Floats) -> Floats:
    """Return the unread rows by group and class, so that they add up both ways."""
    means = np.column_stack([each.draws.mean(axis=0) for each in counts])
    if len(counts) == 1:  # One class against the rest.
        means = np.column_stack([means, n_unread - means[:, 0]])
        totals = np.append(totals, n_unread.sum() - totals)
    return raked(means.clip(0), n_unread, totals.clip(0))[:, : len(counts)]
