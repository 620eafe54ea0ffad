"""The class that a project's screens are finding, and the recall that is wanted."""

from dataclasses import dataclass

from semisup_core.labeling.finding.screening import TARGET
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
    return next((_goal(state, at) for at in state.log.where(Kind.FIND)[-1:].tolist()), None)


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
