"""What the log says of the order in which rows were read while the table was being finished."""

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.store.corpus import Corpus
from semisup_core.store.derived.votes import documents_of_events, largest_in_slot, pick
from semisup_core.store.events import NONE, Kind, Source
from semisup_core.store.log import Log


def first_by_row(corpus: Corpus, log: Log, events: Ints) -> Ints:
    """Return the log index of the first of some events on each row, or the log's length."""
    positions, indexes = documents_of_events(corpus, log, events)
    firsts = np.full(corpus.n_rows, len(log))
    np.minimum.at(firsts, corpus.rows[positions], indexes)
    return firsts


def first_answers(corpus: Corpus, log: Log) -> Ints:
    """Return when each row was first labeled by someone who had read it, or was passed over."""
    events = log.where(Kind.LABEL, Kind.REPEAT_LABEL, Kind.SKIP, Kind.UNSURE)
    return first_by_row(corpus, log, events[log["source"][events] != Source.BULK])


def has_ridden(corpus: Corpus, log: Log, is_read: Bools) -> Bools:
    """Return whether each row has had its turn along with a row that `is_read`.

    Only the latter's last turn counts, since the earlier ones didn't get it read.
    """
    turns = log.where(Kind.TURN)
    rows, carriers = (
        pick(corpus.rows, corpus.positions_of(log[column][turns]))
        for column in ("document", "carrier")
    )
    steps, is_rider = log["step"][turns], rows != carriers
    last = largest_in_slot(rows[~is_rider], steps[~is_rider], corpus.n_rows)
    counts = is_rider & (rows != NONE) & (pick(np.where(is_read, last, NONE), carriers) == steps)
    return np.bincount(rows[counts], minlength=corpus.n_rows) > 0


def codebook_changed(log: Log) -> int:
    """Return the log index at which a class was last added on purpose, or 0.

    A class that is merely met in a text is no change, since it would have been made for any
    earlier text that had it. Once the queue is finishing the table, that must be a text it served.
    """
    made, votes, turns = (log.where(kind) for kind in (Kind.CREATE_CLASS, Kind.LABEL, Kind.TURN))
    votes = votes[log["source"][votes] != Source.BULK]
    was_served = np.isin(log["text_key"][votes], log["text_key"][log.where(Kind.TURN, Kind.ASK)])
    met = log["step"][votes[was_served | (votes < turns.min(initial=len(log)))]]
    return int(made[~np.isin(log["step"][made], met)].max(initial=0))
