"""Each document's current label, derived from the log."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.store.classes import Classes
from semisup_core.store.corpus import Corpus
from semisup_core.store.log import NONE, Kind, Log, Source

# A label that may have been led by the model, or was given unread, cannot answer a check.
INDEPENDENT = (Source.IMPORTED, Source.TYPED, Source.CHECK, Source.SIMULATED)


@dataclass(frozen=True, eq=False)
class Labels:
    """Arrays with one entry for each position of the corpus."""

    classes: Ints
    """The class id, or `NONE`."""
    sources: Ints
    """How the label was given, or `NONE`."""
    order: Ints
    """The label's index in the log, or `NONE`: a later label has a larger one."""
    imported: Ints
    """The class that the document came in with, whatever it has been given since."""
    skipped: Bools
    unsure: Bools
    queued: Ints
    """The log index of a request to show the document next that is still open, or `NONE`."""
    asked: Bools
    """Whether the document was drawn as a check."""
    held_out: Bools
    """Whether the document, or a copy of it, was drawn as a check."""

    @cached_property
    def present(self) -> Bools:
        present: Bools = self.classes != NONE
        return present

    @cached_property
    def independent(self) -> Bools:
        return np.isin(self.sources, INDEPENDENT)

    @cached_property
    def protected(self) -> Bools:
        """Labels that were given one by one, which a bulk label replaces only when told to."""
        protected: Bools = self.present & (self.sources != Source.BULK)
        return protected

    def kept_from_bulk(self, *, overwrite: bool) -> Bools:
        """The labels that a bulk label leaves alone. Answered checks are always among them."""
        return self.held_out & self.independent if overwrite else self.protected

    def how(self, position: int) -> str | None:
        """How a document got its label, in a word."""
        if not self.present[position]:
            return None
        source = Source(self.sources[position])
        if self.held_out[position] and self.independent[position]:
            return "simulated check" if source == Source.SIMULATED else "check"
        return source.name.lower()


def derive_labels(corpus: Corpus, log: Log, classes: Classes) -> Labels:
    """A label covers the copies of its text, and the newest wins.

    An imported label is its own document's, and covers only copies that have no other. So
    imported labels that conflict stay as they were given.
    """
    n_rows = len(corpus.first_copies)

    def newest_by_text(events: Ints) -> Ints:
        by_row = _newest(corpus.rows_of_keys(log["text_key"][events]), events, n_rows)
        return _pick(by_row, corpus.rows)

    def newest_by_document(events: Ints) -> Ints:
        return _newest(corpus.positions_of(log["document"][events]), events, len(corpus))

    labeling = log.where(Kind.LABEL)
    is_imported = log["source"][labeling] == Source.IMPORTED
    own = newest_by_document(labeling[is_imported])
    newest = np.maximum(own, newest_by_text(labeling[~is_imported]))
    of_a_copy = _pick(_newest(corpus.rows, own, n_rows), corpus.rows)
    newest = np.where(newest == NONE, of_a_copy, newest)

    current = classes.heirs[_pick(log["class_id"], newest)]
    passed = newest_by_text(log.where(Kind.SKIP, Kind.UNSURE))
    passed_as = np.where(passed > newest, _pick(log["kind"], passed), NONE)
    queued = newest_by_text(log.where(Kind.QUEUE))
    asked = newest_by_document(log.where(Kind.ASK)) != NONE
    return Labels(
        classes=current,
        sources=np.where(current == NONE, NONE, _pick(log["source"], newest)),
        order=np.where(current == NONE, NONE, newest),
        imported=classes.heirs[_pick(log["class_id"], own)],
        skipped=passed_as == Kind.SKIP,
        unsure=passed_as == Kind.UNSURE,
        queued=np.where(queued > np.maximum(newest, passed), queued, NONE),
        asked=asked,
        held_out=np.isin(corpus.rows, corpus.rows[asked]),
    )


def _newest(slots: Ints, events: Ints, n_slots: int) -> Ints:
    """The last event of each slot. Events of the slot `NONE` fall off the end."""
    newest = np.full(n_slots + 1, NONE)
    np.maximum.at(newest, slots, events)
    return newest[:-1]


def _pick(values: Ints, indexes: Ints) -> Ints:
    """`values[indexes]`, with `NONE` for the index `NONE`."""
    picked: Ints = np.append(values, NONE)[indexes]
    return picked
