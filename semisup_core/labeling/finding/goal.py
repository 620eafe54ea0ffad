"""The class that a project's screens are finding, and the order in which the desk reads for it."""

from dataclasses import dataclass

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.labeling.finding.screening import TARGET, Recall, Screening
from semisup_core.runtime.background import Status
from semisup_core.runtime.live import Live
from semisup_core.space.space import Space
from semisup_core.space.text.languages import stop_words_of
from semisup_core.space.text.words import is_informative, words_of
from semisup_core.store.events import NONE, Kind
from semisup_core.store.state import State


@dataclass(frozen=True)
class Goal:
    class_id: int
    target: float = TARGET


def goal_of(state: State) -> Goal | None:
    """Return what the Label screen is set to find, unless that class has been deleted."""
    newest = state.log.where(Kind.FIND, Kind.FINISH)[-1:].tolist()
    return next((_goal(state, at) for at in newest if state.log["kind"][at] == Kind.FIND), None)


def last_goal(state: State) -> Goal | None:
    """Return what is being found or, failing that, what last was, on screen or from Python."""
    newest = state.log.where(Kind.OFFER)[-1:].tolist()
    return goal_of(state) or next((_goal(state, at) for at in newest), None)


def highlighted_words(state: State, goal: Goal, language: str) -> list[str]:
    words = words_of(state.classes.by_id[goal.class_id].keywords or "")
    return sorted(set(filter(is_informative, words)) - stop_words_of(language))


def _goal(state: State, index: int) -> Goal | None:
    log = state.log
    if (class_id := int(state.classes.current[log["class_id"][index]])) == NONE:
        return None
    settings = log.where(Kind.FIND)
    percents = log["percent"][settings][
        state.classes.current[log["class_id"][settings]] == class_id
    ]
    return Goal(class_id, int(percents[-1]) / 100 if len(percents) else TARGET)


@dataclass(frozen=True)
class Ranking:
    rows: Ints
    overdue: Ints
    recall: Recall
    is_random: bool
    """There is neither a find nor a keyword to start from."""


def newest_ranking(project: Live, goal: Goal) -> Status[Ranking]:
    def rank(state: State, space: Space) -> Ranking:
        screening = Screening.of(project.workspace, state, goal.class_id)
        rows = screening.ranked(space)
        is_random = len(rows) > 9 and np.array_equal(rows, screening.waiting)
        overdue, recall = screening.overdue(goal.target), screening.recall(goal.target)
        return Ranking(rows, overdue, recall, is_random)

    return project.derive(("find", goal), rank, quick=True)


def rows_to_read(project: Live, state: State, goal: Goal) -> tuple[Ints, Ints]:
    """Return the rows that come out of turn, and then those that come in the ranking's order."""
    screening = Screening.of(project.workspace, state, goal.class_id)
    status, waiting, queued = newest_ranking(project, goal), screening.waiting, state.by_row.queued
    if (ranking := status.value) is None:
        # Random documents serve while the space is built, but a ranking is worth a moment's wait.
        is_near = project.space().value is not None and not status.error
        return waiting[:0], waiting[:0] if is_near else waiting
    requested = np.flatnonzero((queued != NONE) & ~state.by_row.held_out)
    overdue = ranking.overdue[screening.is_undecided[ranking.overdue]]
    first = np.r_[requested[np.argsort(queued[requested])], np.setdiff1d(overdue, requested, True)]
    # The ranking may be a few answers old, and an undo may have brought a row back since.
    is_ranked = np.isin(waiting, ranking.rows)
    rows = np.r_[waiting[~is_ranked], ranking.rows[np.isin(ranking.rows, waiting)]]
    return first, rows[~np.isin(rows, first)]


def recall_line(status: Status[Ranking]) -> str:
    if status.value is None:
        return "No model, so documents come at random" if status.error else "Getting ready…"
    if status.value.is_random and not status.value.recall.reached:
        return "At random, until there is one find or a few words to look for."
    return str(status.value.recall)
