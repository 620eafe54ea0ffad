"""Each document's current label, derived from the log."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.store.classes import Classes
from semisup_core.store.corpus import Corpus
from semisup_core.store.log import NONE, Kind, Log, Source
from semisup_core.store.votes import largest_in_slot, resolve

# A label that may have been led by the model, or was given unread, cannot answer a check.
INDEPENDENT = (Source.IMPORTED, Source.TYPED, Source.CHECK, Source.SIMULATED)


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
    """The log index of the event that holds the label, or cleared it, or `NONE`."""
    since: Ints
    """The same, but where files have repeated the label, that of the one that gave it."""
    imported: Ints
    """The log index of the label that the document's newest file gave it, or `NONE`."""
    skipped: Bools
    unsure: Bools
    queued: Ints
    """The log index of a request to show the document next that is still open, or `NONE`."""
    asked: Bools
    """Whether the document is a check."""
    released: Bools
    """Whether the document was a check, and has been given back to training."""
    held_out: Bools
    """Whether the document, or a copy of it, is a check."""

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
        return np.isin(self.sources, INDEPENDENT)

    @cached_property
    def protected(self) -> Bools:
        """Whether the label was given one by one, so that a bulk label replaces it only if told."""
        return self.present & ~self.in_bulk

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
        return Labels(*(corpus.by_row(getattr(self, part.name)) for part in fields(self)))


def derive_labels(corpus: Corpus, log: Log, classes: Classes) -> Labels:
    """Return what the log says of each document.

    Votes cover the copies of their text. A file's label is its own document's, and covers only
    copies that have no other, so imported labels that conflict stay as they were given. Between
    the votes and a file, the newer wins.
    """

    def newest_by_text(events: Ints) -> Ints:
        by_row = largest_in_slot(*rows_of_events(corpus, log, events), corpus.n_rows)
        return _pick(by_row, corpus.rows)

    def newest_by_document(events: Ints) -> Ints:
        return largest_in_slot(corpus.positions_of(log["document"][events]), events, len(corpus))

    labeling = log.where(Kind.LABEL)
    is_imported = log["source"][labeling] == Source.IMPORTED
    rows, votes = rows_of_events(corpus, log, labeling[~is_imported])
    voted_for = classes.current[log["class_id"][votes]]
    resolved, deciding = resolve(rows, log["annotator"][votes], voted_for, corpus.n_rows)
    vote = _pick(_pick(votes, deciding), corpus.rows)

    news = newest_by_document(labeling[is_imported])
    own = np.maximum(news, newest_by_document(log.where(Kind.REPEAT_LABEL)))
    of_a_copy = _pick(largest_in_slot(corpus.rows, own, corpus.n_rows), corpus.rows)
    from_file = np.where(own == NONE, of_a_copy, own)
    is_voted = vote > news
    current = np.where(
        is_voted, _pick(resolved, corpus.rows), classes.current[_pick(log["class_id"], from_file)]
    )
    event = np.where(is_voted, vote, from_file)
    when = np.where(is_voted | (news == NONE), event, news)

    passed = newest_by_text(log.where(Kind.SKIP, Kind.UNSURE))
    passed_as = np.where(passed > when, _pick(log["kind"], passed), NONE)
    queued = newest_by_text(log.where(Kind.QUEUE))
    checking = _pick(log["kind"], newest_by_document(log.where(Kind.ASK, Kind.RELEASE)))
    asked = checking == Kind.ASK
    return Labels(
        classes=current,
        sources=np.where(current == NONE, NONE, _pick(log["source"], event)),
        order=np.where(current != NONE, when, np.where(passed > when, passed, NONE)),
        event=event,
        since=when,
        imported=own,
        skipped=passed_as == Kind.SKIP,
        unsure=passed_as == Kind.UNSURE,
        queued=np.where(queued > np.maximum(when, passed), queued, NONE),
        asked=asked,
        released=checking == Kind.RELEASE,
        held_out=np.isin(corpus.rows, corpus.rows[asked]),
    )


def rows_of_events(corpus: Corpus, log: Log, events: Ints) -> tuple[Ints, Ints]:
    """Return the rows that events bear on, and the event for each, oldest first.

    An event bears on its text and, where a later file has reworded its document, on that too.
    """
    by_text = corpus.rows_of_keys(log["text_key"][events])
    by_document = _pick(corpus.rows, corpus.positions_of(log["document"][events]))
    rows = np.column_stack([by_text, np.where(by_document == by_text, NONE, by_document)]).ravel()
    return rows[rows != NONE], np.repeat(events, 2)[rows != NONE]


def _pick(values: Ints, indexes: Ints) -> Ints:
    """Return `values[indexes]`, with `NONE` for the index `NONE`."""
    picked: Ints = np.append(values, NONE)[indexes]
    return picked
