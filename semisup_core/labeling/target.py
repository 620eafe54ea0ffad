"""How right a project's table must be, and the reading that brings it there."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.errors import TooFewLabelsError
from semisup_core.inputs import check_target
from semisup_core.labeling.finishing import Audit
from semisup_core.labeling.suggest import suggested_rows
from semisup_core.runtime.workspace import Workspace
from semisup_core.space.space import Space
from semisup_core.store.derived.checks import next_checks
from semisup_core.store.events import NONE, Kind
from semisup_core.store.state import State

TARGETS = (0.8, 0.9, 0.95, 0.98, 0.99)
"""Those that the screens offer."""


@dataclass(frozen=True)
class Target:
    share: float
    level: int | None = None
    """The level of the tree at which a label must be right."""

    def __post_init__(self) -> None:
        check_target(self.share)


@dataclass(frozen=True)
class Batch:
    """Positions of checks, and other rows with their riders, that are to be read next."""

    checks: Ints
    rows: Ints
    riders: dict[int, list[int]]


def target_of(state: State) -> Target | None:
    """Return what the Label screen is set to reach, unless it is finding a class instead."""
    log = state.log
    for at in log.where(Kind.FIND, Kind.FINISH)[-1:].tolist():
        if log["kind"][at] == Kind.FINISH and log["percent"][at] != NONE:
            return Target(int(log["percent"][at]) / 100, max(int(log["level"][at]), 0) or None)
    return None


def audit_of(workspace: Workspace, state: State, space: Space, level: int | None = None) -> Audit:
    try:
        fit = workspace.fit("auto", state, space).at_level(level)
    except TooFewLabelsError:
        return Audit(state.at_level(level), None)
    return Audit(fit.state, fit)


def next_batch(workspace: Workspace, state: State, target: Target, n: int) -> Batch:
    """Return up to `n` documents, with the checks in the share that the desk would give them."""
    corpus, space = state.corpus, workspace.space(state.corpus)
    reading = audit_of(workspace, state, space, target.level).reading(target.share, n)
    rows = suggested_rows(workspace, n, state, space) if reading.rows is None else reading.rows
    checks = next_checks(corpus, state.labels, n if reading.n_drawn else 0, reading.n_drawn)
    if len(rows):  # By the answers so far, so that batches of one also get their checks.
        n_read = len(state.labeled)
        n_due = (n_read + n) // reading.check_every - n_read // reading.check_every
        checks = checks[: max(n_due, n - len(rows))]
    rows = rows[~np.isin(rows, corpus.rows[checks])][: n - len(checks)]
    return Batch(checks, rows, reading.riders)
