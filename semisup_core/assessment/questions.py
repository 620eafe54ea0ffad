"""The four questions. Each is answered by a paired difference on the same documents."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from semisup_core.arrays import Floats, Ints
from semisup_core.assessment.comparison import Comparison
from semisup_core.assessment.folds import folds_of
from semisup_core.assessment.holdout import Answers, Basis
from semisup_core.assessment.statistics.curves import doubling_counts
from semisup_core.assessment.statistics.differences import paired_difference
from semisup_core.assessment.statistics.findings import (
    Answer,
    Finding,
    Question,
    whether_it_helped,
    whether_it_is_noise,
)
from semisup_core.methods.table import METHODS
from semisup_core.models.fit import TooFewLabelsError, make_training, teaching_positions
from semisup_core.space.space import NoWordsError, Space, build_space
from semisup_core.space.views import Texts, View

_vectors: WeakKeyDictionary[Space, dict[str, Floats]] = WeakKeyDictionary()


def answer(question: Question, comparison: Comparison, method: str, bare: Space) -> Finding:
    """`bare` is the space without the background: the same one, if the project has none."""
    try:
        if question == Question.UNLABELED:
            return _unlabeled(comparison.within(bare), method)
        if question == Question.BACKGROUND:
            return _background(comparison, method, bare)
        if question == Question.NOISE:
            return _noise(comparison, method)
        return _paying(comparison, method)
    except (TooFewLabelsError, NoWordsError):
        return Finding(question, Answer.UNCLEAR, "It takes more labels, of two classes or more.")


def _unlabeled(bare: Comparison, method: str) -> Finding:
    state, answers = bare.state, bare.answers
    taught = teaching_positions(state)
    if len(np.unique(state.corpus.rows[taught])) == bare.space.n_examples:
        reason = "Every text has a label. Unlabeled texts of the same kind often help."
        return Finding(Question.UNLABELED, Answer.NONE, reason)
    if answers.basis == Basis.CROSS_VALIDATION:
        trials = [
            (rest, Answers.at(held, answers.basis, state).strings)
            for rest, held in folds_of(state).splits()
        ]
    else:
        trials = [(taught, answers.strings)]
    alone = np.concatenate([_from_labeled_alone(bare, method, *trial) for trial in trials])
    difference = paired_difference(bare.right(method), alone == answers.truth)
    return whether_it_helped(Question.UNLABELED, "Learning from it", difference)


def _from_labeled_alone(
    comparison: Comparison, method: str, positions: Ints, strings: Sequence[str]
) -> Ints:
    """Predictions from a space that has seen no other text than the labeled ones."""
    state, whole = comparison.state, comparison.space
    training, classes = make_training(METHODS[method], state, whole, positions)
    if len(np.unique(training.classes)) < 2:
        raise TooFewLabelsError
    rows, labeled = np.unique(training.labeled, return_inverse=True)
    meaning, vectors = whole.features.meaning, _vectors.setdefault(whole, {})
    space = build_space(
        whole.texts.take(rows).strings,
        [],
        language=whole.terms.language,
        encoder=meaning.encoder.name if meaning else None,
        vectors=vectors,
    )
    training = replace(
        training, space=space, labeled=labeled, unlabeled=rows[:0], background=rows[:0]
    )
    known: dict[View[Any], Any] = {}
    if meaning := space.features.meaning:
        known[meaning.encoder] = meaning.encoder.encode(strings, vectors)
    probabilities = METHODS[method].fit(training).predict_proba(Texts(strings, known))
    predicted: Ints = np.array([entry.id for entry in classes])[probabilities.argmax(axis=1)]
    return predicted


def _background(comparison: Comparison, method: str, bare: Space) -> Finding:
    if not comparison.state.corpus.passages:
        reason = (
            "Related text of any form, such as manuals or articles, can be added as background."
        )
        return Finding(Question.BACKGROUND, Answer.NONE, reason)
    difference = paired_difference(comparison.right(method), comparison.within(bare).right(method))
    return whether_it_helped(Question.BACKGROUND, "Learning from it", difference)


def _noise(comparison: Comparison, method: str) -> Finding:
    against = {
        METHODS[rival].title: paired_difference(comparison.right(method), comparison.right(rival))
        for rival in ("baseline", "em")
        if rival != method
    }
    return whether_it_is_noise(METHODS[method].title, against)


def _paying(comparison: Comparison, method: str) -> Finding:
    if comparison.answers.basis == Basis.CROSS_VALIDATION:
        return Finding(Question.PAYING, Answer.UNCLEAR, "It takes random checks or a test file.")
    now = len(comparison.spent)
    earlier = [count for count in doubling_counts(now) if 0 < 2 * count <= now]
    if not earlier:
        raise TooFewLabelsError
    difference = paired_difference(comparison.right(method), comparison.right(method, earlier[-1]))
    cause = f"Going from {earlier[-1]:,} labels to {now:,}"
    return whether_it_helped(Question.PAYING, cause, difference)
