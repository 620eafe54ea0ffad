"""The annotators' votes, and the label or the ticks that they give each document."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semisup_core.arrays import NO, UNKNOWN, YES, Bools, Ints, Ticks
from semisup_core.store.corpus import Corpus
from semisup_core.store.derived.classes import Classes
from semisup_core.store.events import NONE, SET, Kind, Source
from semisup_core.store.log import Log


@dataclass(frozen=True, eq=False)
class Votes:
    """Each annotator's newest vote on each document, and their newest ruling, oldest first."""

    n_documents: int
    positions: Ints
    annotators: Ints
    events: Ints
    since: Ints
    """The log index of the event that first gave it, where files have repeated it."""
    classes: Ints
    """The class as it is now, `SET` for a set of classes, or `NONE` for a vote withdrawn."""
    sources: Ints

    @cached_property
    def counted(self) -> Ints:
        """The votes that decide: a document's last ruling, else those read, else bulk labels."""
        cast = np.flatnonzero(self.classes != NONE)
        sources, positions = self.sources[cast], self.positions[cast]
        ranks = np.where(sources == Source.RULING, 2 + cast, sources != Source.BULK)
        return np.extract(
            ranks == largest_in_slot(positions, ranks, self.n_documents)[positions], cast
        )

    def on(self, position: int) -> Ints:
        """Return the indexes of one document's votes."""
        order, positions = self._by_position
        return order[slice(*np.searchsorted(positions, [position, position + 1]))]

    @cached_property
    def _by_position(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.positions, kind="stable")
        return order, self.positions[order]

    def on_documents(self, chosen: Bools) -> Bools:
        """Return whether each document has one of the chosen votes."""
        return (
            np.bincount(self.positions[chosen & (self.classes != NONE)], minlength=self.n_documents)
            > 0
        )


def standing_votes(corpus: Corpus, log: Log, classes: Classes) -> Votes:
    """Return the votes. One given here covers its text's copies, and a file's only its own row."""
    labeling = log.where(Kind.LABEL, Kind.REPEAT_LABEL)
    is_imported = log["source"][labeling] == Source.IMPORTED
    by_text, typed = documents_of_events(corpus, log, labeling[~is_imported])
    imported = labeling[is_imported]
    own = corpus.positions_of(log["document"][imported])
    positions = np.concatenate([by_text, own[own != NONE]])
    events = np.concatenate([typed, imported[own != NONE]])

    annotators, sources = log["annotator"][events], log["source"][events]
    keys = (positions * len(log.annotators) + annotators) * 2 + (sources == Source.RULING)
    slots, voters = np.unique(keys, return_inverse=True)
    news = largest_in_slot(
        voters, np.where(log["kind"][events] == Kind.LABEL, events, NONE), len(slots)
    )
    from_file = largest_in_slot(
        voters, np.where(sources == Source.IMPORTED, events, NONE), len(slots)
    )
    # A file that only repeats a label overrules no vote, but stands in for the file before it.
    is_typed = (news != NONE) & (log["source"][news] != Source.IMPORTED)
    events = np.where(is_typed, news, from_file)
    since = np.where(news == NONE, events, news)
    order = np.argsort(since, kind="stable")
    events = events[order]
    return Votes(
        n_documents=len(corpus),
        positions=slots[order] // max(2 * len(log.annotators), 1),
        annotators=log["annotator"][events],
        events=events,
        since=since[order],
        classes=classes.current[log["class_id"][events]],
        sources=log["source"][events],
    )


def resolve(votes: Votes) -> tuple[Ints, Bools]:
    """Return the vote that decides each document, or `NONE`, and whether the document is disputed.

    Of the votes that count, the class with the most wins. A tie is a dispute, and gives no class.
    """
    counted, n = votes.counted[::-1], votes.n_documents
    positions, classes = votes.positions[counted], votes.classes[counted]
    choices = positions * (np.ptp(np.append(classes, 0)) + 1) + classes
    _, newest, counts = np.unique(choices, return_index=True, return_counts=True)
    leaders = counted[
        newest[counts == largest_in_slot(positions[newest], counts, n)[positions[newest]]]
    ]
    disputed = np.bincount(votes.positions[leaders], minlength=n) > 1
    return largest_in_slot(votes.positions[leaders], leaders, n), disputed


def documents_of_events(corpus: Corpus, log: Log, events: Ints) -> tuple[Ints, Ints]:
    """Return the positions that events bear on, and the event for each, oldest first.

    An event bears on every copy of its text and, where a later file has reworded its document, on
    those of the new text too.
    """
    by_text = corpus.rows_of_keys(log["text_key"][events])
    by_document = pick(corpus.rows, corpus.positions_of(log["document"][events]))
    rows = np.column_stack([by_text, np.where(by_document == by_text, NONE, by_document)]).ravel()
    positions, n_copies = corpus.copies_of_rows(rows[rows != NONE])
    return positions, np.repeat(np.repeat(events, 2)[rows != NONE], n_copies)


def largest_in_slot(slots: Ints, values: Ints, n_slots: int) -> Ints:
    """Return the largest value of each slot, or `NONE`. Those of the slot `NONE` are dropped."""
    largest = np.full(n_slots + 1, NONE)
    np.maximum.at(largest, slots, values)
    return largest[:-1]


def pick(values: Ints, indexes: Ints) -> Ints:
    """Return `values[indexes]`, with `NONE` for the index `NONE`."""
    return np.append(values, NONE)[indexes]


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

    for successor in {heir for _, heir in classes.splits.values()}:
        # What lacks a class that was split lacks its parts.
        wholes = ticks[:, [old for old, (_, heir) in classes.splits.items() if heir == successor]]
        lacks = (wholes == NO).any(axis=1) & ~(wholes == YES).any(axis=1)
        cells = np.ix_(lacks, [each for each in classes.nodes if successor in classes.path(each)])
        ticks[cells] = ticks[cells].clip(NO)
    ticks[:, classes.headings] = NO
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
