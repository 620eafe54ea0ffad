"""What each tab is to label next. A tab holds its documents in advance, so none of them waits."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from threading import Lock

import numpy as np

from semisup_core.arrays import Bools, Ints
from semisup_core.assessment.agreement import counted_votes
from semisup_core.errors import TooFewLabelsError
from semisup_core.labeling.cards import (
    Card,
    Purpose,
    blind_card,
    dispute_card,
    finding_card,
    teaching_card,
)
from semisup_core.labeling.filters import NO_FILTER, Filter
from semisup_core.labeling.finding.goal import Goal, goal_of, rows_to_read
from semisup_core.labeling.finishing import Audit, Reading
from semisup_core.labeling.suggest import second_looks, suggested_rows
from semisup_core.labeling.target import Target, target_of
from semisup_core.models.fit import Fit
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.space.space import Space
from semisup_core.store.corpus import Corpus, Role
from semisup_core.store.derived.checks import CHECK_EVERY, check_budget, next_checks
from semisup_core.store.derived.labels import Labels
from semisup_core.store.events import NONE, Source
from semisup_core.store.log import OWNER_NAME
from semisup_core.store.state import State
from semisup_core.store.store import Settings

DEPTH = 120
"""Documents that a tab holds: enough to go on while the server restarts."""
PLANNED = 30
"""Of those, the ones that the model chooses. The rest are random, and seldom reached."""
MOST_PLANNED = 300
"""What the model chooses for all tabs together. More make every refit slower."""
TEAM_PLAN_SECONDS = 4
"""A team always has new labels, and refitting without a pause would slow everyone's saves."""
AHEAD = 8
"""While finding, the documents that are left to another tab that is in use."""
LEASE_SECONDS = 90
"""Browsers wake a hidden tab once a minute, and it must still own what it shows."""


@dataclass(frozen=True)
class Overlap:
    """The random sample of documents that several annotators label, to be compared."""

    share: float = 0.0
    n_votes: int = 2

    @classmethod
    def of(cls, settings: Settings) -> "Overlap":
        return cls(float(settings.overlap_share or 0), int(settings.overlap_votes or 2))

    @property
    def share_of_cards(self) -> float:
        """The part of one person's work that goes to the sample."""
        return self.n_votes * self.share / (self.n_votes * self.share + 1 - self.share)

    def rows(self, state: State) -> Ints:
        """Return the sample, in the one random order that everyone goes through.

        It is chosen by the texts' hashes, so it stays the same as files come and the share grows.
        """
        corpus = state.corpus
        rows = corpus.shuffled_rows
        is_drawn = corpus.by_row(corpus.text_keys)[rows] % 2**16 < self.share * 2**16
        return np.extract(is_drawn & (corpus.by_row(corpus.roles)[rows] == Role.UNLABELED), rows)


class Mode(StrEnum):
    MIXED = "mixed"
    CHECKS = "checks"
    TEACH = "teach"
    FINISH = "finish"
    FIND = "find"
    DISPUTES = "disputes"

    @property
    def takes_filter(self) -> bool:
        """Checks, and the rules for when to stop, must have every text to draw on."""
        return self in (Mode.MIXED, Mode.TEACH)


@dataclass(frozen=True)
class Offer:
    documents: list[Card]
    checks: list[Card] = field(default_factory=list)
    overlap: list[Card] = field(default_factory=list)


@dataclass(frozen=True)
class Plan:
    corpus: Corpus
    rows: Ints
    fit: Fit | None


@dataclass
class _Lease:
    """By text key, which outlasts an import."""

    annotator: str
    held: Ints
    offered: Ints
    offered_before: Ints
    """The tab may have moved on to one of these while the newer offer was on its way."""
    until: float
    moved: float = 0.0
    """When the tab last went on to another document, while finding."""

    def among(self, keys: Ints) -> Ints:
        """Return those of some texts that the tab has, in the order that it will reach them."""
        own = np.concatenate([self.held, self.offered, self.offered_before])
        own = own[np.sort(np.unique(own, return_index=True)[1])]
        return np.extract(np.isin(own, keys), own)

    def give_up(self, keys: Ints) -> None:
        self.offered = self.offered[~np.isin(self.offered, keys)]
        self.offered_before = self.offered_before[~np.isin(self.offered_before, keys)]


