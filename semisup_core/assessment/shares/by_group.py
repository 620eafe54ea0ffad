"""Class shares in each group of a column, or in each period of its dates."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
from scipy.stats import false_discovery_control

from semisup_core.arrays import Floats, Ints
from semisup_core.assessment.groups import Groups, groups_by
from semisup_core.assessment.shares.overall import (
    MIN_CHECKS,
    Shares,
    class_shares,
    questions,
    sample_of,
    summed,
)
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
from semisup_core.runtime.workspace import Workspace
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


def group_shares(fit: Fit, groups: Groups) -> GroupShares:
    """Return the shares in each group. Over all groups they come to those of `class_shares`."""
    overall, groups = class_shares(fit), _without_rare_values(groups)
    entries = [
        entry
        for state, scores in questions(fit)
        for entry in _shares(state, scores, groups, overall)
    ]
    if fit.leaves is not fit and overall.pairs is None:  # Several classes overlap, so don't add up.
        entries = summed(entries, group_shares(fit.leaves, groups).entries, fit)
    places = {name: at for at, name in enumerate(groups.names)}
    ranks = {entry.class_id: at for at, entry in enumerate(overall.classes)}
    entries.sort(key=lambda entry: (places[entry.group], ranks[entry.class_id]))
    adjusted = false_discovery_control([entry.p_value for entry in entries]).tolist()
    entries = [replace(entry, p_value=p) for entry, p in zip(entries, adjusted, strict=True)]
    return GroupShares(groups.column, groups.per, entries, overall, groups.starts)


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
    state: State, scores: Scores[np.integer], groups: Groups, overall: Shares
) -> list[GroupShare]:
    corpus, labels = state.corpus, state.labels
    counted, checks, weights = sample_of(state)
    # A newer file's groups may have no row that is counted yet.
    present = np.unique(groups.codes[counted])
    codes, n_groups = np.searchsorted(present, groups.codes), len(present)
    wanted = [each for each in overall.classes if each.class_id in state.classes.by_id]

    def tally(positions: Ints, classes: Ints) -> Floats:
        parts = (codes[positions[classes == each.class_id]] for each in wanted)
        return np.column_stack([np.bincount(part, minlength=n_groups) for part in parts]) * 1.0

    read, unread = (
        np.flatnonzero(counted & part) for part in (labels.protected, ~labels.protected)
    )
    sizes = np.bincount(codes[counted]).astype(float)
    known = tally(read, labels.classes[read])
    guessed = tally(unread, scores.answers[corpus.rows[unread]])
    counts = [Counts(column[None], column, column) for column in guessed.T]
    if is_corrected := len(unread) and len(checks) >= MIN_CHECKS:
        pairs = np.column_stack([codes[unread], corpus.rows[unread]])
        texts, n_copies = np.unique(pairs, axis=0, return_counts=True)
        columns = dict(zip(scores.classes.tolist(), scores.probabilities.T, strict=True))
        for at, entry in enumerate(wanted):
            chances = columns.get(entry.class_id, np.zeros(corpus.n_rows))
            counts[at] = draw_counts(
                Rows(texts[:, 0], chances[texts[:, 1]], n_copies * 1.0),
                Rows(codes[checks].clip(max=n_groups - 1), chances[corpus.rows[checks]], weights),
                labels.classes[checks] == entry.class_id,
                n_groups,
            )
        totals = np.array([each.share for each in wanted]) * sizes.sum() - known.sum(axis=0)
        guessed = _fitted(counts, np.bincount(codes[unread], minlength=n_groups) * 1.0, totals)

    entries, has_interval = [], is_corrected or not len(unread)
    for at, entry in enumerate(wanted):
        parts = guessed[:, at], counts[at].lows, counts[at].highs
        shares, lows, highs = ((known[:, at] + part) / sizes for part in parts)
        leads, p_values = leads_over_the_rest(known[:, at] + counts[at].draws, sizes)
        entries += [
            GroupShare(
                group=groups.names[code],
                class_id=entry.class_id,
                name=entry.name,
                colour=entry.colour,
                n_rows=int(sizes[group]),
                share=float(shares[group]),
                low=float(min(lows[group], shares[group])) if has_interval else None,
                high=float(max(highs[group], shares[group])) if has_interval else None,
                lead=float(leads[group]),
                p_value=float(p_values[group]) if has_interval else 1.0,
            )
            for group, code in enumerate(present.tolist())
        ]
    return entries


def _fitted(counts: list[Counts], n_unread: Floats, totals: Floats) -> Floats:
    """Return the unread rows by group and class, so that they add up both ways."""
    means = np.column_stack([each.draws.mean(axis=0) for each in counts])
    if len(counts) == 1:  # One class against the rest.
        means = np.column_stack([means, n_unread - means[:, 0]])
        totals = np.append(totals, n_unread.sum() - totals)
    return raked(means.clip(0), n_unread, totals.clip(0))[:, : len(counts)]


def share_table(
    workspace: Workspace,
    method: str,
    by: str | None,
    per: str | None,
    day_first: bool | None,
    level: int | None = None,
) -> tuple[list[dict[str, Any]], str]:
    """Return class shares as plain rows, for Python and the command, and their caption."""
    if by is None:
        if per:
            raise SemisupError(f"Shares per {per} need a column of dates. Name it with by (--by).")
        shares = class_shares(workspace.fit(method).at_level(level))
        rows = [
            {"label": one.name, "share": one.share, "low": one.low, "high": one.high}
            | {"rows": shares.n_rows}
            for one in shares.classes
        ]
        return rows, shares.caption
    state = workspace.state()
    groups = groups_by(workspace, state.corpus, by, per, day_first)
    found = group_shares(workspace.fit(method, state).at_level(level), groups)
    rows = [
        {"group": one.group, "label": one.name, "share": one.share, "low": one.low}
        | {"high": one.high, "rows": one.n_rows, "differs": one.differs}
        for one in found.entries
    ]
    return rows, f"{found.overall.method} {found.caption}"
