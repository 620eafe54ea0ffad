"""Each document's current label, derived from the log."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from semisup_core.arrays import YES, Bools, Ints
from semisup_core.store.corpus import Corpus
from semisup_core.store.derived.classes import Classes
from semisup_core.store.derived.votes import (
    Votes,
    documents_of_events,
    largest_in_slot,
    pick,
    resolve,
)
from semisup_core.store.events import NONE, Kind, Source
from semisup_core.store.log import Log
from semisup_core.store.question import QuestionKind

# A label that may have been led by the model, or was given unread, cannot answer a check.
INDEPENDENT = (Source.IMPORTED, Source.TYPED, Source.CHECK, Source.SIMULATED, Source.RULING)
MOST_ASKED_AGAIN = 200


@dataclass(frozen=True, eq=False)
class Labels:
    """Arrays with one entry for each position of the corpus or, in `State.by_row`, each row."""

    classes: Ints
    """The class id, `NONE`, or `SET` for a whole answer in a several-class project."""
    sources: Ints
    """How the label was given, or `NONE`."""
    order: Ints
    """The log index of the label, skip or doubt, or `NONE`: a later one has a larger index."""
    event: Ints
    """The log index of the event that holds the label, or `NONE`."""
    origin: Ints
    """The position whose votes gave the label: the document's own, or a copy's."""
    since: Ints
    """The log index at which the label was first given or was cleared, or `NONE`."""
    imported: Ints
    """The log index of the label that the document's newest file gave it, or `NONE`."""
    disputed: Bools
    """Whether the votes are tied, so that the document has no label."""
    contested: Bools
    """Whether files give another class to as many or more copies of the document's text."""
    skipped: Bools
    unsure: Bools
    queued: Ints
    """The log index of a request to show the document next that is still open, or `NONE`."""
    reopened: Bools
    """Whether the document's answer gave a class that has been split since."""
    asked: Bools
    """Whether the document is a check."""
    released: Bools
    """Whether the document was a check, and has been given back to training."""
    held_out: Bools
    """Whether the document, or a copy of it, is a check."""
    ruled_out: Bools
    """Whether its answer to an earlier question means that this one is not asked."""

    @cached_property
    def present(self) -> Bools:
        present: Bools = self.classes != NONE
        return present

    @cached_property
    def in_bulk(self) -> Bools:
        in_bulk: Bools = self.sources == Source.BULK
        return in_bulk

    @cached_property
    def independent(self) -> Bools:
        """Whether the label was given without sight of a prediction, so can answer a check."""
        return np.isin(self.sources, INDEPENDENT) & ~(self.reopened | self.ruled_out)

    @cached_property
    def protected(self) -> Bools:
        """Whether the label was given one by one, so that a bulk label replaces it only if told."""
        return self.present & ~self.in_bulk

    @cached_property
    def open(self) -> Bools:
        """Whether the document waits for a label, and is not a check."""
        is_passed = self.skipped | self.unsure | self.ruled_out
        return ~(self.present | self.disputed | is_passed | self.held_out)

    @cached_property
    def unanswered(self) -> Bools:
        """Whether the document is a check that awaits its answer, so must show no prediction."""
        return self.held_out & ~self.independent

    def how(self, at: int) -> str | None:
        """Return how a document got its label, in a word."""
        if not self.present[at]:
            return None
        source = Source(self.sources[at])
        if self.held_out[at] and self.independent[at]:
            return "simulated check" if source == Source.SIMULATED else "check"
        return "typed" if source == Source.CHECK else source.name.lower()

    def by_row(self, corpus: Corpus) -> "Labels":
        """Return the labels with an entry for each row, which is that of `row_positions`."""
        at = slice(None) if corpus.n_rows == len(corpus) else self.row_positions(corpus)
        return Labels(*(getattr(self, part.name)[at] for part in fields(self)))

    def row_positions(self, corpus: Corpus) -> Ints:
        """Return, for each row, the first copy of its text whose label the others bear out."""
        positions = corpus.positions_of_rows(np.arange(corpus.n_rows))
        rows = np.flatnonzero(self.contested[positions])
        copies, n_copies = corpus.copies_of_rows(rows)
        order = np.lexsort((self.contested[copies], rows.repeat(n_copies)))
        positions[rows] = copies[order[n_copies.cumsum() - n_copies]]
        return positions


