"""Where a document can have several classes: what each vote says of each, and their majority."""

import numpy as np

from semisup_core.arrays import NO, UNKNOWN, YES, Bools, Ints, Ticks
from semisup_core.store.derived.classes import Classes
from semisup_core.store.derived.votes import Votes
from semisup_core.store.events import NONE, SET, Kind
from semisup_core.store.log import Log


def ticks_of(log: Log, classes: Classes, events: Ints, *, unbiased: bool = False) -> Ticks:
    """Return a row for each of some label events, with a column for every class id.

    A label says no to every class that it leaves out, of those that there were then. A merged class
    applies if any of its parts does. If `unbiased`, it is unknown unless all its parts are known,
    since it would otherwise be known only where it applies.
    """
    given, n_seen = log["class_id"][events], log["n_seen"][events]
    # A label from before the switch speaks of the classes that there were at the switch.
    n_seen = np.where(given == SET, n_seen, log["n_seen"][log.where(Kind.ALLOW_SEVERAL)].max())
    ticks = np.where(np.arange(classes.next_id) < n_seen[:, None], np.int8(NO), np.int8(UNKNOWN))
    rows = np.arange(len(events))
    ticks[rows[given != SET], given[given != SET]] = YES
    is_tick = np.append(log["kind"] == Kind.TICK, False)  # A label's ticks follow it in the log.
    while (goes_on := is_tick[events + 1]).any():
        rows, events = rows[goes_on], events[goes_on] + 1
        ticks[rows, log["class_id"][events]] = log["tick"][events]

    for old in np.flatnonzero(classes.current[: classes.next_id] != np.arange(classes.next_id)):
        if (new := classes.current[old]) != NONE:
            parts = ticks[:, [old, new]]
            applies = (parts == YES).any(axis=1) & ~(unbiased & (parts == UNKNOWN).any(axis=1))
            ticks[:, new] = np.where(applies, YES, parts.min(axis=1))
        ticks[:, old] = UNKNOWN
    return ticks


def majorities(
    votes: Votes, log: Log, classes: Classes, *, unbiased: bool = False
) -> tuple[Ints, Ticks, Bools]:
    """Return the documents with votes, each class's majority, and whether any class is tied."""
    counted = votes.counted
    ticks = ticks_of(log, classes, votes.events[counted], unbiased=unbiased)
    return majority_by(votes.positions[counted], ticks)


def majority_by(keys: Ints, ticks: Ticks) -> tuple[Ints, Ticks, Bools]:
    """Return the distinct `keys`, each one's majority for each class, and whether any is tied."""
    order = np.argsort(keys, kind="stable")
    ticks, (keys, starts) = ticks[order], np.unique(keys[order], return_index=True)
    if len(keys) == len(ticks):
        return keys, ticks, np.zeros(len(keys), bool)
    yes, no = (np.add.reduceat(ticks == tick, starts, dtype=np.int32) for tick in (YES, NO))
    majority = np.select([yes > no, no > yes], [YES, NO], UNKNOWN).astype(np.int8)
    return keys, majority, ((yes == no) & (yes > 0)).any(axis=1)
