"""A method fitted to some of the labels, and remembered by its predictions alone."""

from collections.abc import Hashable
from hashlib import blake2b
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from semisup_core.arrays import Ints
from semisup_core.assessment.folds import folds_of
from semisup_core.assessment.holdout import Answers, Basis
from semisup_core.methods.table import Method
from semisup_core.models.fit import Fit, make_training
from semisup_core.space.space import Space
from semisup_core.store.state import State

MAX_REMEMBERED = 200
CHECKS_AHEAD = 500

_remembered: WeakKeyDictionary[Space, dict[Hashable, dict[str, int]]] = WeakKeyDictionary()
_lock = Lock()


def predicted_after(
    method: Method, state: State, space: Space, positions: Ints, answers: Answers
) -> Ints:
    """The class ids that `answers` get from a fit to the labels at `positions`.

    The order of the checks is fixed in advance, so the coming ones are predicted too, and a new
    label or check takes no new fit.
    """
    training, classes = make_training(method, state, space, positions)
    taught = np.concatenate([training.labeled, training.classes, training.bulk])
    key = (method.name, answers.basis, blake2b(taught.tobytes()).digest(), tuple(classes))
    with _lock:
        remembered = _remembered.setdefault(space, {})
        known = remembered.get(key, {})
    if not all(string in known for string in answers.strings):
        fit = Fit(method, state, training, classes, method.fit(training))
        wanted = _with_coming_checks(answers, state)
        known = dict(zip(wanted.strings, wanted.predicted_by(fit).tolist(), strict=True))
    with _lock:
        remembered.pop(key, None)
        remembered[key] = known
        if len(remembered) > MAX_REMEMBERED:
            del remembered[next(iter(remembered))]
    return np.array([known[string] for string in answers.strings])


def cross_validated(method: Method, state: State, space: Space) -> Ints:
    """The class ids that the folds get, each from a fit to the other imported labels."""
    parts = []
    for rest, held in folds_of(state).splits():
        answers = Answers.at(held, Basis.CROSS_VALIDATION, state)
        parts.append(predicted_after(method, state, space, rest, answers))
    return np.concatenate(parts)


def predicted_now(fit: Fit, answers: Answers) -> Ints:
    """The class ids that `answers` get from a fit or, if it learned from them, from its folds."""
    if answers.basis == Basis.CROSS_VALIDATION:
        return cross_validated(fit.method, fit.state, fit.training.space)
    return answers.predicted_by(fit)


def _with_coming_checks(answers: Answers, state: State) -> Answers:
    if answers.basis != Basis.CHECKS:
        return answers
    order = state.corpus.check_order
    asked = state.labels.asked[order]
    coming = np.concatenate([order[asked], order[~asked][:CHECKS_AHEAD]])
    return Answers.at(coming, Basis.CHECKS, state)