class Queue:
    """One for each open project. It gives different tabs different documents, bar the overlap."""

    def __init__(self, project: Live) -> None:
        self._project = project
        self._leases: dict[tuple[str, str], _Lease] = {}
        self._lock = Lock()
        self._asked: dict[Filter, tuple[Status[Plan], float]] = {}

    def plan(self, within: Filter = NO_FILTER) -> Status[Plan]:
        """Return the newest model, and the rows that it would have labeled next."""
        status, asked_at = self._asked.get(within, (Status(), 0.0))
        if self._n_annotators > 1 and time.monotonic() - asked_at < TEAM_PLAN_SECONDS:
            return status
        status = self._project.derive(("queue", within), partial(self._plan, within), quick=True)
        now, asked = time.monotonic(), [*self._asked.items()]
        self._asked = {key: old for key, old in asked if now - old[1] < TEAM_PLAN_SECONDS}
        self._asked[within] = status, now
        return status

    def reading(self, target: Target) -> Status[tuple[Audit, Reading]]:
        """Return how the table stands, and what to read for it. It goes by the plan's model."""
        fit = plan.fit if (plan := self.plan().value) else None

        def audited(state: State, _: Space) -> tuple[Audit, Reading]:
            at_level = fit and fit.state.corpus is state.corpus and fit.at_level(target.level)
            audit = Audit(at_level.state, at_level) if at_level else Audit(state, None)
            return audit, audit.reading(target.share, DEPTH * (self._n_annotators + 1))

        return self._project.derive(("finish", target), audited, settings=fit)

    @property
    def _n_annotators(self) -> int:
        return len({annotator for annotator, _ in [*self._leases]})

    def offer(
        self,
        tab: str,
        mode: Mode,
        holding: Sequence[str] = (),
        annotator: str = OWNER_NAME,
        within: Filter = NO_FILTER,
    ) -> Offer:
        """Return a tab's next documents, best first. `holding` has the text keys on its screen."""
        if mode == Mode.FIND:
            goal = goal_of(state := self._project.state())
            return self._finding(state, goal, (annotator, tab), holding) if goal else Offer([])
        plan = self.plan(within).value
        target = target_of(self._project.state()) if mode == Mode.FINISH else None
        audit, reading = (target and self.reading(target).value) or (None, None)
        with self._lock:
            state, overlap = self._project.state(), Overlap.of(self._project.workspace.settings())
            corpus, own = state.corpus, state.of(annotator).labels
            if mode == Mode.DISPUTES:
                due = state.without_copies(
                    np.flatnonzero(state.labels.disputed & corpus.is_example)
                )
                # Nobody else will settle what the owner has passed over, so it comes last.
                passed_at = np.where(own.skipped | own.unsure, own.order, NONE)
                positions = due[np.argsort(passed_at[due], kind="stable")][:DEPTH]
                return Offer([dispute_card(state, position) for position in positions.tolist()])
            if plan is None or plan.corpus is not corpus:
                # Another screen may have a model ready, which can suggest until there is a plan.
                fit = self._project.fit("auto").value
                plan = Plan(
                    corpus, corpus.rows[:0], fit if fit and fit.state.corpus is corpus else None
                )
            now, name = time.monotonic(), (annotator, tab)
            self._leases = {name: old for name, old in self._leases.items() if old.until > now}
            others = [lease for other, lease in self._leases.items() if other != name]
            sample = overlap.rows(state)
            passes = within.rows(self._project.workspace, corpus)
            if plan.fit and state.earlier:  # Those that seem not to be asked come last.
                likely = passes & corpus.by_row(plan.fit.is_asked)
                passes = likely if (likely & state.by_row.open).any() else passes
            checks, documents = _candidates(state, own, plan, sample, passes, mode, len(others) + 1)
            riders = {}
            if audit and reading and audit.state.corpus is corpus:
                checks, documents = _to_finish(state, own, audit.state, reading, documents, sample)
                riders = {row: (*corpus.ids_of_rows(some),) for row, some in reading.riders.items()}
            twice = _overlap(state, own, sample, overlap.n_votes, others, annotator)
            twice = twice[:0] if mode == Mode.CHECKS else twice[~np.isin(twice, checks)][:PLANNED]
            n_checks = DEPTH // (CHECK_EVERY - 1 if len(documents) else 1)
            checks = _share(state, checks, others, n_checks, annotator)
            documents = _share(state, documents, others, DEPTH, annotator)
            offered = corpus.text_keys[np.concatenate([checks, documents, twice])]
            held = np.array([int(key) for key in holding], np.int64)
            before = self._leases[name].offered if name in self._leases else held
            self._leases[name] = _Lease(annotator, held, offered, before, now + LEASE_SECONDS)
            return Offer(
                [
                    replace(teaching_card(state, at, plan.fit), riders=riders.get(row, ()))
                    for at, row in zip(documents.tolist(), corpus.rows[documents], strict=True)
                ],
                [blind_card(state, position, Purpose.CHECK) for position in checks.tolist()],
                [blind_card(state, position, Purpose.OVERLAP) for position in twice.tolist()],
            )

    def _finding(
        self, state: State, goal: Goal, name: tuple[str, str], holding: Sequence[str]
    ) -> Offer:
        """An idle tab keeps nothing: the likeliest would lie unread there, and fool the test."""
        corpus, overlap = state.corpus, Overlap.of(self._project.workspace.settings())
        first, ranked = map(corpus.positions_of_rows, rows_to_read(self._project, state, goal))
        with self._lock:
            now, held = time.monotonic(), np.array([int(key) for key in holding], np.int64)
            old = self._leases.pop(name, None)
            self._leases = {key: each for key, each in self._leases.items() if each.until > now}
            others = [each for each in self._leases.values() if now - each.moved < LEASE_SECONDS]
            positions = np.r_[first, ranked[: 2 * DEPTH * (len(others) + 1)]]
            positions = _share(state, positions, others, DEPTH, name[0])
            own = state.of(name[0]).labels
            twice = _overlap(state, own, overlap.rows(state), overlap.n_votes, others, name[0])
            ahead = corpus.text_keys[positions[:AHEAD]]
            moved = old.moved if old and np.array_equal(old.held, held) else now
            self._leases[name] = _Lease(name[0], held, ahead, held, now + LEASE_SECONDS, moved)
        turns = zip(positions.tolist(), np.isin(positions, first), strict=True)
        return Offer(
            [
                finding_card(state, at, None if is_early else goal.class_id)
                for at, is_early in turns
            ],
            overlap=[blind_card(state, at, Purpose.OVERLAP) for at in twice[:PLANNED].tolist()],
        )

    def _plan(self, within: Filter, state: State, space: Space) -> Plan:
        workspace = self._project.workspace
        n = min(PLANNED * max(self._n_annotators, 1), MOST_PLANNED)
        rows = suggested_rows(workspace, n, state, space, within)
        try:
            return Plan(state.corpus, rows, workspace.fit("auto", state, space))
        except TooFewLabelsError:
            return Plan(state.corpus, rows, None)


