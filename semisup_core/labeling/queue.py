"""What each tab is to label next. A tab holds its documents in advance, so none of them waits."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from threading import Lock

import numpy as np

from semisup_core.arrays import UNKNOWN, Ints
from semisup_core.labeling.candidates import second_looks, suggested_rows
from semisup_core.models.fit import TooFewLabelsError
from semisup_core.models.fitting import AnyFit
from semisup_core.models.multi_fit import MultiFit
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.space.space import Space
from semisup_core.store.checks import CHECK_EVERY, check_budget, next_checks
from semisup_core.store.corpus import Corpus
from semisup_core.store.log import NONE
from semisup_core.store.state import State

DEPTH = 120
"""Documents that a tab holds: enough to go on while the server restarts."""
PLANNED = 30
"""Of those, the ones that the model chooses. The rest are random, and seldom reached."""
LIKELIEST = 10
LEASE_SECONDS = 90
"""Browsers wake a hidden tab once a minute, and it must still own what it shows."""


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
    suggested: tuple[int, ...] = ()
    """The classes that the model would give, where a document can have several."""
    ticked: tuple[int, ...] = ()
    """The classes that the document has already."""
    second_look: bool = False
    """It has an answer, and may have a class that was made since."""


@dataclass(frozen=True)
class Offer:
    documents: list[Card]
    checks: list[Card]


@dataclass(frozen=True)
class Plan:
    corpus: Corpus
    rows: Ints
    fit: AnyFit | None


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
        """Return the newest model, and the rows that it would have labeled next."""
        return self._project.derive("queue", self._plan, quick=True)

    def offer(self, tab: str, mode: Mode, holding: Sequence[str] = ()) -> Offer:
        """Return a tab's next documents, best first. `holding` has the text keys on its screen."""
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
            checks, documents = _candidates(state, planned, mode, len(others) + 1)
            checks = _share(
                state, checks, others, DEPTH // (CHECK_EVERY - 1 if len(documents) else 1)
            )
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


def _candidates(state: State, plan: Plan, mode: Mode, n_tabs: int) -> tuple[Ints, Ints]:
    """Return the positions of checks and of other documents, best first, enough for every tab."""
    corpus, labels = state.corpus, state.by_row
    enough = 3 * DEPTH * n_tabs
    if mode == Mode.CHECKS:
        checks = next_checks(corpus, state.labels, enough)
        return checks, checks[:0]
    requested = np.flatnonzero((labels.queued != NONE) & ~labels.held_out)
    requested = requested[np.argsort(labels.queued[requested])]
    n_ahead = n_tabs * DEPTH * CHECK_EVERY // (CHECK_EVERY - 1)
    budget = check_budget(corpus, state.labels, n_ahead) if mode == Mode.MIXED else 0
    checks = next_checks(corpus, state.labels, enough, budget)
    checks = checks[~np.isin(corpus.rows[checks], requested)]
    is_open = np.zeros(corpus.n_rows, bool)
    is_open[state.open_rows] = True
    is_open[corpus.rows[checks]] = False
    rest = np.concatenate([plan.rows, corpus.shuffled_rows])
    again = second_looks(state, plan.fit, PLANNED) if isinstance(plan.fit, MultiFit) else rest[:0]
    rows = np.concatenate([requested[:enough], again, rest[is_open[rest]][:enough]])
    rows = rows[np.sort(np.unique(rows, return_index=True)[1])]
    # Teaching leaves the checks that were drawn and not answered for last.
    is_teaching = mode == Mode.TEACH and len(rows)
    return checks[:0] if is_teaching else checks, corpus.positions_of_rows(rows)


def _share(state: State, positions: Ints, others: list[_Lease], n: int) -> Ints:
    """Return up to `n` of `positions` that no other tab has."""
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


def _card(state: State, position: int, fit: AnyFit | None, *, check: bool = False) -> Card:
    corpus = state.corpus
    likeliest: dict[int, float] = {}
    if fit:
        for fitted_id, probability in fit.scores.ranked(corpus.rows[position], LIKELIEST):
            # The fit may be older than a merge.
            if (class_id := int(state.classes.current[fitted_id])) != NONE:
                likeliest.setdefault(class_id, probability)
    suggested: list[int] = []
    if isinstance(fit, MultiFit):
        applies = fit.class_ids[fit.scores.answers[corpus.rows[position]]]
        suggested = state.classes.current[applies].tolist()
        if state.labels.protected[position]:  # What was answered before stands.
            suggested = [
                each for each in suggested if each in state.class_ids_of(position, UNKNOWN)
            ]
    return Card(
        id=int(corpus.ids[position]),
        text_key=str(corpus.text_keys[position]),
        text=corpus.texts[position],
        check=check,
        requested=bool(state.labels.queued[position] != NONE),
        likeliest=tuple(likeliest),
        confidence=next(iter(likeliest.values()), 0.0),
        suggested=tuple(class_id for class_id in suggested if class_id != NONE),
        ticked=tuple(state.class_ids_of(position)) if state.multi_label and not check else (),
        second_look=bool(state.labels.protected[position]) and not check,
    )
