"""What each tab is to label next. A tab holds its documents in advance, so none of them waits."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from threading import Lock

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.labeling.candidates import suggested_rows
from semisup_core.models.fit import Fit, TooFewLabelsError
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.space.space import Space
from semisup_core.store.checks import next_checks
from semisup_core.store.corpus import Corpus
from semisup_core.store.log import NONE, Source
from semisup_core.store.state import State

CHECK_EVERY = 5
DEPTH = 120
"""Documents that a tab holds: enough to go on while the server restarts."""
PLANNED = 30
"""Of those, the ones that the model chooses. The rest are random, and seldom reached."""
LIKELIEST = 10
LEASE_SECONDS = 90
"""Browsers wake a hidden tab once a minute, and it must still own what it shows."""
SPARE_CHECKS = 10


class Mode(StrEnum):
    MIXED = "mixed"
    CHECKS = "checks"
    TEACH = "teach"


@dataclass(frozen=True)
class Card:
    id: int
    text_key: str
    text: str
    check: bool
    requested: bool = False
    """The user sent it to the front of the queue."""
    likeliest: tuple[int, ...] = ()
    confidence: float = 0.0


@dataclass(frozen=True)
class Offer:
    documents: list[Card]
    checks: list[Card]


@dataclass(frozen=True)
class Plan:
    corpus: Corpus
    rows: Ints
    fit: Fit | None


@dataclass(frozen=True)
class _Lease:
    """By text key, which outlasts an import."""

    held: Ints
    offered: Ints
    offered_before: Ints
    """The tab may have moved on to one of these while the newer offer was on its way."""
    until: float


class Queue:
    """One for each open project. It gives different tabs different documents."""

    def __init__(self, project: Live) -> None:
        self._project = project
        self._leases: dict[str, _Lease] = {}
        self._lock = Lock()

    def plan(self) -> Status[Plan]:
        """The newest model, and the rows that it would have labeled next."""
        return self._project.derive("queue", self._plan, quick=True)

    def offer(self, tab: str, mode: Mode, holding: Sequence[str] = ()) -> Offer:
        """The tab's next documents, best first. `holding` has the text keys on its screen."""
        planned = self.plan().value
        state = self._project.workspace.state()
        corpus = state.corpus
        if planned is None or planned.corpus is not corpus:
            # Another screen may have a model ready, which can suggest until there is a plan.
            fit = self._project.fit("auto").value
            fit = fit if fit and fit.state.corpus is corpus else None
            planned = Plan(corpus, np.empty(0, np.int64), fit)
        held = np.array([int(key) for key in holding], np.int64)
        with self._lock:
            now = time.monotonic()
            self._leases = {name: old for name, old in self._leases.items() if old.until > now}
            others = [lease for name, lease in self._leases.items() if name != tab]
            checks, documents = _candidates(state, planned.rows, mode, len(others) + 1)
            checks = _share(state, checks, others, _n_checks(state, mode))
            documents = documents[~np.isin(corpus.rows[documents], corpus.rows[checks])]
            documents = _share(state, documents, others, DEPTH)
            offered = corpus.text_keys[np.concatenate([checks, documents])]
            before = self._leases[tab].offered if tab in self._leases else held
            self._leases[tab] = _Lease(held, offered, before, now + LEASE_SECONDS)
        return Offer(
            [_card(state, position, planned.fit) for position in documents.tolist()],
            [_card(state, position, None, check=True) for position in checks.tolist()],
        )

    def _plan(self, state: State, space: Space) -> Plan:
        workspace = self._project.workspace
        rows = suggested_rows(workspace, PLANNED, state, space)
        try:
            return Plan(state.corpus, rows, workspace.fit("auto", state, space))
        except TooFewLabelsError:
            return Plan(state.corpus, rows, None)


def _n_checks(state: State, mode: Mode) -> int:
    """How many checks to hold in advance."""
    if mode == Mode.CHECKS:
        return DEPTH
    if mode == Mode.TEACH:
        return 0
    labels, first = state.labels, state.corpus.first_copies
    given = (labels.protected & (labels.sources != Source.IMPORTED))[first]
    # Near a corpus's end each new check takes many typed labels with it, and would starve training.
    is_ahead = (given & labels.held_out[first]).sum() > given.sum() / CHECK_EVERY + SPARE_CHECKS
    share = 0 if is_ahead else min(DEPTH, len(state.open_rows)) // (CHECK_EVERY - 1)
    drawn = labels.asked & ~(labels.independent | labels.skipped | labels.unsure)
    return max(share, min(int(drawn.sum()), DEPTH))


def _candidates(state: State, planned: Ints, mode: Mode, n_tabs: int) -> tuple[Ints, Ints]:
    """The positions of checks and of other documents, best first, enough for every tab."""
    corpus, labels = state.corpus, state.labels
    enough = 3 * DEPTH * n_tabs
    checks = next_checks(corpus, labels, enough)
    if mode == Mode.CHECKS:
        return checks, checks[:0]
    first = corpus.first_copies
    requested = np.flatnonzero((labels.queued[first] != NONE) & ~labels.held_out[first])
    requested = requested[np.argsort(labels.queued[first[requested]])]
    is_open = np.zeros(len(first), bool)
    is_open[state.open_rows] = True
    rest = np.concatenate([planned, corpus.shuffled_rows])
    rows = np.concatenate([requested[:enough], rest[is_open[rest]][:enough]])
    rows = rows[np.sort(np.unique(rows, return_index=True)[1])]
    return checks, first[rows]


def _share(state: State, positions: Ints, others: list[_Lease], n: int) -> Ints:
    """Up to `n` of `positions` that no other tab has."""
    keys = state.corpus.text_keys[positions]
    shown = np.zeros(len(keys), bool)
    leased = shown.copy()
    for lease in others:
        shown |= np.isin(keys, lease.held)
        leased |= np.isin(keys, np.concatenate([lease.offered, lease.offered_before]))
    if (free := positions[~shown & ~leased]).size:
        return free[:n]
    # All that is left is with other tabs, perhaps closed ones. Take it from the far end.
    return (positions if shown.all() else positions[~shown])[::-1][:n]


def _card(state: State, position: int, fit: Fit | None, *, check: bool = False) -> Card:
    corpus = state.corpus
    likeliest: dict[int, float] = {}
    if fit:
        probabilities = fit.probabilities[corpus.rows[position]]
        for column in np.argsort(-probabilities)[:LIKELIEST]:
            # The fit may be older than a merge.
            class_id = int(state.classes.heirs[fit.class_ids[column]])
            if class_id != NONE:
                likeliest.setdefault(class_id, float(probabilities[column]))
    return Card(
        id=int(corpus.ids[position]),
        text_key=str(corpus.text_keys[position]),
        text=corpus.texts[position],
        check=check,
        requested=bool(state.labels.queued[position] != NONE),
        likeliest=tuple(likeliest),
        confidence=next(iter(likeliest.values()), 0.0),
    )
