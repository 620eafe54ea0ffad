"""How far a search for one class has come, as figures and as a chart, and what it reads next."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.statistics.stopping import LEVEL, fewest_missed, p_value, reads_to_go
from semisup_core.errors import SemisupError
from semisup_core.inputs import check_target
from semisup_core.labeling.finding.ranking import relevance
from semisup_core.labeling.finding.references import references_of
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.derived.votes import largest_in_slot, pick
from semisup_core.store.events import NONE, Kind, Source
from semisup_core.store.state import State

TARGET = 0.95
MAYBE = re.compile(
    r"maybe|perhaps|possibly|unsure|not sure|uncertain|unclear|undecided|don.?t know|\?+", re.I
)
"""The names of classes that put a decision off."""

LEFT, RIGHT, TOP, BOTTOM = 50, 610, 44, 230
GREY = "#7d838d"


@dataclass(frozen=True)
class Recall:
    """Whether at least `target` of a class's documents have been found, with 95% confidence."""

    target: float
    reached: bool
    p_value: float
    n_found: int
    n_read: int
    n_total: int
    n_to_read: int
    """How many more reads would reach the target, if none of them had the class."""
    n_undecided: int
    """Documents that were passed over or called "Maybe". Each is taken for a miss."""

    def __str__(self) -> str:
        if self.n_read == self.n_total:
            return "All have been read."
        if self.reached:
            return f"You can stop: at least {100 * self.target:g}% found, with 95% confidence."
        steps = [
            f"decide on {self.n_undecided:,} left undecided" if self.n_undecided else "",
            f"read about {self.n_to_read:,} more without a find" if self.n_to_read else "",
        ]
        return f"To be sure of {100 * self.target:g}%, {' and '.join(filter(None, steps))}."