def _candidates(
    state: State, own: Labels, plan: Plan, overlap: Ints, passes: Bools, mode: Mode, n_tabs: int
) -> tuple[Ints, Ints]:
    """Return the positions of checks and of other documents, best first, enough for every tab."""
    corpus, enough = state.corpus, 3 * DEPTH * n_tabs
    # What someone else has passed over is still open to this annotator.
    labels = replace(state.labels, skipped=own.skipped, unsure=own.unsure)
    if mode == Mode.CHECKS:
        checks = next_checks(corpus, labels, enough)
        return checks, checks[:0]
    queued = corpus.by_row(np.where(labels.held_out, NONE, labels.queued))
    requested = np.setdiff1d(np.flatnonzero(queued != NONE), overlap)
    requested = requested[np.argsort(queued[requested])]
    n_ahead = n_tabs * DEPTH * CHECK_EVERY // (CHECK_EVERY - 1)
    budget = check_budget(corpus, labels, n_ahead) if mode != Mode.TEACH else 0
    checks = next_checks(corpus, labels, enough, budget)
    checks = checks[~np.isin(corpus.rows[checks], requested)]
    is_open = labels.by_row(corpus).open & passes
    is_open[corpus.rows[checks]] = is_open[overlap] = False
    rest = np.concatenate([plan.rows, corpus.shuffled_rows])
    again = second_looks(state, plan.fit, PLANNED) if plan.fit else rest[:0]
    again = again[corpus.by_row(own.present)[again] & passes[again] & ~np.isin(again, overlap)]
    rows = np.concatenate([requested[:enough], again, rest[is_open[rest]][:enough]])
    rows = rows[np.sort(np.unique(rows, return_index=True)[1])]
    # Teaching leaves the checks that were drawn and not answered for last.
    is_teaching = mode == Mode.TEACH and len(rows)
    return checks[:0] if is_teaching else checks, corpus.positions_of_rows(rows)


