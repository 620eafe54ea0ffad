"""Class shares among the rows that have each class of another question."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from semisup_core.arrays import Bools, Floats, Ints
from semisup_core.assessment.groups import EMPTY
from semisup_core.assessment.shares.by_group import GroupShare, GroupShares, in_order
from semisup_core.assessment.shares.overall import MIN_CHECKS, class_shares, sample_of
from semisup_core.assessment.shares.weights import UNWEIGHTED, Weighting
from semisup_core.assessment.statistics.cross_shares import Side, cross_share, p_value_of_lead
from semisup_core.assessment.statistics.shares import matched
from semisup_core.models.cross_fitting import scores_for_figures
from semisup_core.models.fit import Fit
from semisup_core.store.events import NONE

NOT_ASKED = "(not asked)"


def question_shares(fit: Fit, by: Fit, weighting: Weighting = UNWEIGHTED) -> GroupShares:
    """Return the cross-table. Its intervals allow for the errors of both questions' models."""
    overall, state = class_shares(fit, weighting), fit.state
    at = by.state.corpus.positions_of(state.corpus.ids)
    weights, checks, worth = sample_of(state, fit.is_asked, weighting)
    groups, own = dict(groups_of(by, at)), dict(_sides(fit, np.arange(len(at))))
    is_known = np.all([side.is_known for side in (*groups.values(), *own.values())], axis=0)
    # A text that the other question had read before it was drawn is no sample of the unread.
    is_blind = np.append(by.state.labels.ruled_out, True)
    is_blind[sample_of(by.state, by.is_asked, UNWEIGHTED)[1]] = True
    is_evidence = (is_known & is_blind[at])[checks]
    checks, worth, unread = checks[is_evidence], worth[is_evidence], (weights > 0) & ~is_known
    if is_corrected := bool(unread.any()) and len(checks) >= MIN_CHECKS:
        sureness = _confidences(fit, np.arange(len(at))) * _confidences(by, at)
        worth = matched(sureness[checks], sureness[unread], worth, weights[unread])
    else:
        checks, worth = checks[:0], worth[:0]
    has_interval, entries = is_corrected or not unread.any(), []
    for name, group in groups.items():
        members = weights[(weights > 0) & group.final]
        if not len(members):
            continue
        cells = {
            c: cross_share(group, own[c.name], weights, checks, worth) for c in overall.classes
        }
        total = 1 if overall.pairs is not None else sum(cell.share for cell in cells.values())
        for entry, cell in cells.items():
            share = cell.share / max(total, 1e-12)
            ends = weighting.interval(share, cell.low, cell.high, members)
            low, high = ends if has_interval else (None, None)
            rest = cross_share(~group, own[entry.name], weights, checks, worth)
            test = cell.share - rest.share, p_value_of_lead(cell, rest) if has_interval else 1.0
            named = name, entry.class_id, entry.name, entry.colour
            entries.append(GroupShare(*named, len(members), share, low, high, *test))
    if not has_interval:
        uncorrected = [replace(one, low=None, high=None) for one in overall.classes]
        overall = replace(overall, classes=uncorrected, n_checks=int(is_evidence.sum()))
        overall = replace(overall, n_known=int(((weights > 0) & is_known).sum()))
    sizes = {entry.group: entry.n_rows for entry in entries}
    names = sorted(sizes, key=lambda name: (name in (EMPTY, NOT_ASKED), -sizes[name], name))
    return GroupShares(by.state.question.name, None, in_order(entries, names, overall), overall, {})


def groups_of(by: Fit, at: Ints) -> Iterator[tuple[str, Side]]:
    """Yield each group by name, for documents at these positions of its question, or `NONE`."""
    is_absent, everyone = at == NONE, np.ones(len(at), bool)
    is_asked, is_ruled_out = _at(by.is_asked, at), _at(by.state.labels.ruled_out, at)
    is_sure, predicted = everyone, is_asked
    if (earlier := by.leaves.earlier) and by.state.condition != NONE:
        before = earlier.state.corpus.positions_of(np.append(by.state.corpus.ids, NONE)[at])
        gate = _side(earlier, by.state.condition, before)
        is_sure, predicted = gate.is_known | is_ruled_out, gate.predicted
        yield NOT_ASKED, Side(~predicted & ~is_absent, is_sure, ~is_asked & ~is_absent)
    for name, side in _sides(by, at):
        is_known = (side.is_known & is_sure) | is_ruled_out
        yield name, Side(side.predicted & predicted, is_known, side.holds & is_asked)
    yield EMPTY, Side(is_absent, everyone, is_absent)


def _sides(fit: Fit, at: Ints) -> Iterator[tuple[str, Side]]:
    return ((entry.name, _side(fit, entry.id, at)) for entry in fit.state.classes.by_name)


def _side(fit: Fit, class_id: int, at: Ints) -> Side:
    state = fit.state
    scores = fit.memo.get("scores for figures", lambda: scores_for_figures(fit))
    predicted = scores.gives(class_id)[state.corpus.rows]
    parts = (
        _at(predicted, at),
        _at(state.read, at) | (at == NONE),
        _at(state.has_class(class_id), at),
    )
    return Side(*parts)


def _confidences(fit: Fit, at: Ints) -> Floats:
    scores = fit.memo.get("scores for figures", lambda: scores_for_figures(fit))
    return np.append(scores.confidences[fit.state.corpus.rows], 1.0)[at]


def _at(values: Bools, at: Ints) -> Bools:
    return np.append(values, False)[at]
