"""Where a document can have several classes: yes, no or unknown for each, derived from the log."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import NO, UNKNOWN, YES, Ints, Ticks
from semisup_core.store.classes import Classes
from semisup_core.store.corpus import Corpus
from semisup_core.store.labels import Labels, rows_of_events
from semisup_core.store.log import NONE, SET, Kind, Log


@dataclass(frozen=True, eq=False)
class Answers:
    positions: Ints
    """The documents of which anything is known."""
    ticks: Ticks
    """A row for each of them and then an unknown one, and a column for every class id."""

    def of(self, positions: Ints, class_ids: Ints) -> Ticks:
        """Return a row for each of some documents, with a column for each of some classes."""
        at = np.searchsorted(self.positions, positions)
        at = np.where(np.append(self.positions, NONE)[at] == positions, at, len(self.positions))
        return self.ticks[at][:, class_ids]


def derive_answers(corpus: Corpus, log: Log, classes: Classes, labels: Labels) -> Answers:
    """Return each document's whole answer, changed by any marks that have been made since.

    A whole answer says no to every class that it leaves out, of those that there were then.
    """
    marked, marks = _standing_marks(corpus, log, labels)
    positions = np.union1d(np.flatnonzero(labels.present), marked)
    ticks = np.full((len(positions) + 1, classes.next_id), UNKNOWN, np.int8)

    whole = np.flatnonzero(labels.present[positions])
    events = labels.event[positions[whole]]
    given, n_seen = log["class_id"][events], log["target"][events]
    # A label from before the switch speaks of the classes that there were at the switch.
    n_seen = np.where(given == SET, n_seen, log["target"][log.where(Kind.ALLOW_SEVERAL)].max())
    ticks[whole] = np.where(np.arange(classes.next_id) < n_seen[:, None], NO, UNKNOWN)
    ticks[whole[given != SET], given[given != SET]] = YES
    # The ticks of an answer follow it in the log.
    is_tick = np.append(log["kind"] == Kind.TICK, False)
    while (goes_on := is_tick[events + 1]).any():
        whole, events = whole[goes_on], events[goes_on] + 1
        ticks[whole, log["class_id"][events]] = log["target"][events]

    for old in np.flatnonzero(classes.current[: classes.next_id] != np.arange(classes.next_id)):
        if (new := classes.current[old]) != NONE:
            either, both = np.maximum(ticks[:, old], ticks[:, new]), ticks[:, old] | ticks[:, new]
            ticks[:, new] = np.where(either == YES, YES, np.where(both == NO, NO, UNKNOWN))
        ticks[:, old] = UNKNOWN
    _apply_marks(ticks, np.searchsorted(positions, marked), marks, log, classes)
    is_known = np.append(labels.present[positions], True) | (ticks != UNKNOWN).any(axis=1)
    return Answers(positions[is_known[:-1]], ticks[is_known])


def _standing_marks(corpus: Corpus, log: Log, labels: Labels) -> tuple[Ints, Ints]:
    """Return the positions that marks bear on and the mark for each, oldest first."""
    rows, marks = rows_of_events(corpus, log, log.where(Kind.MARK))
    by_row = np.argsort(corpus.rows, kind="stable")
    starts, ends = (np.searchsorted(corpus.rows[by_row], rows, side) for side in ("left", "right"))
    n_copies = ends - starts
    copy = np.arange(n_copies.sum()) - np.repeat(n_copies.cumsum() - n_copies, n_copies)
    positions, marks = by_row[np.repeat(starts, n_copies) + copy], np.repeat(marks, n_copies)
    # A check's answer owes nothing to a lasso, not even for a class that was made since.
    stands = (marks > labels.since[positions]) & ~(labels.held_out & labels.independent)[positions]
    return positions[stands], marks[stands]


def _apply_marks(ticks: Ticks, at: Ints, marks: Ints, log: Log, classes: Classes) -> None:
    class_ids, values = classes.current[log["class_id"][marks]], log["target"][marks]
    # That one part of a merged class doesn't apply says nothing of the whole.
    counts = (class_ids != NONE) & ((values == YES) | (class_ids == log["class_id"][marks]))
    ticks[at[counts], class_ids[counts]] = values[counts]  # Of two for one cell, the last stays.
