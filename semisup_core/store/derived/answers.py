"""Where a document can have several classes: yes, no or unknown for each, derived from the log.

One class can be presented against the rest, so whatever shows or explains one class for each
document serves several classes too.
"""

from dataclasses import dataclass, replace

import numpy as np

from semisup_core.arrays import NO, UNKNOWN, YES, Ints, Ticks
from semisup_core.store.corpus import Corpus, look_up
from semisup_core.store.derived.classes import Class, Classes
from semisup_core.store.derived.labels import Labels
from semisup_core.store.derived.votes import (
    Votes,
    documents_of_events,
    largest_in_slot,
    majorities,
    majority_by,
    pick,
)
from semisup_core.store.events import NONE, Kind, Source
from semisup_core.store.log import Log


@dataclass(frozen=True, eq=False)
class Answers:
    positions: Ints
    """The documents of which anything is known."""
    ticks: Ticks
    """A row for each of them and then an unknown one, and a column for every class id."""

    def of(self, positions: Ints, class_ids: Ints) -> Ticks:
        """Return a row for each of some documents, with a column for each of some classes."""
        at = look_up(self.positions, positions, np.arange(len(self.positions)))
        return self.ticks[at][:, class_ids]

    def of_texts(self, corpus: Corpus, positions: Ints, class_ids: Ints) -> Ticks:
        """Return the same for what most copies of each document's text say. All must be known."""
        rows, ticks, _ = majority_by(corpus.rows[self.positions], self.ticks[:-1, class_ids])
        return ticks[np.searchsorted(rows, corpus.rows[positions])]


def derive_answers(
    corpus: Corpus,
    log: Log,
    classes: Classes,
    votes: Votes,
    labels: Labels,
    *,
    unbiased: bool = False,
) -> Answers:
    """Return each document's whole answer, changed by any marks that have been made since."""
    marked, marks = documents_of_events(corpus, log, log.where(Kind.MARK))
    # A check's answer owes nothing to a lasso, not even for a class that was made since.
    is_closed = labels.disputed | (labels.held_out & labels.independent)
    stands = (marks > labels.since[marked]) & ~is_closed[marked]
    marked, marks = marked[stands], marks[stands]
    positions = np.union1d(np.flatnonzero(labels.present), marked)
    ticks = np.full((len(positions) + 1, classes.next_id), UNKNOWN, np.int8)
    voted, majority, _ = majorities(votes, log, classes, unbiased=unbiased)
    whole = np.flatnonzero(labels.present[positions])
    ticks[whole] = majority[np.searchsorted(voted, labels.origin[positions[whole]])]
    is_copy = labels.origin[positions[whole]] != positions[whole]
    if is_copy.any():  # It has no votes of its own, and takes those of its text's other copies.
        own, copies = whole[~is_copy], whole[is_copy]
        rows, of_rows, _ = majority_by(corpus.rows[positions[own]], ticks[own])
        ticks[copies] = of_rows[np.searchsorted(rows, corpus.rows[positions[copies]])]
    _apply_marks(ticks, np.searchsorted(positions, marked), marks, log, classes)
    is_known = np.append(labels.present[positions], True) | (ticks != UNKNOWN).any(axis=1)
    return Answers(positions[is_known[:-1]], ticks[is_known])


def _apply_marks(ticks: Ticks, at: Ints, marks: Ints, log: Log, classes: Classes) -> None:
    class_ids, values = classes.current[log["class_id"][marks]], log["tick"][marks]
    # That one part of a merged class doesn't apply says nothing of the whole.
    counts = (class_ids != NONE) & ((values == YES) | (class_ids == log["class_id"][marks]))
    ticks[at[counts], class_ids[counts]] = values[counts]  # Of two for one cell, the last stays.


def classes_against_rest(classes: Classes, class_id: int) -> Classes:
    """Return two classes: the rest, which has the next free id, and the one with `class_id`."""
    own = classes.by_id.get(class_id)
    rest = Class(classes.next_id, f"Not {own.name if own else '?'}", is_rest=True)
    # Any other id can only be the rest of an older moment, when there were fewer classes.
    current = np.append(np.full(classes.next_id + 1, rest.id), classes.current[-2:])
    current[:-2][class_id : class_id + 1] = class_id if own else NONE
    return replace(classes, by_id={one.id: one for one in (rest, own) if one}, current=current)


def labels_against_rest(
    corpus: Corpus, log: Log, classes: Classes, labels: Labels, answers: Answers, class_id: int
) -> Labels:
    """Return the labels in those two classes. One that a lasso gave or took is a bulk label."""
    ticks = np.full(len(corpus), UNKNOWN)
    if class_id in classes.by_id:
        ticks[answers.positions] = answers.ticks[:-1, class_id]
    marks = log.where(Kind.MARK)
    marks = marks[classes.current[log["class_id"][marks]] == class_id]
    newest = largest_in_slot(*documents_of_events(corpus, log, marks), len(corpus))
    is_lassoed = (pick(log["source"], newest) == Source.BULK) & (newest > labels.since)
    is_read = labels.present & (~is_lassoed | (labels.held_out & labels.independent))
    return replace(
        labels,
        classes=np.select([ticks == YES, ticks == NO], [class_id, classes.next_id], NONE),
        sources=np.select([ticks == UNKNOWN, is_read], [NONE, labels.sources], Source.BULK),
    )