def derive_labels(
    corpus: Corpus, log: Log, classes: Classes, votes: Votes, kind: QuestionKind
) -> Labels:
    """Return what the log says of each document.

    Imported labels that conflict stay as they were given. A document without votes takes the label
    that files give most copies of its text, and none if that is a tie.
    """

    def newest_by_text(events: Ints) -> Ints:
        return largest_in_slot(*documents_of_events(corpus, log, events), len(corpus))

    def newest_by_document(events: Ints) -> Ints:
        return largest_in_slot(corpus.positions_of(log["document"][events]), events, len(corpus))

    deciding, tied = resolve(votes)
    disputed = kind.disputed(tied, votes, log, classes)
    newest = largest_in_slot(votes.positions, np.arange(len(votes.positions)), len(corpus))
    is_from_file = ~disputed & (pick(votes.sources, deciding) == Source.IMPORTED)
    contested = np.zeros(len(corpus), bool)
    if len(filed := np.flatnonzero(is_from_file & corpus.is_example)):
        given = votes.classes[deciding[filed]]
        contested[filed] = kind.contested(corpus.rows[filed], given)
    passed_on = np.where(is_from_file & ~contested, deciding, NONE)
    of_a_copy = largest_in_slot(corpus.rows, passed_on, corpus.n_rows)
    deciding = np.where(newest == NONE, pick(of_a_copy, corpus.rows), deciding)
    current = np.where(disputed, NONE, pick(votes.classes, deciding))
    since = pick(votes.since, np.where(deciding == NONE, newest, deciding))

    passed = newest_by_text(log.where(Kind.SKIP, Kind.UNSURE))
    passed_as = np.where(passed > since, pick(log["kind"], passed), NONE)
    split_at, is_recent = _splits(log, classes, votes)
    reopened = split_at > np.maximum(pick(votes.since, newest), passed)
    queued = np.maximum(newest_by_text(log.where(Kind.QUEUE)), np.where(is_recent, split_at, NONE))
    checking = pick(log["kind"], newest_by_document(log.where(Kind.ASK, Kind.RELEASE)))
    asked = checking == Kind.ASK
    labeling = log.where(Kind.LABEL, Kind.REPEAT_LABEL)
    return Labels(
        classes=current,
        sources=np.where(current == NONE, NONE, pick(votes.sources, deciding)),
        order=np.where(current != NONE, since, np.where(passed > since, passed, NONE)),
        event=pick(votes.events, deciding),
        origin=pick(votes.positions, deciding),
        since=since,
        imported=newest_by_document(labeling[log["source"][labeling] == Source.IMPORTED]),
        disputed=disputed,
        contested=contested,
        skipped=passed_as == Kind.SKIP,
        unsure=passed_as == Kind.UNSURE,
        queued=np.where(queued > np.maximum(since, passed), queued, NONE),
        reopened=reopened,
        asked=asked,
        released=checking == Kind.RELEASE,
        held_out=np.isin(corpus.rows, corpus.rows[asked]),
        ruled_out=np.zeros(len(corpus), bool),
    )


def _splits(log: Log, classes: Classes, votes: Votes) -> tuple[Ints, Bools]:
    """Return when a class that was read into each document was split, or `NONE`.

    Also whether it is among the newest such labels, which go to the front of the queue.
    """
    split_at, is_recent = np.full(len(log), NONE), np.zeros(len(log), bool)
    for old, (index, _) in classes.splits.items():
        gives = np.isin(log["kind"], (Kind.LABEL, Kind.REPEAT_LABEL))
        heads = np.maximum.accumulate(np.where(gives, np.arange(len(log)), 0))
        gives |= (log["kind"] == Kind.TICK) & (log["tick"] == YES)
        events = heads[gives & (log["class_id"] == old) & (log["source"] != Source.BULK)]
        split_at[events], is_recent[events[-MOST_ASKED_AGAIN:]] = index, True
    recent = np.bincount(votes.positions[is_recent[votes.events]], minlength=votes.n_documents)
    return largest_in_slot(votes.positions, split_at[votes.events], votes.n_documents), recent > 0