@dataclass(frozen=True, eq=False)
class Screening:
    """The arrays have an entry for each row. A duplicate's answer is moved to its original."""

    state: State
    class_id: int
    originals: Ints = field(repr=False)

    @classmethod
    def of(cls, workspace: Workspace, state: State, class_id: int) -> "Screening":
        return cls(state, class_id, references_of(workspace, state.corpus).original_rows)

    @cached_property
    def is_record(self) -> Bools:
        is_record: Bools = self.originals == np.arange(len(self.originals))
        return is_record

    @cached_property
    def is_read(self) -> Bools:
        """Whether someone has read each record and decided on it."""
        return self._on_records(self._answered)

    @cached_property
    def is_maybe(self) -> Bools:
        """Whether each record has been read, and its only answer is a class such as "Maybe"."""
        return self._on_records(self._maybe) & ~self.is_read

    @cached_property
    def is_found(self) -> Bools:
        return self._on_records(self._answered & self.state.has_class(self.class_id))

    @cached_property
    def is_undecided(self) -> Bools:
        """Whether a record is unread, and was passed over or is kept from the ranking."""
        offers, steps = self._offers, self.state.log["step"]
        is_offered = offers != NONE
        _, batches = np.unique(pick(steps, offers), return_inverse=True)
        last_read = largest_in_slot(batches, np.where(self.is_read, offers, NONE), len(offers))
        is_jumped = is_offered & (offers < last_read[batches])
        is_undecided: Bools = (is_jumped | self._is_passed | self._is_check) & ~self.is_read
        return is_undecided

    @cached_property
    def run(self) -> Bools:
        """Whether each record that was read in the ranking's order had the class.

        Labels given in any other way are no sample of what is unread. Nor is what was read before
        an unread document had come.
        """
        corpus, labels, offers = self.state.corpus, self.state.labels, self._offers
        is_typed = self._on_records(self._answered & (labels.sources != Source.IMPORTED))
        arrived = corpus.by_row(corpus.batches)[self.is_record & ~self.is_read].max(initial=0)
        rows = np.flatnonzero(is_typed & (pick(self.state.log["step"], offers) > arrived))
        return self.is_found[rows[np.argsort(offers[rows])]]

    @property
    def finds(self) -> Ints:
        """How many records had been read at each find."""
        labels, corpus = self.state.labels, self.state.corpus
        records = np.where(self._answered, pick(self.originals, corpus.rows), NONE)
        order = largest_in_slot(records, labels.order, corpus.n_rows)[self.is_read]
        return np.flatnonzero(self.is_found[self.is_read][np.argsort(order, kind="stable")]) + 1

    def recall(self, target: float = TARGET) -> Recall:
        check_target(target)
        n_unread, n_missed, n_undecided = self._counts(target)
        chance = self._p_value(target)
        return Recall(
            target=target,
            reached=chance < LEVEL,
            p_value=chance,
            n_found=int(self.is_found.sum()),
            n_read=int(self.is_read.sum()),
            n_total=int(self.is_record.sum()),
            n_to_read=0 if chance < LEVEL else reads_to_go(self.run, n_unread, n_missed),
            n_undecided=n_undecided,
        )

    def is_reached(self, target: float = TARGET) -> bool:
        return self._p_value(target) < LEVEL

    def overdue(self, target: float = TARGET) -> Ints:
        """Return the undecided rows, once they are all that stands in the way of stopping."""
        n_unread, n_missed, n_undecided = self._counts(target)
        rows = np.flatnonzero(self.is_undecided & ~self._on_records(self.state.labels.disputed))
        if not n_undecided or p_value(self.run, n_unread, n_missed) >= LEVEL:
            return rows[:0]
        if n_unread and self.is_reached(target):
            return rows[:0]
        return rows[np.argsort(self.state.by_row.order[rows], kind="stable")]

    @cached_property
    def waiting(self) -> Ints:
        """The rows that are left to rank, in a random order."""
        rows, is_out = self.state.corpus.shuffled_rows, self._is_passed | self._is_check
        return np.extract((self.is_record & ~(self.is_read | is_out))[rows], rows)

    def ranked(self, space: Space) -> Ints:
        """Return the waiting rows, the likeliest to have the class first."""
        state = self.state
        teaches = self.is_read & ~self._is_check
        if not (teaches & self.is_found).any():  # A lasso is better than nothing to start from.
            teaches |= self._on_records(state.has_class(self.class_id)) & ~self._is_check
        rows = np.flatnonzero(teaches)
        rows = rows[np.argsort(state.by_row.order[rows], kind="stable")]
        # The class's name is no keyword: "include" says nothing of what is to be included.
        keywords = state.classes.by_id[self.class_id].keywords or ""
        is_relevant = (self.is_found | ~self.is_read)[rows]
        scores = relevance(space, rows, is_relevant, self.waiting, keywords)
        return self.waiting[np.argsort(-scores, kind="stable")]

    def next_ids(self, n: int, workspace: Workspace) -> tuple[list[int], list[int]]:
        """Return up to `n` documents to read: those that are overdue, and then the likeliest."""
        corpus, overdue = self.state.corpus, self.overdue()[:n]
        is_full = len(overdue) == n or not len(self.waiting)
        rows = overdue[:0] if is_full else self.ranked(workspace.space(corpus))
        ranked = rows[~np.isin(rows, overdue)][: n - len(overdue)]
        return corpus.ids_of_rows(overdue), corpus.ids_of_rows(ranked)

    def _counts(self, target: float) -> tuple[int, int, int]:
        """Return the records left to rank, the misses that fail the target, and the undecided."""
        n_undecided = int(self.is_undecided.sum())
        n_unread = int((self.is_record & ~self.is_read).sum()) - n_undecided
        return n_unread, fewest_missed(int(self.is_found.sum()), target), n_undecided

    def _p_value(self, target: float) -> float:
        n_unread, n_missed, n_undecided = self._counts(target)
        return p_value(self.run, n_unread, n_missed - n_undecided)

    @cached_property
    def _answered(self) -> Bools:
        """Whether someone has read each document, and said if it has the class."""
        return self.state.about(self.class_id).labels.protected & ~self._maybe

    @cached_property
    def _maybe(self) -> Bools:
        state = self.state
        maybe = np.zeros(len(state.corpus), bool)
        for entry in state.classes.by_id.values():
            if MAYBE.fullmatch(entry.name):
                maybe |= state.has_class(entry.id)
        return maybe & state.labels.protected & ~state.has_class(self.class_id)

    @cached_property
    def _is_passed(self) -> Bools:
        labels = self.state.labels
        return self._on_records(labels.skipped | labels.unsure | labels.disputed | self._maybe)

    @cached_property
    def _offers(self) -> Ints:
        """The log index at which the ranking last offered each record, or `NONE`."""
        corpus, log = self.state.corpus, self.state.log
        offers = log.where(Kind.OFFER)
        offers = offers[self.state.classes.current[log["class_id"][offers]] == self.class_id]
        records = pick(self.originals, corpus.rows_of_keys(log["text_key"][offers]))
        return largest_in_slot(records, offers, corpus.n_rows)

    @cached_property
    def _is_check(self) -> Bools:
        return self._on_records(self.state.labels.held_out)

    def _on_records(self, chosen: Bools) -> Bools:
        """Return whether each row is a record that has one of the chosen documents."""
        corpus = self.state.corpus
        records = self.originals[corpus.rows[chosen & corpus.is_example]]
        return np.bincount(records, minlength=corpus.n_rows) > 0