def _to_finish(
    state: State, own: Labels, then: State, reading: Reading, teaching: Ints, overlap: Ints
) -> tuple[Ints, Ints]:
    """Return the positions of a reading's checks and other documents that nobody has done since."""
    corpus, labels = state.corpus, replace(state.labels, skipped=own.skipped, unsure=own.unsure)
    checks = next_checks(corpus, labels, 3 * DEPTH if reading.n_drawn else 0, reading.n_drawn)
    if reading.rows is None:
        return checks, teaching[~np.isin(teaching, checks)]
    positions = corpus.positions_of_rows(reading.rows[~np.isin(reading.rows, overlap)])
    is_due = (state.labels.order == then.labels.order) & ~(own.protected & labels.disputed)
    requested = teaching[labels.queued[teaching] != NONE]
    positions = np.r_[requested, positions[is_due[positions] & ~np.isin(positions, requested)]]
    return checks, positions[~np.isin(corpus.rows[positions], corpus.rows[checks])]


def _overlap(
    state: State, own: Labels, rows: Ints, n_votes: int, others: list[_Lease], annotator: str
) -> Ints:
    """Return the positions in the sample that need this annotator, those begun by others first."""
    votes, positions = state.votes, state.corpus.positions_of_rows(rows)
    if not len(positions):
        return positions
    given = np.bincount(votes.positions[counted_votes(state)], minlength=len(state.corpus))
    given = given[positions]
    is_done = own.protected | own.skipped | own.unsure | (state.labels.sources == Source.RULING)
    positions, given = (
        each[(given < n_votes) & ~is_done[positions]] for each in (positions, given)
    )
    keys, promised = state.corpus.text_keys[positions], given.copy()
    for lease in others:
        promised += np.isin(keys, lease.offered) * (n_votes if lease.annotator == annotator else 1)
    # What is promised to others comes last, since their tabs may be closed.
    ordered: Ints = positions[np.lexsort((given == 0, promised >= n_votes))]
    return ordered


def _share(state: State, positions: Ints, others: list[_Lease], n: int, annotator: str) -> Ints:
    """Return up to `n` of `positions` that no other tab has.

    If that is half a fair share or less, other tabs give up those that they would reach last.
    """
    keys = state.corpus.text_keys[positions]
    fair, theirs = min(n, -(-len(keys) // (len(others) + 1))), [one.among(keys) for one in others]
    is_free = ~np.isin(keys, np.concatenate([keys[:0], *theirs]))
    if 2 * is_free.sum() > fair:
        return np.extract(is_free, positions)[:n]
    kept = {key for own in theirs for key in own[:fair].tolist()}
    spare = sorted((-at, key) for own in theirs for at, key in enumerate(own.tolist()))
    taken = np.array([key for _, key in spare if key not in kept][: fair - is_free.sum()], np.int64)
    for lease in others:
        lease.give_up(taken)
    if (is_own := is_free | np.isin(keys, taken)).any():
        return np.extract(is_own, positions)
    # The last may lie in a tab that this same annotator has closed.
    elsewhere = [own for own, one in zip(theirs, others, strict=True) if one.annotator != annotator]
    return np.extract(~np.isin(keys, np.concatenate([keys[:0], *elsewhere])), positions)[::-1][:n]