def class_to_find(state: State, name: str | None) -> int:
    if name is None or (class_id := state.classes.id_of(name)) == NONE:
        raise SemisupError(
            f"There is no class {name!r} to find. "
            "Label one example with it, or describe it in a few words."
        )
    return class_id


def progress_chart(screening: Screening) -> str:
    """Return SVG that holds numbers and fixed words only, and suits a light or a dark page."""
    finds, n_read = screening.finds.tolist(), int(screening.is_read.sum())
    by_chance = len(finds) * n_read / max(int(screening.is_record.sum()), 1)
    colour = screening.state.classes.by_id[screening.class_id].colour

    def place(read: float, found: float) -> tuple[float, float]:
        x = LEFT + (RIGHT - LEFT) * read / max(n_read, 1)
        return round(x, 1), round(BOTTOM - (BOTTOM - TOP) * found / max(len(finds), 1), 1)

    def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    steps = "".join("H{}V{}".format(*place(read, n)) for n, read in enumerate(finds, 1))
    ours = f'fill="none" stroke="{colour}" stroke-width="2.5"'
    dashed = f'stroke="{GREY}" stroke-width="1.5" stroke-dasharray="5 4"'
    parts = [
        f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="{GREY}" opacity="0.5"/>',
        f'<path d="M{LEFT} {BOTTOM}L{RIGHT} {place(n_read, by_chance)[1]}M200 14h26" {dashed}/>',
        f'<path d="M{LEFT} {BOTTOM}{steps}H{RIGHT}M{LEFT} 14h26" {ours}/>',
        text(LEFT + 34, 19, f"Found: {len(finds):,}", "start"),
        text(234, 19, f"In random order, if no more exist: {by_chance:,.1f}", "start"),
        *(text(place(n, 0)[0], BOTTOM + 18, f"{n:,}") for n in sorted({0, n_read // 2, n_read})),
        *(text(LEFT - 8, place(0, n)[1] + 4, f"{n:,}", "end") for n in sorted({0, len(finds)})),
        text((LEFT + RIGHT) / 2, BOTTOM + 38, "Read"),
    ]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 276" role="img" '
        f'aria-label="Found against read" font-family="sans-serif" font-size="13" fill="{GREY}">'
        f"{''.join(parts)}</svg>"
    )
